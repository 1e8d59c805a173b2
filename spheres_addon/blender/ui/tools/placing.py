"""This operator stands objects on a sphere."""

from collections.abc import Iterator

from bpy.types import Context, Object
from mathutils import Matrix

from ....errors import SphereError
from ....projection.public_coordinates import checked_lat_lon
from ....settings.placement import GlobePosition
from ...state import stored
from ...state.assembly import Assembly
from ...state.properties import as_property, values_of
from ...state.scene.placed_dials import follow_dials
from ...state.scene.placement import frame_at
from ..operator_base import RefusingOperator


class SPHERES_OT_place(RefusingOperator):
    """Stand the other selected objects on the active sphere or planet, and parent them to it"""

    bl_idname, bl_label = "spheres.place", "Place on Sphere"
    __annotations__ = {
        name: as_property(each, precision=6) for name, each in GlobePosition.settings().items()
    }

    def run(self, context: Context) -> None:
        site = GlobePosition(**values_of(GlobePosition, self))
        checked_lat_lon(site.latitude, site.longitude)
        root = stored.active_root(context)
        assembly = Assembly.of(root)
        placed_objects, frame = _objects_to_place(context, assembly), frame_at(assembly, site)
        for placed in placed_objects:
            scale = placed.matrix_world.to_scale()
            placed.parent, placed.parent_type, stored.record_of(placed).placed = root, "OBJECT", True
            _stand(placed, frame @ Matrix.Diagonal(scale).to_4x4())
        follow_dials(assembly, placed_objects)


def _objects_to_place(context: Context, assembly: Assembly) -> list[Object]:
    """Return the selected objects, but for the sphere's own and those that a selected parent carries."""
    if context.mode != "OBJECT":
        raise SphereError("objects can be placed only in Object Mode")
    root, own = assembly.root, set(assembly.objects.values())
    selected = dict.fromkeys(each for each in context.selected_objects or () if each not in own)
    placed_objects = [each for each in selected if not any(parent in selected for parent in _ancestors(each))]
    if not placed_objects:
        raise SphereError("nothing is selected to place: select the objects, and the sphere last")
    for placed in placed_objects:
        if placed.library or placed in _ancestors(root):
            why = "is linked from another file" if placed.library else "is a parent of the sphere"
            raise SphereError(f"{placed.name!r} {why}, and cannot be placed")
    return placed_objects


def _ancestors(obj: Object) -> Iterator[Object]:
    while obj := obj.parent:
        yield obj


def _stand(placed: Object, world: Matrix) -> None:
    """Put the object there. The parent's inverse keeps a scaled sphere from squashing it."""
    placed.matrix_parent_inverse = placed.parent.matrix_world.inverted()
    placed.matrix_basis = placed.matrix_world = world
