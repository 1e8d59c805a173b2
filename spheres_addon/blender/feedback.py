"""This module holds what operators and live changes both tell the user."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy

from ..progress import progress_to

OUT_OF_MEMORY = "Not enough memory: ask for fewer faces or a smaller image"


@contextmanager
def showing_progress() -> Iterator[None]:
    """Show progress with Blender's own indicator, at the mouse."""
    manager = bpy.context.window_manager
    manager.progress_begin(0, 1)
    try:
        with progress_to(lambda task, fraction: manager.progress_update(fraction)):
            yield
    finally:
        manager.progress_end()
