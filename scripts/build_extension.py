"""Build and validate the extension's zip with Blender's own tool, from a Blender program or a bpy wheel."""

from __future__ import annotations

import argparse
import importlib.util
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


PYTHONS = "3.11", "3.13"
# Each of Blender's platforms lists the tags of the wheels that run there.
PLATFORMS = {
    "linux-x64": ["manylinux_2_28_x86_64", "manylinux2014_x86_64"],
    "windows-x64": ["win_amd64"],
    "macos-arm64": ["macosx_14_0_arm64"],
    "macos-x64": ["macosx_15_0_x86_64"],
}


def gis_wheels(platform: str, folder: Path) -> list[str]:
    """Download rasterio, netCDF4 and what they need, except NumPy, which Blender has."""
    pip = [
        sys.executable,
        "-m",
        "pip",
        "download",
        "--quiet",
        "--only-binary",
        ":all:",
        "--dest",
        str(folder),
    ]
    tags = [f"--platform={tag}" for tag in PLATFORMS[platform]]
    needs = ["rasterio>=1.4", "netCDF4>=1.7"]
    if platform.startswith("windows"):
        needs.append("colorama")  # pip picks dependencies for the platform that it runs on
    for python in PYTHONS:
        if subprocess.run([*pip, *tags, "--python-version", python, *needs]).returncode:
            sys.exit("the wheels could not be downloaded: --with-gis needs a Python that has pip")
    for wheel in folder.glob("numpy-*"):
        wheel.unlink()
    return sorted(f"./{folder.name}/{wheel.name}" for wheel in folder.iterdir())


def extension_tool(blender: str | None) -> list[str]:
    if blender is None and (wheel := importlib.util.find_spec("bpy")) and wheel.origin:
        tool = next(Path(wheel.origin).parent.glob("*/scripts/addons_core/bl_pkg/cli/blender_ext.py"))
        return [sys.executable, str(tool)]
    program = shutil.which(blender or "blender")
    if program is None:
        sys.exit(f"{blender or 'Blender'} was not found: give --blender PROGRAM, or install the bpy wheel")
    return [program, "--factory-startup", "--command", "extension"]


def published_manual() -> str:
    """Return the URL of the README where this checkout was cloned from, or "" if that is no web site."""
    try:
        origin = subprocess.check_output(["git", "config", "remote.origin.url"], cwd=ROOT, text=True)
    except (OSError, subprocess.CalledProcessError):
        return ""
    found = re.fullmatch(r"(?:https://(?:[^@/]*@)?|git@)([^/:]+)[/:](.+?)(?:\.git)?", origin.strip())
    return f"https://{found[1]}/{found[2]}#manual" if found else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--blender", metavar="PROGRAM", help="default: the bpy wheel, or blender on PATH")
    parser.add_argument("--output-dir", type=Path, default=ROOT / "dist")
    parser.add_argument("--manual-url", help="for the manifest (default: the README at git's origin)")
    parser.add_argument(
        "--with-gis", action="store_true", help="a zip for each platform, with rasterio and netCDF4 inside"
    )
    parser.add_argument(
        "--platform", action="append", choices=PLATFORMS, help="with --with-gis, just this one"
    )
    options = parser.parse_args()
    tool = extension_tool(options.blender)
    manual = options.manual_url or published_manual()
    options.output_dir.mkdir(parents=True, exist_ok=True)
    gis_platforms = (options.platform or list(PLATFORMS)) if options.with_gis else [""]
    for platform in gis_platforms:
        print(build(tool, options.output_dir.resolve(), manual, platform))


def build(tool: list[str], folder: Path, manual: str, gis_platform: str) -> Path:
    text = (ROOT / "blender_manifest.toml").read_text(encoding="utf-8")
    manifest = dict(re.findall(r'(?m)^(id|version) = "(.*)"', text))  # tomllib would need Python 3.11
    suffix = f"-gis-{gis_platform}" if gis_platform else ""
    archive = folder / f"{manifest['id']}-{manifest['version']}{suffix}.zip"
    # An extension has its manifest beside its __init__.py.
    with tempfile.TemporaryDirectory() as staging:
        shutil.copytree(ROOT / "spheres_addon", staging, dirs_exist_ok=True)
        for name in "LICENSE", "README.md":
            shutil.copy(ROOT / name, staging)
        shutil.copytree(ROOT / "docs", Path(staging, "docs"))
        keys: dict[str, object] = {"website": manual} if manual else {}
        if gis_platform:
            keys |= {"platforms": [gis_platform], "wheels": gis_wheels(gis_platform, Path(staging, "wheels"))}
        added = "".join(f"\n{key} = {json.dumps(value)}" for key, value in keys.items())
        Path(staging, "blender_manifest.toml").write_text(
            text.replace("\nlicense =", f"{added}\nlicense ="), encoding="utf-8"
        )
        subprocess.run([*tool, "build", "--source-dir", staging, "--output-filepath", archive], check=True)
    subprocess.run([*tool, "validate", archive], check=True)
    return archive


if __name__ == "__main__":
    main()
