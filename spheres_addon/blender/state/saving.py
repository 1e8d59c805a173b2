"""On Save As and Append, Blender mends its own `//` paths. This mends those in stored settings."""

import os
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import bpy
from bpy.app.handlers import persistent
from bpy.types import Object

from ...errors import SphereError
from ...files.image_sets import file_exists
from ...settings.sphere import Sphere
from .. import old_files
from ..images import painted
from ..paths import portable_path, resolved
from . import stored
from .assembly import Assembly, Relatives


def _findable(sphere: Sphere, folder: Path) -> Sphere:
    """Return the sphere with an absolute path for each file that the new folder would lose.

    An absolute path is right for a saved copy too, where the open file stays in its old folder.
    """
    changes: dict = {
        name: str(resolved(path))
        for name, path in sphere.paths().items()
        if path.startswith("//")
        and file_exists(resolved(path))
        and not file_exists(folder / portable_path(path)[2:])
    }
    return replace(sphere, **changes) if changes else sphere


def adopt(root: Object) -> None:
    """Mend what stored settings name, where that has moved or was renamed."""
    names: dict = {} if root.library else painted.present_names(root)
    old = {key: getattr(stored.as_built(root), key) for key in names}
    if old != names:
        stored.amend(
            root,
            lambda sphere: replace(
                sphere, **{key: names[key] for key in names if getattr(sphere, key) == old[key]}
            ),
        )
    _mend_appended_paths(root)


def _mend_appended_paths(root: Object) -> None:
    """Mend an appended sphere's `//` paths, once. They started at the file that it came from."""
    record = stored.record_of(root)
    if root.library or '"//' not in record.accepted + record.built:
        return
    origins = (obj.data.library_weak_reference for obj in Assembly.of(root).meshes.values())
    source = next((each.filepath for each in origins if each), "")
    if not source or source == record.appended_from:
        return
    record.appended_from, folder = source, resolved(source).parent

    def mended(sphere: Sphere) -> Sphere:
        files = {
            name: folder / portable_path(path)[2:]
            for name, path in sphere.paths().items()
            if path.startswith("//")
        }
        changes: dict = {
            name: os.path.realpath(file)
            for name, file in files.items()
            if file_exists(file) and file.resolve() != resolved(getattr(sphere, name))
        }
        return replace(sphere, **changes)

    stored.amend(root, mended)


def _spheres() -> list[Object]:
    return [obj for obj in bpy.data.objects if not obj.library and stored.record_of(obj).built]


@persistent
def _before_saving(destination: str, *rest: object) -> None:
    folder, relatives = Path(destination).parent, Relatives()
    for root in _spheres():
        with suppress(SphereError):
            adopt(root)
            painted.keep(stored.as_accepted(root))
            if old_files.may_lack_part_list(root):
                Assembly.of(root, relatives).list_parts()
            if destination and folder != Path(bpy.data.filepath).parent:
                stored.amend(root, partial(_findable, folder=folder))


HANDLERS = ((bpy.app.handlers.save_pre, _before_saving),)
