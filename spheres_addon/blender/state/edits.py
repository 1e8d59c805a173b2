"""This finds what people have done to a sphere's meshes, and whether a change of settings would lose it.

A mesh is merged three ways, layer by layer: as it was built, as it is now, and as it would be built. A
layer that only the user has changed stays, one that only the settings change is written, and one that both
have changed holds the rebuild. Anything tied to the vertices holds it when they would be numbered anew.
"""

from collections.abc import Iterable, Iterator

import bpy
from bpy.types import Object

from ...errors import SphereError, listed
from ...frozen import frozen
from ...mesh.surface import Surface
from ..mesh import fingerprint
from ..mesh.attributes import mesh_of
from ..mesh.fingerprint import NORMALS, TOPOLOGY
from ..mesh.updating import has_topology
from ..snapshot import is_animated
from .assembly import Assembly, Relatives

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

DELETED_CHUNKS = "deleted chunks"


class Held(SphereError):
    """This error is raised for a change that would lose someone's work. That change waits for Rebuild."""

    def __init__(self, obj: Object, edits: Iterable[str]) -> None:
        super().__init__(
            f"the change waits for Rebuild: {obj.name!r} has {listed(edits)}, which would be lost"
        )


@frozen()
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
    """Return the edits on this object, and on every other that shows its mesh."""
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
    """Raise `Held` unless the surface can be written beside the edits."""
    mesh = mesh_of(obj)
    outdated = fingerprint.outdated_layers(mesh, fingerprint.of_surface(surface))
    if not outdated:
        return
    if TOPOLOGY in outdated or not has_topology(mesh, surface):
        raise Held(obj, edits)
    if NORMALS in outdated:
        outdated |= _SHADING
    if surface.uvs is None:
        outdated.add(".pn.UVMap")
    if lost := [*_described(edits.layers & (outdated | {"position"})), *edits.shaped]:
        raise Held(obj, lost)


def has_deleted_chunks(assembly: Assembly, relatives: Relatives) -> bool:
    """Return whether some chunks are gone. A copy that has none at all has lost nothing, and is filled."""
    keys = [key for key, part in assembly.built.items() if part.role.is_chunk]
    missing = [key for key in keys if key not in assembly.objects or assembly.is_deleted(key, relatives)]
    return 0 < len(missing) < len(keys)


def edits_of(root: Object) -> list[str]:
    """Return all that Rebuild would discard from a sphere's meshes."""
    relatives = Relatives()
    assembly = Assembly.of(root, relatives)
    found = [each for obj in assembly.meshes.values() for each in mesh_edits(obj, relatives)]
    if has_deleted_chunks(assembly, relatives):
        found.insert(0, DELETED_CHUNKS)
    return list(dict.fromkeys(found))


def discard(obj: Object, relatives: Relatives) -> None:
    """Remove what would be left, without its data, once the geometry is cleared."""
    obj.shape_key_clear()
    obj.vertex_groups.clear()
    for user in relatives.sharing(obj):
        for place, modifier in enumerate(list(user.modifiers)):
            if sculpted(modifier) and not user.library:  # its number of levels cannot be set
                name = modifier.name
                user.modifiers.remove(modifier)
                user.modifiers.new(name, "MULTIRES")
                user.modifiers.move(len(user.modifiers) - 1, place)
