"""These are the node groups that users can add."""

from bpy.types import NodeTree

from ...fields.air.medium import EARTH
from ...form.declaration import as_word, unknown
from ..nodes.sky.haze import sphere_haze
from ..nodes.sky.tables import table_node, use_table
from ..transaction import all_or_nothing
from .coordinates import LAT_LON_TO_POSITION, POSITION_TO_LAT_LON
from .fibonacci import FIBONACCI_POINTS
from .geodesic import ICOSPHERE, OCTASPHERE
from .goldberg import GOLDBERG
from .grids import CUBE_SPHERE, UV_SPHERE
from .rounded import CAPSULE, ROUNDED_BOX
from .unfold import UNFOLD_SPHERE
from .uvs import SPHERE_UVS

# Blender saves an operator's choice by its place here, so a new type goes last.
SPHERE_GROUPS = {
    "icosphere": ICOSPHERE,
    "octasphere": OCTASPHERE,
    "cube_sphere": CUBE_SPHERE,
    "uv_sphere": UV_SPHERE,
    "goldberg": GOLDBERG,
    "fibonacci": FIBONACCI_POINTS,
    "capsule": CAPSULE,
    "rounded_box": ROUNDED_BOX,
}
HELPER_GROUPS = SPHERE_UVS, UNFOLD_SPHERE, LAT_LON_TO_POSITION, POSITION_TO_LAT_LON, sphere_haze


def node_group(name: str) -> NodeTree:
    groups = (*SPHERE_GROUPS.values(), *HELPER_GROUPS)
    for group in groups:
        if as_word(group.name.replace(" ", "_")) == as_word(str(name).strip().replace(" ", "_")):
            with all_or_nothing() as new_blocks:
                tree = group.tree(new_blocks)
                if (found := table_node(tree)) and not found.image:  # The file has no air yet.
                    use_table(tree, EARTH, new_blocks)
                return tree
    raise unknown("node group", str(name), (each.name for each in groups))
