"""EEVEE reads smaller copies of an image where its UVs change fast, which Cycles never does.

Without a GPU the first frame takes a minute, so these tests are marked as slow.

`per_pixel` cannot be tested here. Debian 12's software renderer speckles any Image Texture whose place comes
through a Normalize node, even in a material that is made by hand.
"""

import bpy
import numpy as np
import pytest
from checks import lat_lon
from in_blender import add
from rendering import from_outside, map_directions, save, show

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("scene")]
EEVEE = "BLENDER_EEVEE" if bpy.app.version >= (5, 0) else "BLENDER_EEVEE_NEXT"


def white_cap(folder, pole, latitude):
    """Return a map that is white from this latitude to one pole, and else black. Any blur darkens the cap."""
    return save(folder / "cap.png", pole * map_directions(256)[..., [2, 2, 2]] > np.sin(np.radians(latitude)))


@pytest.mark.parametrize("pole", [1, -1])
def test_a_pole_shows_no_dot(pole, tmp_path):
    obj = add("uv_sphere", segments=64, rings=32, texture=white_cap(tmp_path, pole, 80))
    show(obj.active_material, "Base Color")
    colors, points = from_outside(tmp_path, (0, 0, pole), engine=EEVEE)
    latitudes = np.abs(lat_lon(points)[0])
    assert colors[latitudes > 84].min() > 0.97
    assert colors[latitudes < 65].max() < 0.03


def test_a_map_that_is_read_by_direction_shows_no_line_at_its_seam(tmp_path):
    obj = add("icosphere", resolution=16, texture=white_cap(tmp_path, 1, 45), image_layout="EQUIRECT")
    show(obj.active_material, "Base Color")
    colors, points = from_outside(tmp_path, (-1, 0.03, 0.8), engine=EEVEE)
    assert colors[points[..., 2] < 0.65].max() < 0.03
    assert colors[points[..., 2] > 0.75].min() > 0.97
