"""Combined fields are held against closed forms."""

from dataclasses import replace

import numpy as np
import pytest
from checks import unit

from spheres_addon import Goldberg, Icosphere, tile_at
from spheres_addon.building.inputs import Inputs
from spheres_addon.building.relief import relief_from_seed
from spheres_addon.data.binning import data_from
from spheres_addon.data.faces import face_finder
from spheres_addon.fields.clouds import Clouds
from spheres_addon.fields.combined import Constant, Masked, Raster, Scaled, Sum
from spheres_addon.fields.field import HEIGHT, Bounds, Field, sample
from spheres_addon.fields.height_map import HeightGrid, HeightMap
from spheres_addon.fields.images import ImageField
from spheres_addon.fields.terrain import Terrain
from spheres_addon.looks.catalogue import look_of
from spheres_addon.outputs.maps import paint_maps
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
    scaled = Scaled(Sum((Axes(height=0, tint=1), Constant({"height": 1}))), {"height": -2})
    assert_gives(scaled, height=-2 * (X + 1), tint=Y)
    assert scaled.bounds == {"height": (-4, 0), "tint": (-1, 1)}


def test_a_mask_blends_two_fields():
    weight = np.clip(3 * Z, 0, 1)
    masked = Masked(
        Axes(height=0, tint=1), Scaled(Axes(north=2), {"north": 3}), "north", Constant({"height": 5})
    )
    assert_gives(masked, height=X * weight + 5 * (1 - weight), tint=Y * weight)


def test_a_mask_leaves_a_field_as_it_is_to_the_bit_where_it_is_full():
    masked = Masked(TERRAIN, Constant({"all": 1}), "all", Axes(height=0))
    np.testing.assert_array_equal(masked.pixel_sampler(STEPS)(UP), TERRAIN.pixel_sampler(STEPS)(UP))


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
    data = data_from(face_finder(sphere), tmp_path / "a.npy")
    tiles = tile_at(sphere, np.degrees(np.arcsin(Z)), np.degrees(np.arctan2(Y, X)))
    assert_gives(Scaled(data, {"value": 2}), value=2 * values[tiles], fraction=values[tiles] / 91)


PIXELS = np.random.default_rng(2).integers(40, 200, (8, 16, 3), np.uint8)
FIELDS = [
    TERRAIN,
    Clouds(1),
    HeightMap(HeightGrid([[3.0, np.nan], [5, 9]], "heights"), 0, -2),
    ImageField([PIXELS], projection_named("EQUIRECT"), is_srgb=True),
    ImageField([PIXELS[:, :8]], projection_named("FISHEYE")),
    Raster(Sum((TERRAIN, Scaled(Clouds(1), {"density": -3}))), 32),
    Masked(Constant({"height": 4}), Clouds(1), "density", TERRAIN),
]


@pytest.mark.parametrize("field", FIELDS, ids=lambda field: type(field).__name__)
def test_no_value_lies_outside_its_bounds(field):
    values = field.sampler(STEPS)(UP)
    assert tuple(values) == field.channels
    for name, (low, high) in field.bounds.items():
        assert low - 1e-6 <= values[name].min() <= values[name].max() <= high + 1e-6, name


def test_a_sum_with_zero_bakes_the_same_pixels():
    sphere = Icosphere(terrain="CONTINENTS", palette="LAVA", bake=96)
    relief = relief_from_seed(sphere, sphere.steps())
    wrapped = replace(relief, field=Sum((relief.field, Constant({HEIGHT: 0}))))
    plain, summed = (paint_maps(look_of(sphere), sphere, Inputs(each), {}) for each in (relief, wrapped))
    assert set(summed) == set(look_of(sphere).maps)
    for name, pixels in plain.items():
        np.testing.assert_array_equal(summed[name], pixels, err_msg=name)
