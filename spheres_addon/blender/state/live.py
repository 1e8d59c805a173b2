"""A sphere follows each change to its stored settings, or says why it cannot."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import bpy
from bpy.types import Object

from ...building.crops import with_crop
from ...building.names import with_ending
from ...building.parts import warn_of_notices
from ...errors import Incomplete, SphereError, warn, warnings_to
from ...files.cache import file_version
from ...files.image_sets import file_exists
from ...settings.sphere import Sphere
from ..feedback import reason_for, showing_progress
from ..images.inputs import BLENDER_FILES
from ..images.painted import file_paths
from ..linked_files import readable
from . import saving, stored
from .assembly import Assembly, Relatives
from .edits import Held
from .reconciler import rebuild
from .scene import applying
from .scene.solid_view import refresh_later
from .scene.window import follow_in_redo_panel, show_attribute_colors, show_textures

Change = Callable[[Sphere], Sphere]


def follow(root: Object, change: Change = lambda sphere: sphere) -> None:
    """Make a change. A refusal is left in `error`, since an exception in a callback would reach no caller."""
    record = stored.record_of(root)
    if stored.is_quiet() or not record.built:
        return
    warnings: list[str] = []
    try:
        with warnings_to(warnings.append), showing_progress():
            saving.adopt(root)
            _follow(root, stored.anchored(change(stored.as_set(root))))
    except Exception as error:
        with suppress(SphereError):  # a newer release's settings are left as they are
            stored.accept(root, stored.as_accepted(root))
        record.error = reason_for(error)
    else:
        record.error, record.warning = "", "; ".join(warnings)


def _follow(root: Object, sphere: Sphere) -> None:
    before = stored.as_accepted(root)
    if sphere.texture != before.texture:
        sphere = with_crop(sphere, BLENDER_FILES, before)
    lost = _lost_files(sphere, before)
    if not stored.record_of(root).live or _is_in_use(root) or sphere == stored.as_built(root):
        _postpone(root, sphere)
    else:
        try:
            rebuild_what_is_ready(root, sphere)
        except Held as reason:
            _postpone(root, sphere)
            warn(str(reason))
        except SphereError:
            if not lost or sphere.paths() == before.paths():
                raise
            _postpone(root, sphere)  # so that each lost file can be mended in turn
            warn(f"the change waits for {' and '.join(lost)}, which cannot be found")
    warn_of_notices(sphere)
    follow_in_redo_panel(root, sphere)
    if sphere.texture and not before.texture:
        show_textures()
    if sphere.terrain_attributes and not before.terrain_attributes:
        show_attribute_colors()


def without_incomplete(sphere: Sphere, build: Callable[[Sphere], Any]) -> tuple[Any, dict[int, str]]:
    """Build the sphere without the layers that lack a choice. Return the result, and what those wait for."""
    needs: dict[int, str] = {}
    while True:
        try:
            return build(sphere.turned_off(needs)), needs
        except Incomplete as lack:
            if lack.layer_index is None or lack.layer_index in needs:
                raise
            needs[lack.layer_index] = str(lack)
            warn(str(lack))


def rebuild_what_is_ready(root: Object, sphere: Sphere, **options: bool) -> None:
    applying.notice(root)  # One may have waited for a file.
    sphere = replace(sphere, applied=stored.as_built(root).applied)
    _, needs = without_incomplete(sphere, lambda ready: rebuild(root, ready, **options))
    if sphere.traits.has_relief:
        refresh_later(root)
    if needs:
        _postpone(root, sphere, needs)


def _is_in_use(root: Object) -> bool:
    """Return whether one of its meshes is in Edit or Sculpt Mode, where the true arrays are elsewhere."""
    active = bpy.context.view_layer.objects.active
    if root.mode == "OBJECT" and (active is None or active.mode == "OBJECT"):
        return False
    relatives = Relatives()
    meshes = Assembly.of(root, relatives).meshes.values()
    return any(user.mode != "OBJECT" for obj in meshes for user in relatives.sharing(obj))


def _twins(root: Object) -> list[Assembly]:
    """Return the sphere and its linked duplicates."""
    relatives = Relatives()
    assembly = Assembly.of(root, relatives)
    return [assembly, *assembly.linked_duplicates(relatives)]


def _postpone(root: Object, sphere: Sphere, needs: dict[int, str] | None = None) -> None:
    for twin in _twins(root):
        stored.accept(twin.root, sphere)
        stored.link_files(twin.root)
        stored.note_needs(twin.root, needs or {})


def _lost_files(sphere: Sphere, before: Sphere) -> list[str]:
    """Return the settings whose files have gone missing. A new path that leads to no file is refused."""
    paths, known = file_paths(sphere), set(before.paths().values())
    for name, path in paths.items():
        if path not in known:
            file_version(sphere.subject_of(name), readable(path))
    return [sphere.subject_of(name) for name, path in paths.items() if not file_exists(readable(path))]


def renamed(root: Object, sphere: Sphere, index: int, name: str) -> Sphere:
    """Return the sphere with a layer's new name. Its part takes the name too, and keeps all work on it."""
    old, result = (
        sphere.stack.names[index],
        sphere.changed({"stack": sphere.stack.with_layer(index, name=name.strip())}),
    )
    new, built = result.stack.names[index], stored.as_built(root)
    if old == new or old not in built.stack.names:
        return result
    built = built.changed(
        {"stack": built.stack.with_layer(built.stack.names.index(old), name=name.strip() and new)}
    )
    for twin in _twins(root):
        if part := twin.objects.get(old):
            stored.record_of(part).part = new
            for block in part, part.data:
                stem, found, number = block.name.rpartition(f"_{old}")
                if found and not number.strip(".0123456789"):  # A name that the user chose stays.
                    block.name = with_ending(stem, f"_{new}")
        stored.record_of(twin.root).built = stored.as_text(built)
        stored.accept(twin.root, result)
    return result
