import json
from pathlib import Path

import bpy
import numpy as np
import pytest
from checks import lat_lon
from commands import spheres, welded
from gltf_reader import Glb, bilinear
from in_blender import add, arrays, census
from mathutils import Vector
from rendering import from_outside, save, show
from scenes import recipes_of, settings_of

from spheres_addon import Icosphere, radius_at
from spheres_addon.cli.main import main
from spheres_addon.settings.presets import PRESETS

pytestmark = pytest.mark.usefixtures("scene")


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def add_sun(towards, strength=3.0):
    bpy.ops.object.light_add(type="SUN", rotation=Vector(towards).to_track_quat("Z", "Y").to_euler())
    bpy.context.object.data.energy = strength
    return bpy.context.object


_SLOW_TO_PAINT = "gas_giant", "ringed_giant", "star", "starfield"


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=() if name in _SLOW_TO_PAINT else pytest.mark.every_version)
        for name in PRESETS
        if name != "globe"
    ],
)
def test_a_preset_is_added_rolled_and_leaves_nothing_behind(name):
    root = add(f"world_{name}", resolution=6)
    before, points, recipes = census(), arrays(root.data).positions, recipes_of(root)
    bpy.ops.spheres.new_seed()
    if settings_of(root).terrain == "NONE":
        assert recipes_of(root) != recipes
    else:
        assert not np.allclose(arrays(root.data).positions, points)
    assert not root.spheres.warning
    assert {kind: len(names) for kind, names in census().items()} == {
        kind: len(names) for kind, names in before.items()
    }
    assert not add(root.spheres.type).data.materials


def test_layers_come_and_go_and_clear_the_ground():
    root = add(
        "icosphere", terrain="MOUNTAINS", relief=0.2, clouds=0.5, atmosphere=0.05, axis_scale=(1, 1, 2)
    )
    radii = [
        np.linalg.norm(arrays(bpy.data.objects[f"Icosphere{key}"].data).positions / (1, 1, 2), axis=1)
        for key in ("", "_Clouds", "_Atmosphere")
    ]
    assert radii[0].max() < radii[1].min() < radii[2].min()
    root.spheres.icosphere.clouds = root.spheres.icosphere.atmosphere = 0
    assert (
        len(bpy.data.objects),
        len(bpy.data.materials),
        len(bpy.data.images),
        len(bpy.data.node_groups),
    ) == (1, 1, 0, 0)


def test_blender_and_gltf_show_the_sea_where_it_is(tmp_path):
    settings = {"terrain": "CONTINENTS", "seed": 4, "ocean": 0.5, "relief": 0.01, "resolution": 48}
    show(add("icosphere", **settings).data.materials[0], "Base Color")
    shown, points = from_outside(tmp_path, (1, 0.5, 0))
    is_sea = radius_at(Icosphere(**settings), *lat_lon(points)) == 1
    assert 0.1 < is_sea.mean() < 0.9
    assert np.mean((shown[..., 2] > shown[..., 0] + 0.1) == is_sea) > 0.92
    assert (
        spheres("icosphere " + " ".join(f"--{key} {value}" for key, value in settings.items()), "a.glb") == 0
    )
    latitude, longitude = (each.ravel() for each in lat_lon(points))
    uvs = np.stack([longitude / 360 + 0.5, 0.5 - latitude / 180], axis=1)
    assert (
        np.abs(bilinear(Glb("a.glb").picture("a", "baseColorTexture"), uvs) - shown.reshape(-1, 3)).mean()
        < 0.04
    )


@pytest.mark.every_version
def test_an_edited_ramp_is_exported():
    material = add("icosphere", terrain="CONTINENTS", ocean=1).data.materials[0]
    for stop in next(
        node for node in material.node_tree.nodes if node.label == "Sea by Depth"
    ).color_ramp.elements:
        stop.color = 1, 0, 0, 1
    bpy.ops.spheres.export(filepath="a.glb", bake=64)
    assert np.allclose(Glb("a.glb").picture("Icosphere", "baseColorTexture")[16, 0], (1, 0, 0))


@pytest.mark.every_version
def test_night_lights_follow_a_sun_that_comes_later_and_turns(tmp_path):
    add("icosphere", resolution=16, night_map=save("lights.png", np.ones((4, 8, 3))))
    sun = add_sun((0, 1, 0), 0)
    for sign in 1, -1:
        colors, points = from_outside(tmp_path, (1, 0, 0))
        assert colors[sign * points[..., 1] > 0.1].max() == 0
        assert colors[sign * points[..., 1] < -0.25].min() == 1
        sun.rotation_euler = Vector((0, -1, 0)).to_track_quat("Z", "Y").to_euler()


@pytest.mark.every_version
def test_the_air_glows_at_the_limb_by_day(tmp_path):
    add(
        "icosphere",
        resolution=24,
        radius=0.5,
        material="FLAT",
        color=(0, 0, 0),
        atmosphere=0.1,
        air_model="GLOW",
    )
    add_sun((0, 1, 0), 0)
    colors, points = from_outside(tmp_path, (1, 0, 0))
    blue, out = colors[..., 2], np.hypot(points[..., 1], points[..., 2])
    limb = np.abs(out - 0.495) < 0.015
    assert blue[limb & (points[..., 1] > 0.3)].mean() > 2 * blue[out < 0.2].mean() > 0
    assert blue[limb & (points[..., 1] < -0.3)].max() == blue[out > 0.57].max() == 0


@pytest.mark.parametrize("source", ["--clouds 0.3", "--cloud-map grey.png", "--cloud-map clear.png"])
def test_clouds_cover_their_share_in_gltf(source):
    save("grey.png", np.full((4, 8), 0.3))
    save("clear.png", np.full((4, 8, 4), (1, 1, 1, 0.3)))
    assert spheres(f"icosphere {source}", "a.glb") == 0
    glb = Glb("a.glb")
    cover = bilinear(glb.picture("a_Clouds", "baseColorTexture"), glb.samples("a_Clouds")["TEXCOORD_0"])[:, 3]
    assert (cover if "map" in source else cover > 0.04).mean() == pytest.approx(0.3, abs=0.04)
    assert glb.material("a_Clouds")["alphaMode"] == "BLEND"


def test_roughness_range_spans_a_specular_map():
    assert (
        spheres(
            f"icosphere --specular-map {save('sea.png', np.eye(4, 8))} --roughness-range 0.2 0.8", "a.glb"
        )
        == 0
    )
    assert set(Glb("a.glb").picture("a", "metallicRoughnessTexture")[..., 1].ravel().round(2)) == {0.2, 0.8}


def test_presets_and_variants_on_the_command_line(capsys):
    assert (
        spheres("--preset Earth-like --resolution 4 --seed 5 --variants 3 --report all.json", "w{seed}.stl")
        == 0
    )
    assert [each["settings"]["seed"] for each in json.loads(Path("all.json").read_text())["spheres"]] == [
        5,
        6,
        7,
    ]
    assert len({welded(f"w{seed}.stl").volume for seed in (5, 6, 7)}) == 3
    assert len(welded("w5.stl").faces) == 320
    Path("j.toml").write_text(
        '[[sphere]]\npreset = "moon"\ntype = "healpix"\nvariants = 2\noutput = "m{seed}.stl"\n'
    )
    assert main(["--jobs", "j.toml"]) == 0
    assert len(welded("m2.stl").faces) == 384
    assert spheres("--preset moon --variants 2", "a.stl") == 2
    assert "{seed}" in capsys.readouterr().err
    assert spheres("--preset mon", "a.stl") == 2
    assert "moon" in capsys.readouterr().err
