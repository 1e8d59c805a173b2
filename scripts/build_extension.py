"""Builds and validates the extension's zip with Blender's own tool, from a Blender program or a bpy wheel."""

import argparse
import importlib.util
import shutil
import subprocess
import sys
import tempfile
import tomllib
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--blender", metavar="PROGRAM", help="default: the bpy wheel, or blender on PATH")
    parser.add_argument("--output-dir", type=Path, default=ROOT / "dist")
    options = parser.parse_args()
    tool = extension_tool(options.blender)
    manifest = tomllib.loads((ROOT / "blender_manifest.toml").read_text(encoding="utf-8"))
    archive = options.output_dir.resolve() / f"{manifest['id']}-{manifest['version']}.zip"
    archive.parent.mkdir(parents=True, exist_ok=True)

    # An extension has its manifest beside its __init__.py.
    with tempfile.TemporaryDirectory() as staging:
        shutil.copytree(ROOT / "spheres_addon", staging, dirs_exist_ok=True)
        for name in "blender_manifest.toml", "LICENSE":
            shutil.copy(ROOT / name, staging)
        subprocess.run([*tool, "build", "--source-dir", staging, "--output-filepath", archive], check=True)
    subprocess.run([*tool, "validate", archive], check=True)
    print(archive)


if __name__ == "__main__":
    main()
