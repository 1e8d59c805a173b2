import json
from pathlib import Path
from xml.etree import ElementTree

import bpy
import numpy as np
import pytest
from commands import spheres
from gltf_reader import Glb
from in_blender import add, column
from rendering import from_outside

from spheres_addon.blender.state.edits import edits_of

pytestmark = pytest.mark.usefixtures("scene")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text("lat,lon,<b>&v\n0,0,10\n0,180,30\n")


@pytest.mark.every_version
@pytest.mark.parametrize("output", ["a.blend", "a.glb", "a.obj"])
def test_values_show_as_colours_and_none_as_grey(output, tmp_path):
    assert spheres("healpix --nside 1 --data a.csv --data-range 0 10", output) == 0
    if output != "a.blend":
        bpy.ops.wm.read_homefile(use_empty=True)
        (bpy.ops.import_scene.gltf if output == "a.glb" else bpy.ops.wm.obj_import)(filepath=output)
    for above, color in ((1, 0, 0), (0xFD, 0xE7, 0x25)), ((0, 1, 0), (0xC4,) * 3):
        assert np.abs(from_outside(tmp_path, above)[0][24, 24] * 255 - color).max() < 3


@pytest.mark.every_version
def test_the_legend_and_the_tile_data_hold_the_values():
    assert spheres("goldberg --data a.csv --legend a.svg --tiles a.json --markers a.csv", "a.glb") == 0
    texts = [each.text for each in ElementTree.parse("a.svg").iter() if each.text]
    assert texts == ["<b>&v", "10", "15", "20", "25", "30", "none"]
    assert {each["value"] for each in json.loads(Path("a.json").read_text())["tiles"]} == {10, 30, None}
    assert set(Glb("a.glb").corners("a_Markers")["_<B>&V"].ravel()) == {10, 30}


def test_parts_follow_their_files_and_are_no_edits():
    root = add("icosphere", data="a.csv", markers="a.csv", graticule=45)
    assert sorted(each.name for each in root.children) == [
        "Icosphere_Graticule",
        "Icosphere_Markers",
    ]
    assert not edits_of(root)
    Path("a.csv").write_text("lat,lon,w\n1,2,3\n")
    bpy.ops.spheres.reload()
    markers = bpy.data.objects["Icosphere_Markers"].data
    assert column(markers.attributes["w"].data, "value").tolist() == [3] * 12
    assert np.nansum(column(root.data.attributes["value"].data, "value")) == 3
    Path("a.csv").write_text("lat,lon,w\n100,2,3\n")
    with pytest.raises(RuntimeError, match="swapped"):
        bpy.ops.spheres.reload()
    assert len(markers.vertices) == 12


@pytest.mark.every_version
def test_a_georeferenced_height_map_is_warned_of(capsys):
    rasterio = pytest.importorskip("rasterio")
    with rasterio.open(
        "a.tif", "w", "GTiff", 8, 4, 1, "EPSG:4326", rasterio.Affine(45, 0, 0, 0, -45, 90), "float32"
    ) as file:
        file.write(np.ones((1, 4, 8), np.float32))
    assert spheres("icosphere --height-map a.tif", "a.stl") == 0
    assert "give it as elevation" in capsys.readouterr().err
