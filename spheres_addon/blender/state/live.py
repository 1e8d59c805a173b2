"""The properties at `obj.spheres` rebuild the sphere when they are assigned."""

from contextlib import suppress
from typing import Any, cast

import bpy
from bpy import props
from bpy.types import Context, Object, PropertyGroup

from ...errors import SphereError, warn, warnings_to
from ...files.cache import file_version
from ...files.image_sets import file_exists
from ...settings.sphere import Sphere
from ...settings.types.catalogue import SPHERE_TYPES
from ..feedback import OUT_OF_MEMORY, showing_progress
from ..images.crops import with_crop
from ..images.painted import file_paths
from ..paths import resolved
from . import saving, stored
from .assembly import Assembly, Relatives
from .edits import Held
from .properties import as_properties
from .reconciler import rebuild
from .window import follow_in_redo_panel, show_attribute_colors, show_textures


def _changed(group: PropertyGroup, context: Context) -> None:
    """Follow an assignment. A refusal is left in `error`, since an exception would reach no caller."""
    root = cast(Object, group.id_data)
    if stored.is_quiet() or not stored.record_of(root).built:
        return
    warnings: list[str] = []
    try:
        with warnings_to(warnings.append), showing_progress():
            _follow(root)
    except (SphereError, MemoryError) as error:
        with suppress(SphereError):  # a newer release's settings are left as they are
            stored.accept(root, stored.as_accepted(root))
        stored.record_of(root).error = str(error) if isinstance(error, SphereError) else OUT_OF_MEMORY
    else:
        stored.record_of(root).error, stored.record_of(root).warning = "", "; ".join(warnings)


def _follow(root: Object) -> None:
    saving.adopt(root)
    sphere, before = stored.anchored(stored.as_set(root)), stored.as_accepted(root)
    if sphere.texture != before.texture:
        sphere = with_crop(sphere, before)
    if _is_relinking(sphere, before) or not stored.record_of(root).live or _is_in_use(root):
        _postpone(root, sphere)
    elif sphere != stored.as_built(root):
        try:
            rebuild(root, sphere)
        except Held as reason:
            _postpone(root, sphere)
            warn(str(reason))
    else:
        _postpone(root, sphere)
    follow_in_redo_panel(root, sphere)
    if sphere.texture and not before.texture:
        show_textures()
    if sphere.terrain_attributes and not before.terrain_attributes:
        show_attribute_colors()


def _is_in_use(root: Object) -> bool:
    """Return whether one of its meshes is in Edit or Sculpt Mode, where the true arrays are elsewhere."""
    active = bpy.context.view_layer.objects.active
    if root.mode == "OBJECT" and (active is None or active.mode == "OBJECT"):
        return False
    relatives = Relatives()
    meshes = Assembly.of(root, relatives).meshes.values()
    return any(user.mode != "OBJECT" for obj in meshes for user in relatives.sharing(obj))


def _postpone(root: Object, sphere: Sphere) -> None:
    relatives = Relatives()
    for each in root, *(twin.root for twin in Assembly.of(root, relatives).linked_duplicates(relatives)):
        stored.accept(each, sphere)


def _is_relinking(sphere: Sphere, before: Sphere) -> bool:
    """Return whether the change waits for other lost files, so that each can be mended in turn.

    A new path that leads to no file is refused.
    """
    for name, path in file_paths(sphere).items() - before.paths().items():
        file_version(name, resolved(path))
    lost = [name for name, path in file_paths(sphere).items() if not file_exists(resolved(path))]
    if waits := bool(lost) and sphere.paths() != before.paths():
        warn(f"the change waits for {' and '.join(lost)}, which cannot be found")
    return waits


def _group_for(sphere_type: type[Sphere]) -> type[PropertyGroup]:
    members = as_properties(sphere_type, {}, update=_changed)
    return type(f"Spheres{sphere_type.__name__}", (PropertyGroup,), {"__annotations__": members})


_GROUPS = {name: _group_for(sphere_type) for name, sphere_type in SPHERE_TYPES.items()}
_make: Any = props


class SpheresRecord(PropertyGroup):
    __annotations__ = {
        **{name: _make.PointerProperty(type=group) for name, group in _GROUPS.items()},
        "type": _make.StringProperty(
            description="The type of sphere, or empty on any other object", update=_changed
        ),
        "version": _make.IntProperty(description="The format of these settings", options=set()),
        "live": _make.BoolProperty(
            name="Live", description="Rebuild at every change", default=True, options=set(), update=_changed
        ),
        "error": _make.StringProperty(description="Why the last value was refused"),
        "warning": _make.StringProperty(description="What the last change could not do"),
        "accepted": _make.StringProperty(description="The last good settings, as JSON", options={"HIDDEN"}),
        "built": _make.StringProperty(description="The settings of the mesh, as JSON", options={"HIDDEN"}),
        "role": _make.StringProperty(description="On a sphere's part: what it is", options={"HIDDEN"}),
        "part": _make.StringProperty(description="On a sphere's part: its key", options={"HIDDEN"}),
        "chunk": _make.StringProperty(description="On a planet's chunk: its cube face, row and column"),
        "appended_from": _make.StringProperty(
            description="The file whose paths were mended", options={"HIDDEN"}
        ),
        "placed": _make.BoolProperty(description="Stay on the parent sphere's surface", options=set()),
    }


CLASSES = (*_GROUPS.values(), SpheresRecord)
