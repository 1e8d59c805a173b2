"""Data has the colours of its legend, and a figure can be read."""

import json
from pathlib import Path
from xml.etree import ElementTree

import bpy
import numpy as np
import pytest
from commands import spheres as command
from gltf_reader import Glb
from in_blender import add
from PIL import Image
from rendering import from_outside
from specimens import EEVEE

from spheres_addon import SphereError
from spheres_addon.blender.mesh.flat_shapes import font_for, triangulate
from spheres_addon.data.figure.lettering import Lettering
from spheres_addon.data.scales import ScaleOptions, breaks_in, scale_of
from spheres_addon.files.tabular.properties import Column

pytestmark = pytest.mark.usefixtures("scene")
# A value of 50 on a range to 100 has the map's middle colour, and so does the middle one of three classes.
SCALES = {
    "21918c": {},
    "6baed6": {"colormap": "BLUES"},
    "020a80": {"colors": "#000000 #0414ff"},
    "0a0301": {"colors": "#ffffff #0a0301 #ff0000", "breaks": "50 60"},
}


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ring = [[-50, -50], [50, -50], [50, 50], [-50, 50]]
    region = {
        "type": "Feature",
        "properties": {"name": "Mid", "v": 50},
        "geometry": {"type": "Polygon", "coordinates": [ring]},
    }
    Path("r.json").write_text(json.dumps(region))
    np.save("v.npy", np.full((4, 8), 50.0))


def error(colors, code):
    return np.abs(np.asarray(colors)[..., :3] - list(bytes.fromhex(code))).max()


def in_srgb(linear):
    return 255 * np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


@pytest.mark.parametrize("engine", ["CYCLES", pytest.param(EEVEE, marks=pytest.mark.slow)])
@pytest.mark.parametrize("code", SCALES)
def test_a_value_has_its_colour_in_any_light(code, engine, tmp_path):
    add("icosphere", regions="r.json", region_field="v", data_range=(0, 100), **SCALES[code])
    bpy.ops.object.light_add(type="SUN", rotation=(0, 1, 1))
    bpy.context.object.data.use_shadow = False
    assert error(255 * from_outside(tmp_path, (1, 0, 0), engine=engine)[0][10:38, 10:38], code) <= 2


@pytest.mark.every_version
def test_a_preview_a_glb_and_a_saved_file_have_it_too():
    flags = "icosphere --data v.npy --regions r.json --region-field v --data-range 0 100 --view 0 50"
    assert command(f"{flags} --preview a.png --preview-size 32 32", "a.glb") == 0
    assert error(np.asarray(Image.open("a.png"), float)[10:22, 8:24], "21918c") <= 2
    glb = Glb("a.glb")
    for name in "a", "a_Regions":
        assert "KHR_materials_unlit" in glb.material(name)["extensions"]
        assert error(in_srgb(glb.corners(name)["COLOR_0"]), "21918c") <= 1
    assert glb.nodes["a_Regions"]["extras"] == {"regions": [{"region": 0, "name": "Mid", "value": 50}]}
    assert command(flags, "a.blend") == 0
    assert bpy.context.scene.view_settings.view_transform == "Standard"
    assert not bpy.data.objects["a_Regions"].visible_shadow


def test_a_prism_darkens_only_its_sides():
    assert (
        command("icosphere --regions r.json --region-field v --data-range 0 100 --region-height 0.4", "a.glb")
        == 0
    )
    corners = Glb("a.glb").corners("a_Regions")
    is_high = np.linalg.norm(corners["POSITION"], axis=2) > 1.1
    colors = in_srgb(corners["COLOR_0"])
    assert error(colors[is_high.all(axis=1)], "21918c") <= 1
    assert colors[is_high.any(axis=1) & ~is_high.all(axis=1)][..., 1].max() < 0x91 - 10


def legend_texts(flags):
    assert command(f"icosphere {flags} --legend a.svg", "a.stl") == 0
    return [each.text for each in ElementTree.parse("a.svg").iter() if each.text]


def test_a_legend_explains_sizes_marks_clipped_ends_and_writes_percentages_and_dates():
    Path("m.csv").write_text("lat,lon,n,rate,time\n0,0,100,5%,1517443200000\n0,9,3,40%,1517961600000\n")
    flags = "--markers m.csv --marker-color-field"
    found = legend_texts(f"{flags} rate --data-range 0 20 --marker-size-field n --title Head --caption Foot")
    assert found == ["Head", "rate", "0%", "5%", "10%", "15%", "≥ 20%", "n", "5", "20", "100", "Foot"]
    assert legend_texts(f"{flags} time") == ["time", "1 Feb 2018", "4 Feb 2018", "7 Feb 2018"]


def test_quantiles_of_mostly_zeros_have_numbers_along_the_colours():
    values = np.append(np.zeros(900), np.arange(1.0, 101) * 10)
    ticks = scale_of(ScaleOptions("QUANTILE"), Column("v", values)).ticks()
    assert [place for place, _ in ticks] == pytest.approx([0, 0.25, 0.5, 0.75, 1], abs=0.03)


def test_a_value_on_a_break_is_in_the_upper_class():
    scale = scale_of(ScaleOptions(breaks=(0.1, 0.7)), Column("v", np.array([0.0, 1])))
    assert np.floor(3 * scale.fractions(np.float32([0, 0.1, 0.69, 0.7, 1]))).tolist() == [0, 1, 1, 2, 2]


@pytest.mark.parametrize(
    ("kind", "ends", "texts"),
    [
        ("LINEAR", (48.5, 84.1), "56 64 72 80"),
        ("LOG", (5e4, 1.4e9), "400,000 3M 20M 200M"),
        ("CENTERED", (-3, 5), "-3 -1 1 3"),
    ],
)
def test_classes_have_round_breaks(kind, ends, texts):
    scale = scale_of(ScaleOptions(kind, classes=5), Column("v", np.array(ends, float)))
    assert [text for _, text in scale.ticks()] == texts.split()


def test_breaks_are_read_as_people_type_them():
    assert [breaks_in(each) for each in ("1,000 5,000", "0,5; 1,5", "50,100", "[1, 2]")] == [
        (1000, 5000),
        (0.5, 1.5),
        (50, 100),
        (1, 2),
    ]
    with pytest.raises(SphereError, match="one number or two"):
        breaks_in("2,500")


def glyph_names(text):
    return [each.font.glyph_to_string(each.number) for each in font_for(None, 400).shaped(text).glyphs]


@pytest.mark.every_version
def test_scripts_are_shaped():
    # Hebrew runs from the right, round a number that runs from the left.
    assert glyph_names("א 12 ב")[::5] == glyph_names("ב") + glyph_names("א")
    assert glyph_names("א 12 ב")[2:4] == glyph_names("12")
    # Arabic letters take their joined forms, and Hindi's short i goes before its consonant.
    assert not set(glyph_names("ههه")) & set(glyph_names("ه"))
    assert glyph_names("दि")[1:] == glyph_names("द")


@pytest.mark.parametrize("has_libraries", [True, False])
def test_letters_keep_their_holes_and_lie_within_their_halos(has_libraries, monkeypatch):
    monkeypatch.setattr("spheres_addon.blender.mesh.flat_shapes.can_shape", lambda: has_libraries)
    lettering = Lettering(font_for(None, 400), triangulate, 0.005)

    def area(flat):
        (x, y), (u, v) = np.diff(flat.points[flat.triangles], axis=1).transpose(1, 2, 0)
        return np.sum(x * v - y * u) / 2

    letter, halo = lettering.letters("O"), lettering.halo("O")
    width, height = np.ptp(letter.points, axis=0)
    assert 0.2 < area(letter) / (np.pi / 4 * width * height) < 0.6
    assert area(halo) == pytest.approx(np.pi / 4 * (width + 0.26) * (height + 0.26), rel=0.12)


def test_two_globes_keep_their_legends_apart(scene):
    legends = [
        add("icosphere", data="v.npy", show_legend=True, title="A", location=(x, 0, 0)).children[0]
        for x in (-2, 2)
    ]
    bpy.ops.object.camera_add(location=(0, 0, 12), rotation=(0, 0, 0))
    scene.camera = bpy.context.object
    graph = bpy.context.evaluated_depsgraph_get()
    left, right = (
        [(obj.matrix_world @ at.co).x for at in obj.evaluated_get(graph).data.vertices] for obj in legends
    )
    assert max(left) < 0 < min(right)
