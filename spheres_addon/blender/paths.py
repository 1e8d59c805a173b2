"""Paths are resolved as Blender finds them: `//` is the folder of the .blend file."""

import os
from pathlib import Path

import bpy

from ..files.paths import resolve_path


def portable_path(path: str) -> str:
    """Return the path with forward slashes if it starts at the .blend file, which may come from Windows."""
    return path.replace("\\", "/") if path.startswith("//") else path


def resolved(path: str) -> Path:
    return Path(os.path.realpath(resolve_path(bpy.path.abspath(portable_path(path)), Path.cwd())))
