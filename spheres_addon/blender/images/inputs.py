"""A sphere's inputs, with paths and pictures as Blender finds them."""

from ...building.inputs import Inputs, inputs_of
from ...settings.sphere import Sphere
from .datablocks import resolved
from .height_maps import height_grid


def inputs_for(sphere: Sphere) -> Inputs:
    return inputs_of(sphere, resolved, height_grid(sphere) if sphere.height_map else None)
