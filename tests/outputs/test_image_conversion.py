from itertools import product

import numpy as np
import pytest
from checks import unit
from pictures import PROJECTIONS, directions_in, tilted_in
from rendering import map_directions

from spheres_addon import SphereError, convert
from spheres_addon.fields.images import ImageField
from spheres_addon.projection.image_layouts import projection_named


@pytest.mark.parametrize("source", PROJECTIONS)
@pytest.mark.parametrize("target", PROJECTIONS)
def test_a_smooth_image_lands_in_its_place_at_odd_and_even_sizes(source, target):
    """An odd size has pixels right on the axes, where a coordinate is 0.0 or −0.0."""
    for source_is_odd, target_is_odd in product((0, 1), repeat=2):
        expected = directions_in(target, 40 + target_is_odd, side=64 + target_is_odd) / 2 + 0.5
        pixels = directions_in(source, 96 + source_is_odd, side=320 + source_is_odd) / 2 + 0.5
        result = convert(pixels.astype(np.float32), source, target, expected.shape[-2], fisheye_angle=360)
        assert result.dtype == np.float32
        assert result.shape == expected.shape
        # A whole fisheye spreads the south pole round its rim, which no average keeps.
        seen = expected[..., 2] > (0.04 if source == "FISHEYE" else -1)
        # An octahedral map is creased along its border, where an odd target has pixels.
        assert np.abs(result - expected)[seen].max() < (0.013 if source == "OCTAHEDRAL" else 0.008)


@pytest.mark.parametrize("name", PROJECTIONS)
def test_the_sign_of_a_zero_does_not_move_a_place(name):
    field = ImageField(
        projection_named(name, angle=360).sheets(strip_of(name)), projection_named(name, angle=360)
    )
    corners = [each for each in product((-1.0, -0.0, 0.0, 1.0), repeat=3) if any(each[:2]) or each[2] > 0]
    directions = unit(np.array(corners))
    assert np.abs(field.pixel_sampler((0, 0))(directions) - directions).max() < 0.02


def strip_of(name):
    return directions_in("CUBE_STRIP" if name == "CUBE_FACES" else name)[::-1]


@pytest.mark.parametrize("target", PROJECTIONS)
@pytest.mark.parametrize("scale", [0.25, 3])
@pytest.mark.parametrize("dtype", ["uint8", "uint16"])
def test_a_clear_pixel_lends_no_colour_to_an_edge(target, scale, dtype):
    top = np.iinfo(dtype).max
    disc = np.where(map_directions(64)[..., :1] > 0.6, (top, top, 0, top), (0, 0, top, 0)).astype(dtype)
    width = directions_in(target, int(32 * scale)).shape[-2]
    result = convert(disc, "EQUIRECT", target, width, fisheye_angle=360) / top
    edge = result[(result[..., 3] > 0.02) & (result[..., 3] < 0.98)]
    assert len(edge)
    assert np.abs(edge[:, :3] - (1, 1, 0)).max() < 0.01


def test_clear_ground_keeps_its_colour_and_data_is_not_weighted():
    stripes = np.where(np.indices((64, 128, 1))[1] % 2, (200, 0, 0, 0), (0, 0, 0, 255)).astype(np.uint8)
    assert convert(stripes, "EQUIRECT", "EQUIRECT", 16, content="DATA")[4, 4, 0] == 100
    clear = np.full((8, 16, 4), (200, 100, 50, 0), np.uint8)
    assert (convert(clear, "EQUIRECT", "OCTAHEDRAL") == (200, 100, 50, 0)).all()


@pytest.mark.parametrize("other", PROJECTIONS)
def test_there_and_back_is_within_half_a_percent(other):
    pixels = (map_directions(256, 30) / 2 + 0.5) * 40
    there = convert(pixels, "equirect", other, map_center=30, fisheye_angle=360, width=1200)
    assert np.abs(convert(there, other, "equirect", 512, 30, fisheye_angle=360) - pixels).max() < 0.005 * 40


def test_it_agrees_with_py360convert():
    peer = pytest.importorskip("py360convert")
    pixels = np.sin(5 * map_directions(256) + [0, 1, 2]).astype(np.float32)
    faces = peer.e2c(pixels, face_w=128, cube_format="dict")
    px, nx, py, ny, pz, nz = convert(pixels, "EQUIRECT", "CUBE_FACES")
    ours = {"F": px, "B": nx, "R": nz, "L": pz, "U": np.rot90(py, -1), "D": np.rot90(ny)}
    assert (
        max(np.abs(faces[name] - face).max() for name, face in ours.items()) < 0.04
    )  # its edges are pixels' middles


@pytest.mark.parametrize(
    ("dtype", "top", "mean"), [("uint8", 255, 188), ("uint16", 65534, 32767), ("float16", 8, 4)]
)
def test_shrinking_averages_and_8_bit_colour_as_light(dtype, top, mean):
    chequer = (np.indices((256, 512, 3))[:2].sum(axis=0) % 2 * top).astype(dtype)
    small = convert(chequer, "EQUIRECT", "CUBE_STRIP", 96)
    assert small.dtype == dtype
    assert np.abs(small.astype(float) - mean).max() <= top / 250
    assert abs(int(convert(chequer[..., 0], "EQUIRECT", "OCTAHEDRAL", 8)[3, 3]) - top / 2) <= 1


def test_what_a_fisheye_lacks_is_zero():
    whole = convert(np.ones((64, 64, 4)), "FISHEYE", "EQUIRECT", 128)
    assert np.allclose(whole[:32], 1)
    assert not whole[32:].any()


@pytest.mark.parametrize("target", ["CUBE_CROSS", "CUBE_TALL_CROSS", "MERCATOR"])
def test_a_normal_map_is_turned(target):
    lean, expected = (0.3, -0.2, 0.1), tilted_in(target, (0.3, -0.2, 0.1))
    result = convert(tilted_in("EQUIRECT", lean), "EQUIRECT", target, expected.shape[1], content="normals")
    assert np.abs(result - expected)[directions_in(target).sum(axis=2) > -3].max() < 0.01


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((np.ones((4, 4)), "EQUIRECT", "FISHEYE"), "4 × 4.*2:1"),
        ((np.ones((5, 4, 4)), "CUBE_FACES", "FISHEYE"), "six faces"),
        ((np.ones((4, 8)), "EQUIRECT", "globe"), "target"),
        ((np.ones((4, 8)), "EQUIRECT", "CUBE_CROSS", 30), "multiple of 4"),
        ((np.ones((4, 8)), "EQUIRECT", "FISHEYE", 0), "width"),
        ((np.ones((4, 8)), "EQUIRECT", "FISHEYE", 10**6), "limit"),
        (([["a"]], "FISHEYE", "FISHEYE"), "numbers"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(SphereError, match=cause):
        convert(*arguments)
