"""With the origin at the focus, each mesh is stored relative to the ground under the last viewpoint.

Single precision then holds millimetres there, on a planet of any size.
"""

from dataclasses import replace

import numpy as np

from ..fields.relief import Relief
from ..looks.air import CENTRE_KEY, SCALE_KEY
from ..mesh.arrays import Floats
from ..settings.sphere import Sphere
from .part import Part, Role


def focus_matrix(sphere: Sphere, relief: Relief | None) -> Floats | None:
    """Return the matrix from the sphere's space to its objects', or None if they are the same."""
    if (axes := sphere.focus_axes()) is None:
        return None
    matrix = np.eye(4)
    matrix[:3, :3] = axes
    matrix[2, 3] = -sphere.true_radii(relief, axes[2:])[0] * sphere.radius * sphere.axis_scale[2]
    return matrix


def seen_up_close(part: Part, sphere: Sphere, matrix: Floats | None) -> Part:
    """Return the part with what its material needs for near detail, and stored relative to any focus."""
    properties = {SCALE_KEY: tuple((1 / (sphere.radius * sphere.signed_scale())).tolist()), **part.properties}
    if matrix is None or part.geometry is None or part.role is Role.LEGEND:
        return replace(part, properties=properties)
    look, rows = part.look, tuple(map(tuple, matrix.tolist()))
    if look and look.space:
        look = replace(look, space=look.space.focused(matrix))
    return replace(
        part,
        content=replace(part.geometry, digest=f"{part.geometry.digest} {rows}"),
        look=look,
        focus=rows,
        properties=properties | {CENTRE_KEY: tuple(matrix[:3, 3].tolist())},
    )
