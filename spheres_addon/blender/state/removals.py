"""This finds what would be lost with a part that a change of settings removes."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from operator import attrgetter

import bpy
from bpy.types import ID, Collection, Material, Object, Scene
from mathutils import Vector

from ...building.parts import parts_by_key
from ...part import Part, Role
from ..nodes import ownership
from ..nodes.drivers import has_user_animation
from ..nodes.modifiers import generated_modifiers
from ..snapshot import editable, is_animated, own_keys, plain
from ..versions import animated_paths
from . import stored
from .assembly import Assembly, Relatives, configure, lists_parts
from .edits import edits_of, mesh_edits
from .scene.camera import camera_edits

# These say where a part is, what it shows, and how it is looked at.
_NOT_EDITS = {
    *("parent", "data", "active_material", "active_material_index", "active_shape_key_index", "dimensions"),
    *("matrix_world", "matrix_local", "matrix_basis", "lock_location", "lock_rotation", "lock_scale"),
    *("hide_viewport", "hide_select"),
}


def part_edits(
    assembly: Assembly, keys: Iterable[str], relatives: Relatives
) -> Iterator[tuple[Object, list[str]]]:
    """Yield each of these parts that has more than Spheres gave it, with the words for what that is."""
    doomed = {assembly.objects[key]: assembly.built[key] for key in keys}
    if not doomed:
        return
    staying = {
        slot.material for obj in assembly.objects.values() if obj not in doomed for slot in obj.material_slots
    }
    users, is_unedited = bpy.data.user_map(subset=list(doomed)), cache(ownership.is_unedited)
    options: dict[Role, _DefaultOptions] = {}
    for obj, part in doomed.items():
        if part.role not in options:
            options[part.role] = _DefaultOptions(obj, part)
        found = [
            *options[part.role].changes(obj, part),
            *_additions(obj, is_unedited),
            *_dependants(obj, users[obj]),
            *_user_materials(obj, staying, is_unedited),
            *_content_edits(obj, part, relatives),
        ]
        if found:
            yield obj, found


class _DefaultOptions:
    """This class finds the options of an object that differ from those of a new part."""

    def __init__(self, obj: Object, part: Part) -> None:
        fresh = bpy.data.objects.new("~plain", obj.data)
        try:
            configure(fresh, part)
            # Each part has a location of its own, and a camera's rotation is compared with its aim.
            ignored = {*_NOT_EDITS, "location"}
            if part.role.is_camera:
                ignored.add("rotation_euler")
            self._names = [name for name in editable(fresh, ID) if name not in ignored]
            self._read = attrgetter(*self._names)
            self._defaults = [plain(each) for each in self._read(fresh)]
        finally:
            bpy.data.objects.remove(fresh)

    def changes(self, obj: Object, part: Part) -> Iterator[str]:
        if obj.location[:] != Vector(part.origin)[:]:
            yield "its own location"
        animated = animated_paths(
            obj
        )  # Our own drivers are no edit, and the user's are reported as animation.
        for name, now, default in zip(self._names, self._read(obj), self._defaults, strict=True):
            if now != default and plain(now) != default and name not in animated:
                yield f"its own {name}"


def _additions(obj: Object, is_unedited: Callable[[ID], bool]) -> Iterator[str]:
    ours = [each for each in generated_modifiers(obj) if is_unedited(each.node_group)]
    yield from (f"the modifier {each.name!r}" for each in obj.modifiers if each not in ours)
    yield from (f"the constraint {each.name!r}" for each in obj.constraints)
    yield from (f"the property {key!r}" for key in (*own_keys(obj), *own_keys(obj.data)))
    if has_user_animation(obj) or is_animated(obj.data):
        yield "animation"
    if obj.rigid_body:
        yield "physics"


def _dependants(obj: Object, users: Iterable[ID]) -> Iterator[str]:
    for each in users:
        if each != obj and not isinstance(each, Scene | Collection) and not lists_parts(each, obj):
            relation = "child" if getattr(each, "parent", None) == obj else "dependant"
            yield f"the {relation} {each.name!r}"


def _user_materials(obj: Object, staying: set[Material], is_unedited: Callable[[ID], bool]) -> Iterator[str]:
    for material in (slot.material for slot in obj.material_slots):
        if material and material not in staying and not is_unedited(material):
            yield f"the material {material.name!r}"


def _content_edits(obj: Object, part: Part, relatives: Relatives) -> Iterable[str]:
    return camera_edits(obj) if part.role.is_camera else mesh_edits(obj, relatives)


def edits_lost_by_rebuild(root: Object) -> list[str]:
    """Return all that Rebuild would discard: from the meshes, and with the parts that it would remove."""
    relatives, sphere = Relatives(), stored.as_set(root)
    kept = {*parts_by_key(sphere), *sphere.stack.names}
    own, found = Assembly.of(root, relatives), edits_of(root)
    for assembly in own, *own.linked_duplicates(relatives):
        for obj, edits in part_edits(assembly, assembly.objects.keys() - kept, relatives):
            found.append(f"{obj.name!r} with {edits[0]}")
    return found
