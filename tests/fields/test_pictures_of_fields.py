"""A picture skips samples along its rows, and still shows its field."""

import numpy as np
import pytest

from spheres_addon.fields.gas import GasBands
from spheres_addon.fields.ground.terrain import Terrain
from spheres_addon.fields.images import gradient_image, lat_lon_image
from spheres_addon.fields.stars import GalacticBand, StarSurface

TERRAINS = [
    Terrain(kind, 4, 1, 5, 0.5, 0.6) for kind in ("ROCK", "CRATERS", "CONTINENTS", "PLATES", "MOUNTAINS")
]


def middles(rows):
    north, east = np.meshgrid(
        (np.arange(rows) + 0.5) / rows - 0.5, (np.arange(2 * rows) + 0.5) / rows - 1, indexing="ij"
    )
    north, east = np.pi * north, np.pi * east
    return np.dstack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])


@pytest.mark.parametrize("field", [GasBands(1, 0.5), StarSurface(1), GalacticBand(1), *TERRAINS], ids=str)
def test_a_picture_is_within_one_code_of_its_field_on_average(field):
    found, up = lat_lon_image(field, 512)[::7], middles(512)[::7]
    wanted = field.pixel_sampler((np.pi / 512,) * 2)(up.reshape(-1, 3)).reshape(found.shape)
    assert np.average(np.abs(found - wanted).mean(axis=(1, 2)), weights=np.hypot(*up[:, 0, :2].T)) < 1 / 255


def test_an_image_s_gradient_is_the_closed_form_up_to_the_poles():
    up, axis = middles(128), np.array([0.6, 0.48, 0.64])
    assert np.abs(gradient_image(np.float32(up @ axis)) - (axis - up * (up @ axis)[..., None])).max() < 0.002
