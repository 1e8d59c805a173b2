"""What people have done to a sphere since it was built, and whether a change of settings would lose it.

A mesh is merged three ways, layer by layer: as it was built, as it is now, and as it would be built. A
layer that only the user has changed stays, one that only the settings change is written, and one that both
have changed holds the rebuild. Anything tied to the vertices holds it when they would be numbered anew.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from operator import attrgetter

import bpy
from bpy.types import ID, Collection, Object, Scene

from ...building.parts import Part, Role, parts_by_key
from ...errors import SphereError
from ...mesh.surface import Surface
from ..mesh import fingerprint
from ..mesh.attributes import mesh_of
from ..mesh.fingerprint import NORMALS, TOPOLOGY
from ..mesh.updating import has_topology
from ..nodes import ownership
from ..nodes.ripple import ripple_modifiers
from ..snapshot import editable, is_animated, own_keys, plain
from . import stored
from .assembly import Assembly, Relatives, configure, lists_parts
from .camera import camera_edits

_LAYERS = {
    TOPOLOGY: "changed faces",
    "position": "moved vertices",
    "UVMap": "changed UVs",
    NORMALS: "changed normals",
    "seams": "changed seams",
    "sharp_face": "changed shading",
    "sharp_edge": "sharp edges",
    "crease_vert": "vertex creases",
    "material_index": "faces with other materials",
    ".sculpt_mask": "a sculpt mask",
    ".sculpt_face_set": "face sets",
    ".hide_": "hidden faces",
    ".pn.": "pinned UVs",
    "skin radii": "skin radii",
    "Freestyle marks": "Freestyle marks",
}
_SHADING = {NORMALS, "sharp_edge", "sharp_face"}  # custom normals are relative to all of these

# Where a part is, what it shows, and how it is looked at.
_NOT_EDITS = {
    *("parent", "data", "active_material", "active_material_index", "active_shape_key_index", "dimensions"),
    *("matrix_world", "matrix_local", "matrix_basis", "lock_location", "lock_rotation", "lock_scale"),
    *("hide_viewport", "hide_select"),
}


class Held(SphereError):
    """A change that would lose someone's work. It waits for Rebuild."""

    def __init__(self, obj: Object, edits: Iterable[str]) -> None:
        super().__init__(
            f"the change waits for Rebuild: {obj.name!r} has {listed(edits)}, which would be lost"
        )


def listed(edits: Iterable[str]) -> str:
    *others, last = dict.fromkeys(edits)
    return f"{', '.join(others)} and {last}" if others else last


@dataclass(frozen=True)
class MeshEdits:
    layers: set[str]  # as the fingerprint names them
    shaped: list[str]  # what is made for the vertices' present places
    tied: list[str]  # what is made for their present numbers

    def __iter__(self) -> Iterator[str]:
        return iter([*_described(self.layers), *self.shaped, *self.tied])

    def __bool__(self) -> bool:
        return bool(self.layers or self.shaped or self.tied)


def _described(layers: Iterable[str]) -> list[str]:
    def words(layer: str) -> str:
        is_kind = (key for key in _LAYERS if key == layer or (key[-1] in "._" and layer.startswith(key)))
        return _LAYERS.get(next(is_kind, ""), f"the attribute {layer!r}")

    return sorted(map(words, layers))


def mesh_edits(obj: Object, relatives: Relatives) -> MeshEdits:
    """On this object, and on every other that shows its mesh."""
    mesh, shaped, tied = mesh_of(obj), [], []
    if mesh.shape_keys:
        shaped.append("shape keys")
    if obj.vertex_groups:
        tied.append("vertex groups")
    if is_animated(mesh):
        tied.append("animation of its mesh")
    for user in relatives.sharing(obj):
        where = "" if user == obj else f" on {user.name!r}"
        for modifier in user.modifiers:
            if sculpted(modifier):
                shaped.append(f"a Multires sculpt{where}")
            elif _is_bound(modifier):
                tied.append(f"the modifier {modifier.name!r}{where}")
        tied += [f"groomed hair{where}" for each in user.particle_systems if each.is_edited]
        tied += [f"{each.name!r} bound to its vertices" for each in relatives.on_vertices.get(user, ())]
    return MeshEdits(fingerprint.edited_layers(mesh), shaped, tied)


def sculpted(modifier: bpy.types.Modifier) -> bool:
    return isinstance(modifier, bpy.types.MultiresModifier) and modifier.total_levels > 0


def _is_bound(modifier: bpy.types.Modifier) -> bool:
    marks = "is_bound", "is_bind", "vertex_indices"
    return modifier.type == "MESH_CACHE" or any(getattr(modifier, name, False) for name in marks)


def check_mesh(obj: Object, edits: MeshEdits, surface: Surface) -> None:
    """Raises `Held` unless the surface can be written beside the edits."""
    mesh = mesh_of(obj)
    outdated = fingerprint.outdated_layers(mesh, fingerprint.of_surface(surface))
    if not outdated:
        return
    if TOPOLOGY in outdated or not has_topology(mesh, surface):
        raise Held(obj, edits)
    outdated |= _SHADING if NORMALS in outdated else set()
    outdated |= {".pn.UVMap"} if surface.uvs is None else set()
    if lost := [*_described(edits.layers & (outdated | {"position"})), *edits.shaped]:
        raise Held(obj, lost)


def part_edits(
    assembly: Assembly, keys: Iterable[str], relatives: Relatives
) -> Iterator[tuple[Object, list[str]]]:
    """Each of these parts that has more than Spheres gave it, and would lose that if it were removed."""
    doomed = {assembly.objects[key]: assembly.built[key] for key in keys}
    if not doomed:
        return
    staying = {
        slot.material for obj in assembly.objects.values() if obj not in doomed for slot in obj.material_slots
    }
    users, is_unedited = bpy.data.user_map(subset=list(doomed)), cache(ownership.is_unedited)
    plain_parts: dict[Role, tuple[list[str], Callable, list]] = {}
    for obj, part in doomed.items():
        if part.role not in plain_parts:
            plain_parts[part.role] = _plain_options(obj, part)
        names, read, defaults = plain_parts[part.role]
        found = [
            f"its own {name}"
            for name, now, default in zip(names, read(obj), defaults, strict=True)
            if now != default and plain(now) != default
        ]
        ours = [each for each in ripple_modifiers(obj) if is_unedited(each.node_group)]
        found += [f"the modifier {each.name!r}" for each in obj.modifiers if each not in ours]
        found += [f"the constraint {each.name!r}" for each in obj.constraints]
        found += [f"the property {key!r}" for key in (*own_keys(obj), *own_keys(obj.data))]
        found += ["animation"] * (is_animated(obj) or is_animated(obj.data)) + ["physics"] * bool(
            obj.rigid_body
        )
        found += [
            f"the {'child' if getattr(each, 'parent', None) == obj else 'dependant'} {each.name!r}"
            for each in users[obj]
            if each != obj and not isinstance(each, Scene | Collection) and not lists_parts(each, obj)
        ]
        materials = (slot.material for slot in obj.material_slots if slot.material not in staying)
        found += [f"the material {each.name!r}" for each in materials if each and not is_unedited(each)]
        found += (
            camera_edits(obj, stored.as_built(assembly.root).radius)
            if part.framing
            else mesh_edits(obj, relatives)
        )
        if found:
            yield obj, found


def _plain_options(obj: Object, part: Part) -> tuple[list[str], Callable, list]:
    """The names of an object's options, a reader of them all, and their values on a new part."""
    fresh = bpy.data.objects.new("~plain", obj.data)
    try:
        configure(fresh, part)
        ignored = _NOT_EDITS | ({"rotation_euler"} if part.framing else set())
        names = [name for name in editable(fresh, ID) if name not in ignored]
        read = attrgetter(*names)
        return names, read, [plain(each) for each in read(fresh)]
    finally:
        bpy.data.objects.remove(fresh)


def deleted_chunks(assembly: Assembly, relatives: Relatives) -> list[str]:
    """A copy that has no chunks at all has lost nothing, and is filled."""
    keys = [key for key, part in assembly.built.items() if part.role is Role.CHUNK]
    there = [key for key in keys if key in assembly.objects]
    missing = len(keys) - len(there) + sum(assembly.is_deleted(key, relatives) for key in there)
    return ["deleted chunks"] if 0 < missing < len(keys) else []


def edits_of(root: Object) -> list[str]:
    """All that Rebuild would discard from a sphere's meshes."""
    relatives = Relatives()
    assembly = Assembly.of(root, relatives)
    found = [each for obj in assembly.meshes.values() for each in mesh_edits(obj, relatives)]
    return list(dict.fromkeys(deleted_chunks(assembly, relatives) + found))


def at_stake(root: Object) -> list[str]:
    """The same, with what is on the parts that the waiting settings would remove."""
    relatives, wanted = Relatives(), parts_by_key(stored.as_set(root))
    own, found = Assembly.of(root, relatives), edits_of(root)
    for assembly in own, *own.linked_duplicates(relatives):
        for obj, edits in part_edits(assembly, assembly.objects.keys() - wanted.keys(), relatives):
            found.append(f"{obj.name!r} with {edits[0]}")
    return found


def discard(obj: Object, relatives: Relatives) -> None:
    """What clearing the geometry would leave behind, without its data."""
    obj.shape_key_clear()
    obj.vertex_groups.clear()
    for user in relatives.sharing(obj):
        for place, modifier in enumerate(list(user.modifiers)):
            if sculpted(modifier) and not user.library:  # its number of levels cannot be set
                name = modifier.name
                user.modifiers.remove(modifier)
                user.modifiers.new(name, "MULTIRES")
                user.modifiers.move(len(user.modifiers) - 1, place)
