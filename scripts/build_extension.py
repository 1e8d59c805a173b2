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
from itertools import product
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


# A zip has the wheels for one Python, or it would pass the extensions platform's limit of 100 MB.
PYTHONS = {"3.11": {"blender_version_max": "5.1.0"}, "3.13": {}}
# Extensions share one folder of packages. Blender has NumPy, and only rasterio's command needs the others.
# `click` and `packaging` must stay, since the readers import them.
UNNEEDED = "numpy", "cligj", "click_plugins"
# These read text, workbooks, shapefiles, XML, dates and fonts. Later releases of python-bidi are compiled.
READERS = [
    "charset-normalizer",
    "defusedxml",
    "openpyxl",
    "pyshp",
    "python-dateutil",
    "fonttools",
    "python-bidi<0.5",
]
# These shape text, and are compiled. Blender installs only the wheels for its own platform and Python.
SHAPERS = ["uharfbuzz", "brotli"]
# Each of Blender's platforms lists the tags of the wheels that run there.
PLATFORMS = {
    "linux-x64": ["manylinux_2_28_x86_64", "manylinux2014_x86_64"],
    "windows-x64": ["win_amd64"],
    "macos-arm64": ["macosx_14_0_arm64"],
    "macos-x64": ["macosx_15_0_x86_64"],
}


def download(needs: list[str], tags: list[str], python: str, folder: Path) -> None:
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
    if subprocess.run(
        [*pip, *(f"--platform={tag}" for tag in tags), "--python-version", python, *needs]
    ).returncode:
        sys.exit("the wheels could not be downloaded: use a Python that has pip, or give --without-readers")


def wheels(folder: Path, platforms: list[str], gis_platform: str, python: str) -> list[str]:
    """Download the readers' libraries and what they need, beyond what Blender has."""
    download(READERS, ["any"], min(PYTHONS), folder)
    for platform, version in [(gis_platform, python)] if gis_platform else product(platforms, PYTHONS):
        download(SHAPERS, PLATFORMS[platform], version, folder)
    if gis_platform:
        # pip picks dependencies for the platform that it runs on.
        on_windows = ["colorama"] if gis_platform.startswith("windows") else []
        download(["rasterio>=1.4", "netCDF4>=1.7", *on_windows], PLATFORMS[gis_platform], python, folder)
    for wheel in (each for name in UNNEEDED for each in folder.glob(f"{name}-*")):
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
        "--with-gis",
        action="store_true",
        help="a zip for each platform and Python, with rasterio and netCDF4 inside",
    )
    parser.add_argument(
        "--platform", action="append", choices=PLATFORMS, help="download the wheels for just this one"
    )
    parser.add_argument(
        "--without-readers",
        action="store_true",
        help="download nothing; workbooks, shapefiles and KML are then not read, and text is not shaped",
    )
    options = parser.parse_args()
    tool = extension_tool(options.blender)
    platforms = [] if options.without_readers else options.platform or list(PLATFORMS)
    manual = options.manual_url or published_manual()
    options.output_dir.mkdir(parents=True, exist_ok=True)
    for platform, python in (
        product(options.platform or PLATFORMS, PYTHONS) if options.with_gis else [("", "")]
    ):
        print(build(tool, options.output_dir.resolve(), manual, platform, python, platforms))


def copy_manual(staging: Path) -> None:
    """Copy the pages without their pictures, since the extensions platform takes only CC0 assets."""
    (staging / "docs").mkdir()
    for page in ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md"):
        text = re.sub(r"(?m)^(!\[.*\)|\*Imagery: .*)\n\n", "", page.read_text(encoding="utf-8"))
        (staging / page.relative_to(ROOT)).write_text(text, encoding="utf-8")


def build(
    tool: list[str], folder: Path, manual: str, gis_platform: str, python: str, platforms: list[str]
) -> Path:
    text = (ROOT / "blender_manifest.toml").read_text(encoding="utf-8")
    manifest = dict(re.findall(r'(?m)^(id|version) = "(.*)"', text))  # tomllib would need Python 3.11
    suffix = f"-gis-{gis_platform}-python{python}" if gis_platform else ""
    archive = folder / f"{manifest['id']}-{manifest['version']}{suffix}.zip"
    # An extension has its manifest beside its __init__.py.
    with tempfile.TemporaryDirectory() as staging:
        shutil.copytree(ROOT / "spheres_addon", staging, dirs_exist_ok=True)
        shutil.copy(ROOT / "LICENSE", staging)
        copy_manual(Path(staging))
        keys: dict[str, object] = {"website": manual} if manual else {}
        if gis_platform:
            keys |= {"platforms": [gis_platform]} | PYTHONS[python]
        if platforms or gis_platform:
            keys["wheels"] = wheels(Path(staging, "wheels"), platforms, gis_platform, python)
        added = "".join(f"\n{key} = {json.dumps(value)}" for key, value in keys.items())
        Path(staging, "blender_manifest.toml").write_text(
            text.replace("\nlicense =", f"{added}\nlicense ="), encoding="utf-8"
        )
        subprocess.run([*tool, "build", "--source-dir", staging, "--output-filepath", archive], check=True)
    subprocess.run([*tool, "validate", archive], check=True)
    return archive


if __name__ == "__main__":
    main()
