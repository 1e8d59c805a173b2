import threading

import numpy as np
import pytest
from checks import unit

from spheres_addon import Icosphere
from spheres_addon.building.finishing import BodyInputs, whole_surface
from spheres_addon.fields.field import HEIGHT, Bounds, Field
from spheres_addon.fields.ground.relief import Relief
from spheres_addon.parallel import in_blocks


class Tilt(Field):
    """This field is no image."""

    finest = 0.0

    @property
    def bounds(self):
        return {HEIGHT: Bounds(-1, 1)}

    def sampler(self, steps):
        return lambda directions: {HEIGHT: directions @ [0.6, 0, 0.8]}


def test_relief_takes_any_field():
    sphere = Icosphere(resolution=64, normals="EXACT")
    surface = whole_surface(sphere, BodyInputs(Relief(Tilt(), sphere.steps(), 0, 0.25)))
    up = unit(surface.positions.astype(float))
    radii = 1 + 0.25 * up @ [0.6, 0, 0.8]
    assert np.allclose(surface.positions, up * radii[:, None], atol=1e-6)
    slope = 0.25 * ([0.6, 0, 0.8] - up * (up @ [0.6, 0, 0.8])[:, None]) / radii[:, None]
    assert np.allclose(surface.normals, unit(up - slope), atol=1e-5)


@pytest.mark.parametrize("count", [0, 1, 10, 11, 1000])
def test_blocks_cover_everything_once_and_in_order(count):
    threads = threading.active_count()
    assert in_blocks(count, lambda block: np.arange(count)[block] * 2, size=10).tolist() == list(
        range(0, 2 * count, 2)
    )
    assert threading.active_count() == threads


def test_an_error_in_a_block_reaches_the_caller():
    def work(block):
        if block.start:
            raise MemoryError
        return np.zeros(10)

    with pytest.raises(MemoryError):
        in_blocks(100, work, size=10)
