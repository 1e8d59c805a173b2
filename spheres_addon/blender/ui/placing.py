"""The operator that stands objects on a sphere."""

from collections.abc import Iterator

from bpy.types import Context, Object
from mathutils import Matrix

from ...errors import SphereError
from ...projection.conversions import checked_lat_lon
from ...settings.placement import GlobePosition
from ..state import stored
from ..state.assembly import Assembly
from ..state.properties import as_property, values_of
from ..state.standing import frame_at
from .operator_base import RefusingOperator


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
        guests, frame = _guests(context, assembly), frame_at(assembly, site)
        for guest in guests:
            scale = guest.matrix_world.to_scale()
            guest.parent, guest.parent_type, stored.record_of(guest).placed = root, "OBJECT", True
            _stand(guest, frame @ Matrix.Diagonal(scale).to_4x4())


def _guests(context: Context, assembly: Assembly) -> list[Object]:
    """The selected objects, but for the sphere's own and those that a selected parent carries along."""
    if context.mode != "OBJECT":
        raise SphereError("objects can be placed only in Object Mode")
    root, own = assembly.root, set(assembly.objects.values())
    selected = dict.fromkeys(each for each in context.selected_objects or () if each not in own)
    guests = [each for each in selected if not any(parent in selected for parent in _ancestors(each))]
    if not guests:
        raise SphereError("nothing is selected to place: select the objects, and the sphere last")
    for guest in guests:
        if guest.library or guest in _ancestors(root):
            why = "is linked from another file" if guest.library else "is a parent of the sphere"
            raise SphereError(f"{guest.name!r} {why}, and cannot be placed")
    return guests


def _ancestors(obj: Object) -> Iterator[Object]:
    while obj := obj.parent:
        yield obj


def _stand(guest: Object, world: Matrix) -> None:
    """The parent's inverse keeps a scaled sphere from squashing what stands on it."""
    guest.matrix_parent_inverse = guest.parent.matrix_world.inverted()
    guest.matrix_basis = guest.matrix_world = world
