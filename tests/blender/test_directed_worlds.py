"""Masks, painted images, attributes, the tile file and exported maps."""

import json
from pathlib import Path

import bpy
import numpy as np
import pytest
from checks import lat_lon, unit
from commands import spheres as command
from in_blender import add, arrays
from PIL import Image
from rendering import from_outside, show
from scenes import orphans, settings_of

import spheres_addon as spheres
from spheres_addon import BIOMES, Icosphere, SphereError, radius_at, world_at
from spheres_addon.blender.mesh import attributes
from spheres_addon.blender.ui.tools.world_tools import add_stamp
from spheres_addon.cli.main import main
from spheres_addon.files.image_reading import read_image

pytestmark = pytest.mark.usefixtures("scene")
PLACES = lat_lon(unit(np.random.default_rng(3).normal(size=(20_000, 3))))
TERRA = "--preset terra --resolution 8"


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def mask_pixels(rows=90):
    """Return a mask that is white in the north-east, black in the north-west, and grey in the south."""
    pixels = np.full((rows, 2 * rows), 128, np.uint8)
    pixels[: rows // 2, :rows], pixels[: rows // 2, rows:] = 0, 255
    return pixels


def paint(image, pixels):
    rgba = np.ones((*pixels.shape, 4), np.float32)
    rgba[..., :3] = pixels[::-1, :, None] / 255
    image.pixels.foreach_set(rgba.ravel())


def assert_masked(radii, places, seeded):
    latitudes, longitudes = places
    is_clear = (latitudes > 6) & (latitudes < 60) & (abs(abs(longitudes) - 90) < 80)
    assert ((radii > 1.000001) == (longitudes > 0))[is_clear].all()
    assert radii[latitudes < -9] == pytest.approx(seeded[latitudes < -9], abs=1e-5)


@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA", "P"])
def test_a_mask_makes_land_and_sea_and_leaves_grey_to_the_seed(mode):
    Image.fromarray(mask_pixels()).convert(mode).save("mask.png")
    radii = radius_at(Icosphere(terrain="PLATES", land_mask="mask.png"), *PLACES)
    assert_masked(radii, PLACES, radius_at(Icosphere(terrain="PLATES"), *PLACES))
    along_edge = radius_at(Icosphere(land_mask="mask.png"), np.linspace(5, 60, 400), 0) > 1
    assert np.count_nonzero(np.diff(along_edge)) > 3


def test_a_mask_of_the_wrong_shape_is_refused():
    Image.new("L", (64, 64)).save("square.png")
    with pytest.raises(SphereError, match=r"land_mask .* is 64 × 64"):
        spheres.build(Icosphere(land_mask="square.png"))


@pytest.mark.every_version
def test_paint_is_read_unsaved_and_outlasts_the_file(tmp_path):
    root = add("icosphere", terrain="CONTINENTS", resolution=16, rivers=0.5)
    before, river_map = arrays(root.data).positions, bpy.data.images["River Map"].pixels[:]
    bpy.ops.spheres.paint_land()
    image = bpy.context.scene.tool_settings.image_paint.canvas
    assert (root.mode, settings_of(root).land_mask) == ("TEXTURE_PAINT", image.name)
    assert arrays(root.data).positions == pytest.approx(before, abs=1e-6)
    paint(image, mask_pixels(1024))
    bpy.ops.spheres.reload()
    painted = arrays(root.data).positions
    is_land = np.linalg.norm(painted, axis=1) > 1.000001
    latitudes, longitudes = lat_lon(painted)
    assert (is_land == (longitudes > 0))[(abs(latitudes - 33) < 27) & (abs(abs(longitudes) - 90) < 80)].all()
    assert next(each for each in bpy.data.images if "River" in each.name).pixels[:] != river_map
    assert image.is_dirty
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.wm.save_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.spheres.rebuild()
    assert (arrays(bpy.context.object.data).positions == painted).all()
    settings_of(bpy.context.object).land_mask = ""
    assert any(each.name.endswith("Land") for each in bpy.data.images)


@pytest.mark.parametrize("from_file", [False, True])
def test_paint_outlasts_a_new_name_and_an_append(from_file, tmp_path):
    Image.new("L", (180, 90), 128).save("grey.png")
    root = add("icosphere", land_mask="grey.png" if from_file else "", stamps=[])
    bpy.ops.spheres.paint_land()
    image = bpy.context.scene.tool_settings.image_paint.canvas
    paint(image, np.full(image.size[:][::-1], 255))
    bpy.ops.object.mode_set(mode="OBJECT")
    image.name, root.name = "Mine", "World"
    bpy.ops.wm.save_mainfile(filepath=str(tmp_path / "a.blend"))
    if from_file:
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    else:
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.data.images.new("Mine", 4, 2)
        bpy.ops.wm.append(directory=str(tmp_path / "a.blend" / "Object"), filename="World")
    root = bpy.data.objects["World"]
    settings_of(root).seed = 5
    assert root.spheres.error == ""
    assert np.linalg.norm(arrays(root.data).positions, axis=1).min() > 1.001


def test_rivers_follow_paint_at_any_change_and_maps_spare_the_mask():
    Image.fromarray(mask_pixels()).save("w_land.png")
    image = bpy.data.images.load(str(Path("w_land.png").resolve()))
    image.name = "Mask"
    root = add("icosphere", land_mask="Mask", rivers=1)
    before = bpy.data.images["River Map"].pixels[:]
    paint(image, mask_pixels()[::-1])
    settings_of(root).radius = 2
    assert next(each for each in bpy.data.images if "River" in each.name).pixels[:] != before
    with pytest.raises(RuntimeError, match="land_mask"):
        bpy.ops.spheres.export_maps(filepath="w_{map}.png", width=16)


def test_a_height_map_can_be_an_image_or_a_file_with_unsaved_paint():
    Image.new("L", (180, 90)).save("black.png")
    for image in (
        bpy.data.images.new("Heights", 180, 90),
        bpy.data.images.load(str(Path("black.png").resolve())),
    ):
        paint(image, mask_pixels())
        sphere = Icosphere(height_map=image.filepath or image.name, relief=1, resolution=64)
        assert radius_at(sphere, [45, 45, -45], [90, -90, 0]) == pytest.approx([2, 1, 1.5], abs=0.005)
        assert image.is_dirty


def test_stamps_come_from_clicks_flags_and_job_files():
    root = add(
        "icosphere",
        stamps=[{"name": "", "kind": "CRATER", "latitude": 0, "longitude": 0, "size": 20, "height": 1}],
    )
    add_stamp(root, 30, 90)
    wanted = Icosphere(stamps=[("CRATER", 0, 0, 20), ("CRATER", 30, 90, 20)])
    assert arrays(root.data).positions == pytest.approx(spheres.build(wanted).positions)
    assert command("icosphere --stamp crater 0 0 20 --stamp crater 30 90 20 1", "a.ply") == 0
    table = '[[sphere.stamps]]\nkind = "crater"\nsize = 20\nlatitude = {}\nlongitude = {}\n'
    Path("j.toml").write_text(
        '[[sphere]]\ntype = "icosphere"\noutput = "b.ply"\n' + table.format(0, 0) + table.format(30, 90)
    )
    assert main(["--jobs", "j.toml"]) == 0
    assert Path("a.ply").read_bytes() == Path("b.ply").read_bytes()


@pytest.mark.every_version
def test_attributes_hold_what_world_at_gives():
    root = add("world_terra", resolution=12, terrain_attributes=True)
    latitudes, longitudes = (attributes.read(root.data, name) for name in ("latitude", "longitude"))
    assert latitudes == pytest.approx(lat_lon(arrays(root.data).positions)[0], abs=1e-3)
    world = world_at(spheres.preset("terra", resolution=12), latitudes, longitudes)
    assert attributes.read(root.data, "height") == pytest.approx(world.height, abs=1e-5)
    for name in "is_land", "biome", "flow":
        assert np.isclose(attributes.read(root.data, name), getattr(world, name)).mean() > 0.99
    colors = attributes.read(root.data, root.data.color_attributes.active_color_name)
    assert (colors[:, 2] > colors[:, 0])[world.biome == BIOMES.index("SEA")].mean() > 0.99
    settings_of(root).palette = "LAVA"
    assert (
        attributes.read(root.data, "terrain_color")[:, 0].mean()
        > attributes.read(root.data, "terrain_color")[:, 2].mean()
    )
    settings_of(root).terrain_attributes = False
    assert not {"terrain_color", "biome"} & set(root.data.attributes.keys())
    assert orphans() == []


def test_the_tile_file_has_biomes_corners_and_colours():
    assert main(["goldberg", "--terrain", "plates", "--palette", "climate", "--tiles", "t.json"]) == 0
    tiles = json.loads(Path("t.json").read_text())["tiles"]
    world = world_at(
        spheres.Goldberg(terrain="PLATES"),
        *([tile[key] for tile in tiles] for key in ("latitude", "longitude")),
    )
    assert [tile["biome"] for tile in tiles] == [BIOMES[each] for each in world.biome]
    assert [tile["is_land"] for tile in tiles] == world.is_land.tolist()
    for tile in tiles:
        assert len(tile["corners"]) == len(tile["neighbours"])
        assert unit(np.mean(tile["corners"], axis=0)) == pytest.approx(
            unit(np.array(tile["position"])), abs=0.02
        )
        assert len(tile["color"]) == 3


@pytest.mark.every_version
@pytest.mark.parametrize(
    ("ending", "scale"), [("png", {"height_zero": 0.5, "height_span": 0.5}), ("exr", {})]
)
def test_an_exported_height_map_rebuilds_the_world(ending, scale):
    settings = {"terrain": "PLATES", "terrain_detail": 5, "erosion": 0.8, "stamps": [("CRATER", 0, 0, 20)]}
    flags = (
        "icosphere --terrain plates --terrain-detail 5 --erosion 0.8 --stamp crater 0 0 20 --material none"
    )
    assert main([*flags.split(), "--map-width", "1536", "--maps", f"{{map}}.{ending}"]) == 0
    assert not bpy.data.meshes
    again = Icosphere(height_map=f"height.{ending}", flat_sea=True, resolution=128, **scale)
    errors = np.abs(radius_at(again, *PLACES) - radius_at(Icosphere(**settings), *PLACES)) / again.relief
    assert np.percentile(errors, 99) < 0.01
    assert errors.mean() < 0.001


@pytest.mark.parametrize("layout", ["EQUIRECT", "CUBE_CROSS", "OCTAHEDRAL"])
def test_maps_show_the_world_in_any_projection(layout):
    assert main([*TERRA.split(), "--map-width", "240", "--map-layout", layout, "--maps", "m/{map}.png"]) == 0
    names = {each.stem for each in Path("m").iterdir()}
    assert names == {"height", "color", "normal", "roughness", "land", "rivers", "biome", "clouds"}
    land = spheres.convert(np.asarray(Image.open("m/land.png")), layout, "EQUIRECT", 60) > 127
    latitudes, longitudes = np.meshgrid(87 - 6 * np.arange(30), 6 * np.arange(60) - 177, indexing="ij")
    assert np.mean(land == world_at(spheres.preset("terra"), latitudes, longitudes).is_land) > 0.92
    assert Image.open("m/height.png").mode.startswith("I")
    assert np.asarray(Image.open("m/biome.png")).max() < len(BIOMES)


def test_the_normal_map_is_relative_to_the_smooth_sphere():
    Image.fromarray(np.tile(np.linspace(65535, 0, 180)[:, None], (1, 360)).astype(np.uint16)).save("ramp.png")
    add("icosphere", height_map="ramp.png", relief=1)
    bpy.ops.spheres.export_maps(filepath="a.exr", width=64)
    normal = read_image("normal", Path("a_normal.exr")).pixels[15:17, :, :3].mean(axis=(0, 1)) * 2 - 1
    assert normal == pytest.approx(unit(np.array([0, -1 / np.pi / 1.5, 1])), abs=0.01)
    assert not Path("a_rivers.exr").exists()


def test_maps_never_replace_their_input_and_need_a_placeholder(capsys):
    Image.new("L", (8, 4), 9).save("height.png")
    assert main(["icosphere", "--height-map", "height.png", "--maps", "{map}.png"]) == 2
    assert "both the height_map" in capsys.readouterr().err
    assert main(["--preset", "moon", "--maps", "a.png"]) == 2
    assert "{map}" in capsys.readouterr().err


def test_the_material_shows_the_climate_and_rivers_of_the_maps(tmp_path):
    root = add("world_terra", resolution=64, clouds=0, atmosphere=0, rivers=1, relief=0.001)
    bpy.ops.spheres.export_maps(filepath="{map}.exr", width=512)
    show(root.data.materials[0], "Base Color")
    shown, points = from_outside(tmp_path, (-1, -0.7, 0))
    latitudes, longitudes = lat_lon(points)
    at = ((latitudes + 90) / 180 * 255.99).astype(int), ((longitudes + 180) / 360 * 511.99).astype(int)
    painted = read_image("color", Path("color.exr")).pixels[at][..., :3] ** (1 / 2.2)
    assert np.abs(shown[..., :3] - painted).mean() < 0.05
    assert np.corrcoef(shown[..., 0].ravel(), painted[..., 0].ravel())[0, 1] > 0.85
