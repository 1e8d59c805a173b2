"""Changes to a mesh that is about to be exported."""

from typing import Any

import numpy as np
from bpy.types import Material, Mesh

from ...mesh.surface import Loops
from ...projection.charts import CELLS, columns_and_rows
from ...settings.sphere import Sphere
from ..mesh import attributes
from ..mesh.writers import UV_LAYER


def keep_within_cells(mesh: Mesh, sphere: Sphere, material: Material) -> None:
    """A viewer blends across a cube map's cells, so the UVs stop at the middles of their outer pixels."""
    nodes: Any = material.node_tree.nodes
    sizes = [node.image.size[:] for node in nodes if getattr(node, "image", None)]
    if not sizes or sphere.uv_layout not in ("CUBE_STRIP", "CUBE_CROSS") or UV_LAYER not in mesh.attributes:
        return
    cells, loops = (
        np.array(columns_and_rows(CELLS[sphere.uv_layout])),
        Loops(attributes.read_surface(mesh).face_starts),
    )
    places = attributes.read(mesh, UV_LAYER) * cells
    corners = loops.spread(np.floor(loops.reduce(np.add, places) / loops.sizes[:, None]))
    edge = 0.5 * cells / min(sizes)
    within = (places - corners - 0.5) * np.maximum(1 - 2 * edge, 0.5) + 0.5
    attributes.write(mesh, UV_LAYER, "FLOAT2", "CORNER", (corners + within) / cells)
