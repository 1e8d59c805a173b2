"""Builds and validates the extension's zip with Blender's own tool, from a Blender program or a bpy wheel."""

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


def extension_tool(blender: str | None) -> list[str]:
    if blender is None and (wheel := importlib.util.find_spec("bpy")) and wheel.origin:
        tool = next(Path(wheel.origin).parent.glob("*/scripts/addons_core/bl_pkg/cli/blender_ext.py"))
        return [sys.executable, str(tool)]
    program = shutil.which(blender or "blender")
    if program is None:
        sys.exit(f"{blender or 'Blender'} was not found: give --blender PROGRAM, or install the bpy wheel")
    return [program, "--factory-startup", "--command", "extension"]


def published_manual() -> str:
    """The README where this checkout was cloned from, if that is a web site."""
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
    options = parser.parse_args()
    tool = extension_tool(options.blender)
    text = (ROOT / "blender_manifest.toml").read_text(encoding="utf-8")
    manifest = dict(re.findall(r'(?m)^(id|version) = "(.*)"', text))  # tomllib would need Python 3.11
    archive = options.output_dir.resolve() / f"{manifest['id']}-{manifest['version']}.zip"
    archive.parent.mkdir(parents=True, exist_ok=True)

    # An extension has its manifest beside its __init__.py.
    with tempfile.TemporaryDirectory() as staging:
        shutil.copytree(ROOT / "spheres_addon", staging, dirs_exist_ok=True)
        for name in "blender_manifest.toml", "LICENSE", "README.md":
            shutil.copy(ROOT / name, staging)
        shutil.copytree(ROOT / "docs", Path(staging, "docs"))
        if manual := options.manual_url or published_manual():
            linked = text.replace("\nlicense =", f"\nwebsite = {json.dumps(manual)}\nlicense =")
            Path(staging, "blender_manifest.toml").write_text(linked, encoding="utf-8")
        subprocess.run([*tool, "build", "--source-dir", staging, "--output-filepath", archive], check=True)
    subprocess.run([*tool, "validate", archive], check=True)
    print(archive)


if __name__ == "__main__":
    main()
