import numpy as np
import pytest
from pictures import PROJECTIONS, directions_in, tilted_in
from rendering import map_directions

from spheres_addon import SphereError, convert


@pytest.mark.parametrize("source", PROJECTIONS)
@pytest.mark.parametrize("target", PROJECTIONS)
def test_a_smooth_picture_lands_in_its_place_seams_and_poles_included(source, target):
    expected = directions_in(target, 24) / 2 + 0.5
    pixels = (directions_in(source, 96) / 2 + 0.5).astype(np.float32)
    result = convert(pixels, source, target, expected.shape[-2], fisheye_angle=360)
    assert result.dtype == np.float32
    assert result.shape == expected.shape
    # A whole fisheye spreads the south pole round its rim, which no average keeps.
    seen = expected[..., 2] > (0.04 if source == "FISHEYE" else -1)
    assert np.abs(result - expected)[seen].max() < 0.006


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
