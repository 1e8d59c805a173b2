"""Save As into another folder. Blender mends its own `//` paths then, but not those in stored settings."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ...errors import SphereError
from ...settings.sphere import Sphere
from ..materials.images import resolved
from . import stored


def _findable(sphere: Sphere, folder: Path) -> Sphere:
    """An absolute path is right for a saved copy too, where the open file stays in its old folder."""
    changes: dict = {
        name: str(resolved(path))
        for name, path in sphere.paths().items()
        if path.startswith("//") and resolved(path).is_file() and not (folder / path[2:]).is_file()
    }
    return replace(sphere, **changes) if changes else sphere


@persistent
def _keep_paths(destination: str, *rest: Any) -> None:
    folder = Path(destination).parent
    if not destination or folder == Path(bpy.data.filepath).parent:
        return
    objects: Any = bpy.data.objects
    for obj in (
        each
        for each in objects
        if '"//' in stored.record_of(each).accepted + stored.record_of(each).built and not each.library
    ):
        with suppress(SphereError):  # a newer release's settings are left as they are
            accepted = _findable(stored.as_accepted(obj), folder)
            stored.store(obj, _findable(stored.as_built(obj), folder))
            stored.accept(obj, accepted)


HANDLERS = ((bpy.app.handlers.save_pre, _keep_paths),)
