"""Combined fields are held against closed forms."""

from dataclasses import replace

import numpy as np
import pytest
from checks import unit

from spheres_addon import Goldberg, tile_at
from spheres_addon.building.inputs import Inputs
from spheres_addon.fields.combined import Constant, Raster, Scaled, Sum
from spheres_addon.fields.field import Bounds, Field, sample
from spheres_addon.fields.ground.height_map import HeightGrid, HeightMap
from spheres_addon.fields.ground.terrain import Terrain
from spheres_addon.fields.images import ImageField
from spheres_addon.layers.site import Files
from spheres_addon.projection.image_layouts import projection_named

pytestmark = pytest.mark.every_version  # NumPy 1 and 2 widen numbers by different rules

STEPS = 0.01, 0.01
UP = unit(np.random.default_rng(1).normal(size=(2000, 3)))
X, Y, Z = UP.T
TERRAIN = Terrain("CONTINENTS", 3, 1, 5, 0.5, 0.6)


class Axes(Field):
    """Each channel is one coordinate of the direction. It counts the directions that it is asked for."""

    finest = 0.5

    def __init__(self, **axes):
        self.axes, self.asked = axes, 0

    @property
    def bounds(self):
        return dict.fromkeys(self.axes, Bounds(-1, 1))

    def sampler(self, steps):
        def values(up):
            self.asked += len(up)
            return {name: up[:, axis] for name, axis in self.axes.items()}

        return values


def assert_gives(field, **wanted):
    found = sample(field.sampler(STEPS), UP)
    assert found.keys() == wanted.keys()
    for name, values in wanted.items():
        np.testing.assert_allclose(found[name], values, atol=2e-4, err_msg=name)


def test_a_sum_adds_channels_of_one_name_and_keeps_the_others():
    total = Sum((Axes(height=0, tint=1), Axes(height=2), Constant({"rain": 3})))
    assert_gives(total, height=X + Z, tint=Y, rain=np.full_like(X, 3))
    assert total.bounds == {"height": (-2, 2), "tint": (-1, 1), "rain": (3, 3)}


def test_a_negative_scale_turns_the_bounds_round():
    scaled = Scaled(Sum((Axes(height=0, tint=1), Constant({"height": 1}))), "height", -2)
    assert_gives(scaled, height=-2 * (X + 1), tint=Y)
    assert scaled.bounds == {"height": (-4, 0), "tint": (-1, 1)}


def test_a_raster_keeps_its_source_s_channels():
    assert_gives(Raster(Axes(height=0, tint=2), 256), height=X, tint=Z)


def test_a_raster_asks_its_source_once():
    raster = Raster(source := Axes(height=0), 16)
    for _ in range(3):
        raster.sampler(STEPS)(UP)
    assert source.asked == 16 * 32


def test_data_is_a_field(tmp_path):
    sphere, values = Goldberg(resolution=3), np.arange(92.0)
    np.save(tmp_path / "a.npy", values)
    data = Inputs(replace(sphere, data=tmp_path / "a.npy"), Files()).data
    tiles = tile_at(sphere, np.degrees(np.arcsin(Z)), np.degrees(np.arctan2(Y, X)))
    assert_gives(Scaled(data, "value", 2), value=2 * values[tiles], fraction=values[tiles] / 91)


PIXELS = np.random.default_rng(2).integers(40, 200, (8, 16, 3), np.uint8)
FIELDS = [
    TERRAIN,
    HeightMap(HeightGrid([[3.0, np.nan], [5, 9]], "heights"), 0, -2),
    ImageField([PIXELS], projection_named("EQUIRECT"), is_srgb=True),
    ImageField([PIXELS[:, :8]], projection_named("FISHEYE")),
    Raster(Sum((TERRAIN, Scaled(TERRAIN, "height", -3))), 32),
]


@pytest.mark.parametrize("field", FIELDS, ids=lambda field: type(field).__name__)
def test_no_value_lies_outside_its_bounds(field):
    values = field.sampler(STEPS)(UP)
    assert tuple(values) == field.channels
    for name, (low, high) in field.bounds.items():
        assert low - 1e-6 <= values[name].min() <= values[name].max() <= high + 1e-6, name
