"""Blender and OpenImageIO are loaded only by the work that needs them. Their absence is told in one line."""

import sys
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from .errors import NotInstalled

# Each bpy wheel is built for one Python, and bpy 4 is compiled against NumPy 1.
_BPY_PACKAGES = {(3, 11): '"bpy<5" "numpy<2" "OpenImageIO<3.1"', (3, 13): "bpy"}


def has_blender() -> bool:
    return "bpy" in sys.modules or find_spec("bpy") is not None


def require_blender(purpose: str) -> None:
    if has_blender():
        return
    if packages := _BPY_PACKAGES.get(sys.version_info[:2]):
        raise NotInstalled(f"{purpose} needs Blender: run {_pip_install(packages)}")
    raise NotInstalled(f'{purpose} needs Blender: in Python 3.13, run pip install ".[bpy]" in a checkout')


def expose_bundled_modules() -> None:
    """Let Python import the libraries that a bpy wheel brings, such as OpenImageIO and USD."""
    getattr(import_module("bpy").utils, "expose_bundled_modules", lambda: None)()


@cache
def image_library() -> Any:
    """Return OpenImageIO."""
    if find_spec("OpenImageIO") is None and has_blender():
        expose_bundled_modules()
    try:
        return import_module("OpenImageIO")
    except ImportError:
        raise NotInstalled(
            f"image files need OpenImageIO: run {_pip_install('OpenImageIO')}, "
            "or install the package python3-openimageio for a Linux distribution's Blender"
        ) from None


def _pip_install(packages: str) -> str:
    program = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    if find_spec("pip") is None:  # uv's environments have none.
        return f"uv pip install --python {program} {packages}"
    return f"{program} -m pip install {packages}"
