"""This module holds what operators and live changes both tell the user."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

import bpy

from ..errors import SphereError, WriteError
from ..files.writing import last_error_line
from ..progress import progress_to


def reason_for(error: Exception) -> str:
    """Return what the user is told of a failure. One that was not foreseen is also printed in full."""
    if isinstance(error, SphereError | WriteError):
        return str(error)
    if isinstance(error, MemoryError):
        return "Not enough memory: ask for fewer faces or a smaller image"
    traceback.print_exception(error)
    return (
        f"Spheres failed with {type(error).__name__}: {last_error_line(error)}. The console has the details"
    )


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
