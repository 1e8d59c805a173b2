import struct
import zlib
from pathlib import Path

import bpy
import numpy as np
import pytest
from checks import unit
from commands import glb_json, spheres, welded
from in_blender import add, arrays, census
from pictures import PROJECTIONS, directions_in, saved_in, tilted_in
from PIL import Image, ImageOps
from rendering import cube_directions, direction_image, from_centre, from_outside, map_directions, save, show

from spheres_addon.blender.images.reading import pixels_of
from spheres_addon.cli.main import main
from spheres_addon.files import image_files
from spheres_addon.files.image_files import reads_crops
from spheres_addon.files.image_reading import read_image

pytestmark = pytest.mark.usefixtures("scene")
CORNER = (-1, -1, 1.1)  # in view: three of a cube's edges, the seam and the pole
XMP = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    '<rdf:Description xmlns:GPano="http://ns.google.com/photos/1.0/panorama/" '
    'GPano:CroppedAreaImageWidthPixels="64" GPano:CroppedAreaImageHeightPixels="32" '
    'GPano:FullPanoWidthPixels="256" GPano:FullPanoHeightPixels="128" '
    'GPano:CroppedAreaLeftPixels="96" GPano:CroppedAreaTopPixels="32"/></rdf:RDF></x:xmpmeta>'
)


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def error(folder, socket="Base Color", lean=0, above=CORNER):
    show(bpy.data.materials[0], socket)
    colors, points = from_outside(folder, above, raw=socket == "Normal")
    # On an octahedral map's folds, a tangent is either side's.
    return np.percentile(np.abs(colors * 2 - 1 - unit(points + lean)), 99 if socket == "Normal" else 100)


def reimport(path):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(path))


@pytest.mark.parametrize("projection", PROJECTIONS)
def test_each_projection_lands_as_colour_normals_and_relief(projection, tmp_path):
    path, lean = saved_in(projection, tmp_path), (0.3, -0.2, 0.1)
    normals = saved_in(projection, tmp_path, tilted_in(projection, lean), "normals")
    common = {"image_layout": projection, "fisheye_angle": 360}
    add("icosphere", resolution=24, uv_layout="NONE", texture=path, normal_map=normals, **common)
    assert error(tmp_path) < (0.09 if projection == "MERCATOR" else 0.03)  # which has no pole
    assert error(tmp_path, "Normal", lean) < 0.04
    points = arrays(add("icosphere", resolution=16, height_map=path, relief=1, **common).data).positions
    heights = np.linalg.norm(points, axis=1) - 1
    assert np.abs(heights - unit(points)[:, 0] / 2 - 0.5)[unit(points)[:, 2] > -0.9].max() < 0.01


@pytest.mark.parametrize(
    ("projection", "shape"),
    [
        ("EQUIRECT", "cube_sphere --resolution 24 --uv-layout cube-strip"),
        ("CUBE_FACES", "planet --resolution 12 --uv-layout cube-atlas"),
        ("FISHEYE", "goldberg --resolution 16"),
        ("CUBE_TALL_CROSS", "octasphere --resolution 32 --uv-layout octahedral"),
        ("OCTAHEDRAL", "cube_sphere --resolution 24 --uv-layout cube-cross"),
        ("EQUIRECT", "icosphere --resolution 24 --uv-layout none"),
    ],
)
def test_an_export_shows_the_same(projection, shape, tmp_path):
    path, lean = saved_in(projection, tmp_path), (0.3, -0.2, 0.1)
    normals = saved_in(projection, tmp_path, tilted_in(projection, lean), "normals")
    line = f"{shape} --image-layout {projection} --fisheye-angle 360 --texture {path} --normal-map {normals}"
    assert spheres(line, "a.glb") == 0
    reimport("a.glb")
    assert error(tmp_path) < 0.04
    assert error(tmp_path, "Normal", lean) < 0.07


@pytest.mark.parametrize("layout", ["CUBE_STRIP", "CUBE_CROSS"])
def test_cube_uvs_show_no_line(layout, tmp_path):
    path = save("cube.png", directions_in(layout, 16) / 2 + 0.5)
    assert spheres(f"cube_sphere --resolution 32 --uv-layout {layout} --texture {path}", "a.glb") == 0
    reimport("a.glb")
    assert error(tmp_path) < 0.07
    bpy.ops.wm.read_homefile(use_empty=True)
    add("cube_sphere", resolution=32, uv_layout=layout, texture=path)
    assert error(tmp_path) < 0.07


@pytest.mark.every_version
@pytest.mark.parametrize("orientation", range(2, 9))
def test_exif_orientation_is_honoured(orientation, tmp_path):
    tags, undo = Image.Exif(), {2: 0, 3: 3, 4: 1, 5: 5, 6: 2, 7: 6, 8: 4}[orientation]
    tags[274] = orientation
    upright = Image.open(direction_image("upright.png", map_directions()))
    upright.transpose(Image.Transpose(undo)).save("turned.jpg", exif=tags, quality=98, subsampling=0)
    assert np.abs(np.array(ImageOps.exif_transpose(Image.open("turned.jpg")), int) - upright).max() < 9
    add("cube_sphere", resolution=32, texture="turned.jpg")
    assert error(tmp_path) < 0.05
    assert spheres("uv_sphere --texture turned.jpg", "a.gltf") == 0
    written = Image.open(glb_json(tmp_path / "a.gltf")["images"][0]["uri"])
    assert np.abs(np.array(written, int) - upright).max() < 9


@pytest.mark.every_version
@pytest.mark.skipif(not reads_crops(), reason="this Blender reads no GPano")
def test_a_crop_is_the_range_unless_the_user_gave_one():
    Image.new("RGB", (64, 32)).save("crop.jpg", xmp=XMP.encode())
    Image.new("RGB", (64, 32)).save("whole.jpg")
    settings = add("panorama", texture="crop.jpg").spheres.panorama
    assert (settings.lon_min, settings.lon_max, settings.lat_min, settings.lat_max) == (-45, 45, 0, 45)
    settings.texture = "whole.jpg"
    assert (settings.lon_min, settings.lat_max) == (-180, 90)
    assert add("panorama", texture="crop.jpg", lon_max=180).spheres.panorama.lat_max == 90


@pytest.mark.every_version
def test_cmyk_and_16_bits_become_plain_colours(tmp_path):
    Image.new("RGB", (16, 8), (200, 100, 50)).convert("CMYK").save("cmyk.jpg", quality=100)
    image_files.write(
        tmp_path / "deep.tif", np.full((8, 16, 4), [200 * 257, 100 * 257, 50 * 257, 40000], np.uint16)
    )
    for name in "cmyk.jpg", "deep.tif":
        assert spheres(f"uv_sphere --texture {name}", "a.gltf") == 0
        written = Image.open(glb_json(tmp_path / "a.gltf")["images"][0]["uri"])
        assert written.mode == "RGB"
        assert np.abs(np.array(written)[4, 4] - (200.0, 100, 50)).max() < 3


@pytest.mark.every_version
@pytest.mark.parametrize("alpha", [False, True])
@pytest.mark.parametrize("layout", ["UV", "EQUIRECT"])
def test_alpha_is_opacity_or_nothing(alpha, layout, tmp_path):
    Image.new("RGBA", (16, 8), (255, 255, 255, 0)).save("clear.png")
    add("panorama", texture="clear.png", alpha=alpha, image_layout=layout)
    assert from_centre(tmp_path, (1, 0, 0))[..., :3].mean() == pytest.approx(1 - alpha, abs=0.01)
    assert spheres("icosphere --texture clear.png" + " --alpha" * alpha, "a.glb") == 0
    assert glb_json(tmp_path / "a.glb")["materials"][0].get("alphaMode") == ("BLEND" if alpha else None)


@pytest.mark.every_version
def test_udim_tiles_are_one_picture(tmp_path):
    for number, half in enumerate(np.split(map_directions(), 2, axis=1), 1001):
        direction_image(f"map.{number}.png", half)
    add("cube_sphere", resolution=32, texture="map.<UDIM>.png", height_map="map.<UDIM>.png", relief=1e-3)
    assert bpy.data.images[0].source == "TILED"
    assert error(tmp_path) < 0.04


@pytest.mark.every_version
@pytest.mark.parametrize("stereo", ["TOP_BOTTOM", "SIDE_BY_SIDE"])
@pytest.mark.parametrize("pivot", ["LEFT", "RIGHT", "CENTER"])
def test_each_eye_gets_its_half(stereo, pivot, scene, tmp_path):
    halves = [np.full((8, 16, 3), color) for color in ((1, 0, 0), (0, 0, 1))]
    add("panorama", texture=save("both.png", np.concatenate(halves, int(stereo[0] == "S"))), stereo=stereo)
    assert np.allclose(from_centre(tmp_path, (-1, 0.2, 0.4))[..., :3], (1, 0, 0))
    scene.render.use_multiview, scene.camera.data.stereo.pivot = True, pivot
    scene.camera.location = 1, 2, 0.5
    bpy.ops.render.render(write_still=True)
    for eye, color in ("L", (255, 0, 0)), ("R", (0, 0, 255)):
        assert (np.array(Image.open(f"render_{eye}.png"))[..., :3] == color).all()


@pytest.mark.every_version
def test_one_picture_as_relief_and_bump_counts_once(tmp_path):
    path = save("heights.png", 0.5 + 0.5 * map_directions()[..., 2])
    add(
        "cube_sphere",
        resolution=32,
        height_map=path,
        bump_map=path,
        height_zero=0.5,
        relief=0.2,
        bump_depth=0.2,
    )
    show(bpy.data.materials[0], "Normal")
    middle = from_outside(tmp_path, (1, 0, 0), raw=True)[0][22:26, 22:26, 2].mean() * 2 - 1
    assert middle == pytest.approx(-0.1, abs=0.025)


def test_doubtful_pictures_are_warned_of(capsys):
    save("blue.png", np.linspace(0, 1, 8)[:, None, None] * np.ones((16, 1)) * [0, 1, 1])
    assert (
        spheres("cube_sphere --uv-layout cube-cross --texture blue.png --height-map blue.png", "a.glb") == 0
    )
    warnings = capsys.readouterr().err
    assert "image_layout" in warnings
    assert "height_channel" in warnings
    assert spheres("icosphere --height-map blue.png --height-channel brightness", "a.stl") == 0
    assert np.ptp(np.linalg.norm(welded("a.stl").vertices, axis=1)) > 0.03
    assert not capsys.readouterr().err


@pytest.mark.every_version
@pytest.mark.parametrize("setting", ["texture", "height_map"])
def test_bad_pictures_are_refused_by_cause(setting, tmp_path):
    noise = np.random.default_rng(1).random((64, 128, 3))
    cases = [
        (save("wide.png", noise), "FISHEYE", "1:1"),
        (save("a_px.png", noise[:, :64]), "CUBE_FACES", "a_nx"),
    ]
    for name in "cut.png", "cut.jpg", "cut.tif":
        data = Path(save(name, noise)).read_bytes()
        Path(name).write_bytes(data[: len(data) // 2])
        cases.append((name, "UV", "cut short"))
    before = census()
    for name, layout, cause in cases:
        with pytest.raises(RuntimeError, match=cause):
            add("icosphere", image_layout=layout, **{setting: name})
    assert census() == before


@pytest.mark.every_version
def test_too_many_pixels_are_refused_from_the_header():
    data = bytearray(Path(save("huge.png", np.zeros((8, 8)))).read_bytes())
    data[16:24] = struct.pack(">II", 60_000, 30_000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    Path("huge.png").write_bytes(data)
    with pytest.raises(RuntimeError, match="limit"):
        add("icosphere", texture="huge.png")


@pytest.mark.every_version
def test_the_command_keeps_floats_and_16_bits(tmp_path, capsys):
    image_files.write(tmp_path / "sky.exr", ((map_directions(64)[::-1] + 1) * 20).astype(np.float32))
    assert main(["convert", "sky.exr", "f_{face}.exr", "--from", "equirect", "--to", "cube-faces"]) == 0
    face = read_image("face", tmp_path / "f_px.exr").pixels[::-1]
    assert np.abs(face - (cube_directions(32)[:, :32] + 1) * 20).max() < 0.1
    Image.fromarray(np.full((32, 32), 12345, np.uint16)).save("dome.png")
    assert main(["convert", "dome.png", "map.png", "--from", "fisheye", "--to", "equirect"]) == 0
    pixels = read_image("map", tmp_path / "map.png").pixels
    assert (pixels[-1, 0, 0], pixels[-1, 0, -1], pixels[0, 0, -1]) == (12345, 65535, 0)
    for output, cause in ("sky.exr", "both"), ("a.gif", "must end"), ("{face}.png", "CUBE_FACES"):
        assert main(["convert", "sky.exr", output, "--to", "fisheye"]) == 2
        assert cause in capsys.readouterr().err


@pytest.mark.every_version
def test_the_operator_converts_a_picture_in_the_file():
    bpy.data.images.load(str(Path(direction_image("map.png", map_directions())).resolve()))
    bpy.ops.spheres.convert_image(image="map.png", target="CUBE_STRIP")
    made = bpy.data.images["map cube_strip"]
    assert made.packed_file
    assert np.abs(pixels_of(made)[::-1] / 127.5 - 1 - cube_directions()).max() < 0.02


@pytest.mark.parametrize("projection", ["CUBE_CROSS", "FISHEYE"])
def test_a_panorama_is_the_same_from_any_projection(projection, tmp_path):
    views = []
    for layout in "EQUIRECT", projection:
        bpy.ops.wm.read_homefile(use_empty=True)
        path = saved_in(layout, tmp_path, name=layout)
        add("panorama", texture=path, image_layout=layout.replace("EQUIRECT", "UV"), fisheye_angle=360)
        views.append(from_centre(tmp_path, (-1, 0.6, 0.9)))
    assert np.abs(views[0] - views[1]).max() < 0.02
