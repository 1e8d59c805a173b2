"""A sphere's meshes may be stored in another frame than its own: that of a focus, or of an applied transform.

With the origin at the focus, each mesh is stored relative to the ground under the last viewpoint. Single
precision then holds millimetres there, on a planet of any size.
"""

from dataclasses import replace

import numpy as np

from ..looks.air import CENTRE_KEY, SCALE_KEY
from ..mesh.arrays import Floats, lengths
from ..part import Part
from ..settings.sphere import Sphere
from .inputs import Extent


def frame_of(sphere: Sphere, extent: Extent) -> Floats | None:
    """Return the matrix from the sphere's space to its objects', or None if they are the same."""
    if (axes := sphere.focus_axes()) is None:
        return sphere.applied_matrix() if sphere.applied else None
    matrix = np.eye(4)
    matrix[:3, :3] = axes
    matrix[2, 3] = -extent.at_focus * sphere.radius * sphere.axis_scale[2]
    if len(set(sphere.axis_scale)) > 1:
        matrix[:3, 3] = axes @ (axes[2] * sphere.axis_scale) * (-extent.at_focus * sphere.radius)
    return sphere.applied_matrix() @ matrix if sphere.applied else matrix


def seen_up_close(part: Part, sphere: Sphere) -> Part:
    """Return the part with what its material needs for near detail."""
    scale = tuple((1 / (sphere.radius * sphere.signed_scale())).tolist())
    return replace(part, properties={SCALE_KEY: scale, **part.properties})


def moved(part: Part, matrix: Floats) -> Part:
    """Return the part with its mesh transformed, and with a material and modifiers that allow for that."""
    if part.role.follows_camera or part.role.is_camera:
        return part
    properties = {**part.properties, CENTRE_KEY: tuple(matrix[:3, 3].tolist())}
    if SCALE_KEY in properties:
        properties[SCALE_KEY] = tuple((1 / lengths(matrix[:3, :3] / properties[SCALE_KEY])).tolist())
    if part.geometry is None:
        return replace(part, properties=properties)
    rows = tuple(map(tuple, matrix.tolist()))
    return replace(
        part,
        content=replace(part.geometry, versions=(*part.geometry.versions, str(rows))),
        look=part.look and part.look.moved(matrix),
        modifiers=tuple(each.moved(matrix) for each in part.modifiers),
        frame=rows,
        properties=properties,
    )
