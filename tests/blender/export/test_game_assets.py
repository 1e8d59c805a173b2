from importlib import import_module
from pathlib import Path

import bpy
import numpy as np
import pytest
import trimesh
from checks import unit
from commands import spheres
from gltf_reader import Glb, degrees_between, save_waves, wave_normals, waves
from in_blender import add, census
from PIL import Image
from rendering import from_outside, map_directions, save, show

from spheres_addon import SphereWarning
from spheres_addon.blender.export.from_scene import export_sphere
from spheres_addon.export import fitting
from spheres_addon.files import image_files
from spheres_addon.outputs.assets import Asset

pytestmark = pytest.mark.usefixtures("scene")


@pytest.fixture(scope="module")
def heights(tmp_path_factory):
    return save_waves(tmp_path_factory.mktemp("waves") / "waves.tif")


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "shape",
    [
        "icosphere --lods 2",
        "uv_sphere --seam cut --normals exact",
        "octasphere --uv-layout octahedral --inside",
        "planet --chunks 2 --resolution 2 --uv-layout cube-atlas --lods 2",
        "cube_sphere --uv-layout cube-cross --axis-scale 1 1.5 0.8",
        "goldberg --uv-layout equirect",
    ],
)
def test_a_baked_map_shades_as_the_true_surface(shape, heights):
    assert spheres(f"{shape} --height-map {heights} --relief 0.04 --bake 1024", "a.glb") == 0
    glb, scale = (
        Glb("a.glb"),
        np.array((1, 1.5, 0.8) if "scale" in shape else (1, -1 if "inside" in shape else 1, 1)),
    )
    for name in [name for name, node in glb.nodes.items() if "mesh" in node][
        :: 9 if "planet" in shape else 1
    ]:
        points, normals = glb.shading(name)
        expected = unit(wave_normals(unit(points / scale)) / scale) * (-1 if "inside" in shape else 1)
        errors = degrees_between(normals, expected)
        assert errors.mean() < 0.5, name
        assert np.percentile(errors, 99) < 1.5, name


@pytest.mark.every_version
def test_blender_shows_the_baked_normals_and_packs_them(heights, tmp_path):
    settings = add(
        "icosphere", resolution=8, height_map=heights, height_zero=0.5, relief=0.01, bake=1024
    ).spheres.icosphere
    assert [image.size[:] for image in bpy.data.images if image.packed_file] == [(1024, 512)] * 2
    settings.resolution = 24
    assert len(bpy.data.images) == 2
    assert len(bpy.data.materials) == 1
    assert not settings.id_data.spheres.warning
    show(bpy.data.materials[0], "Normal")
    colors, points = from_outside(tmp_path, (-1, 0, 1.5), raw=True)
    errors = degrees_between(unit(colors * 2 - 1).reshape(-1, 3), wave_normals(points.reshape(-1, 3), 0.01))
    assert errors.mean() < 0.6
    assert errors.max() < 2


@pytest.mark.every_version
@pytest.mark.parametrize(
    "shape",
    ["uv_sphere", "icosphere", "planet --resolution 3", "planet --resolution 3 --uv-layout cube-cross"],
)
def test_tangents_agree_wherever_uvs_go_on(shape):
    assert spheres(f"{shape} --tangents", "a.glb") == 0
    glb = Glb("a.glb")
    meshes = [glb.corners(name) for name, node in glb.nodes.items() if "mesh" in node]
    points, uvs, tangents = (
        np.concatenate([each[key].reshape(-1, each[key].shape[2]) for each in meshes])
        for key in ("POSITION", "TEXCOORD_0", "TANGENT")
    )
    keep = (
        np.abs(points).max(axis=1) > 1.01 * np.sort(np.abs(points))[:, 1]
        if "cube" in shape
        else np.abs(points[:, 2]) < 0.9999
    )
    _, first, same = np.unique(points[keep].round(5) + 0, axis=0, return_index=True, return_inverse=True)
    assert np.abs(tangents[keep] - tangents[keep][first][same.ravel()]).max() < 2e-3
    assert len(uvs) > len(first)


def fbx_objects(path):
    root, _ = import_module("io_scene_fbx.parse_fbx").parse(path)
    return next(each for each in root.elems if each.id == b"Objects").elems


@pytest.mark.every_version
def test_fbx_for_unreal_has_our_tangents_a_level_group_and_a_collider():
    assert (
        spheres(
            "icosphere --bake 64 --lods 2 --collider --engine unreal --name Ball --location 1 2 3", "a.fbx"
        )
        == 0
    )
    objects = fbx_objects("a.fbx")
    assert {each.props[1].split(b"\0")[0] for each in objects if each.id == b"Model"} == {
        b"Ball",
        b"Ball_LOD0",
        b"Ball_LOD1",
        b"UCX_Ball_LOD0",
    }
    assert [each.props[2] for each in objects if each.id == b"NodeAttribute"] == [b"LodGroup"]
    parts = {
        each.id: each
        for each in next(each for each in objects if each.props[1].startswith(b"Ball_LOD0\0\1Geo")).elems
    }
    indices = np.array(parts[b"PolygonVertexIndex"].props[0])
    x, _, z = np.reshape(parts[b"Vertices"].props[0], (-1, 3))[np.where(indices < 0, ~indices, indices)].T
    tangents = np.reshape(
        next(each for each in parts[b"LayerElementTangent"].elems if each.id == b"Tangents").props[0], (-1, 3)
    )
    off_axis = np.hypot(x, z) > 1e-3
    assert degrees_between(tangents[off_axis], unit(np.stack([z, 0 * x, -x], axis=1)[off_axis])).max() < 1
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.fbx(filepath="a.fbx")
    bpy.context.view_layer.update()
    for name in "Ball_LOD0", "Ball_LOD1", "UCX_Ball_LOD0":
        assert np.allclose(bpy.data.objects[name].matrix_world.translation, (1, 2, 3), atol=1e-5)


@pytest.mark.every_version
def test_unreal_gets_green_down_and_obj_names_each_map():
    save("n.png", np.full((8, 16, 3), (0.5, 0.8, 0.9)))
    assert (
        spheres("uv_sphere --normal-map n.png --specular-map n.png --engine unreal --name Ball", "a.obj") == 0
    )
    lines = dict(line.split(" ", 1) for line in Path("a.mtl").read_text().splitlines() if " " in line)
    assert lines["newmtl"] == "Ball"
    assert "map_Pr" in lines
    assert "map_Ns" not in lines
    assert np.array(Image.open(lines["norm"]))[0, 0, 1] == 51


@pytest.mark.every_version
@pytest.mark.skipif(not bpy.app.build_options.usd, reason="this Blender has no USD")
def test_usd_stops_at_the_poles_and_a_panorama_only_glows():
    assert spheres("panorama", "a.usda") == 0
    text = Path("a.usda").read_text()
    assert 'wrapT = "clamp"' in text
    assert 'wrapS = "repeat"' in text
    assert "emissiveColor.connect" in text
    assert "diffuseColor = (0, 0, 0)" in text


@pytest.mark.parametrize(
    "shape", ["--preset asteroid --resolution 16 --material none", "planet --engine godot"]
)
def test_the_collider_is_small_closed_and_convex(shape):
    assert spheres(f"{shape} --collider --name Rock", "a.glb") == 0
    glb, name = Glb("a.glb"), "Rock-convcolonly" if "godot" in shape else "Rock_Collider"
    points = glb.corners(name)["POSITION"].reshape(-1, 3)
    hull = trimesh.Trimesh(points, np.arange(len(points)).reshape(-1, 3))
    assert hull.is_watertight
    assert hull.is_convex
    assert len(hull.faces) <= 255
    assert "materials" not in glb.json
    assert 0.93 < hull.volume / trimesh.load("a.glb", force="mesh").convex_hull.volume <= 1.0001


def test_losses_are_named(capsys, tmp_path, monkeypatch):
    image_files.write(tmp_path / "sun.exr", np.full((8, 16, 3), 5, np.float32))
    monkeypatch.setattr(fitting, "EXACT_FLOATS", 100)
    cases = (
        ("panorama --texture sun.exr", "glb", "above 1"),
        ("healpix", "ply", "tile_id"),
        ("healpix", "glb", "_TILE_ID_HIGH"),
    )
    for line, ending, word in (
        *cases,
        ("icosphere --bake 16", "stl", "bake"),
        ("icosphere --lods 2 --engine godot", "glb", "Godot"),
    ):
        assert spheres(line, f"a.{ending}") == 0
        assert word in capsys.readouterr().err
    for line in "goldberg --bake 64", "icosphere --bake 99999", "icosphere --collider":
        assert spheres(line, "b.stl") == 2
        assert line.split()[1][2:] in capsys.readouterr().err


@pytest.mark.every_version
@pytest.mark.parametrize("ending", ["glb", "fbx", "obj", "blend"])
def test_the_operator_leaves_the_scene_as_it_was(ending, scene):
    bpy.ops.mesh.primitive_cube_add()
    root = add("planet", resolution=2, chunks=1, terrain="CRATERS", atmosphere=0.1)
    before = census(), bpy.context.selected_objects, bpy.context.object, len(bpy.data.scenes)
    assert bpy.ops.spheres.export(filepath=f"a.{ending}", lods=2, bake=64, collider=True) == {"FINISHED"}
    assert (census(), bpy.context.selected_objects, bpy.context.object, len(bpy.data.scenes)) == before
    assert root.spheres.planet.bake == 0
    assert Path(f"a.{ending}").stat().st_size
    if ending == "glb":
        line = "planet --resolution 2 --chunks 1 --terrain craters --atmosphere 0.1 --lods 2 "
        line += "--bake 64 --collider --name Planet"
        assert spheres(line, "b.glb") == 0
        ours, batch = Glb("a.glb"), Glb("b.glb")
        assert ours.nodes.keys() == batch.nodes.keys()
        assert (
            ours.picture("Planet_PX_0_0_LOD1", "normalTexture")
            == batch.picture("Planet_PX_0_0_LOD1", "normalTexture")
        ).all()


@pytest.mark.every_version
def test_the_operator_carries_materials_modifiers_and_edits():
    ball = add("icosphere", material="FLAT")
    ball.data.materials[0] = bpy.data.materials.new("Mine")
    ball.modifiers.new("Bigger", "DISPLACE").strength = 2
    ball.data.vertices[0].co *= 3
    with pytest.warns(SphereWarning, match="only the first level has moved vertices"):
        export_sphere(ball, Path("a.glb").resolve(), Asset(lods=2), 0)
    glb = Glb("a.glb")
    radii = [np.linalg.norm(glb.corners(f"Icosphere_LOD{level}")["POSITION"], axis=2) for level in (0, 1)]
    assert np.allclose(
        [radii[0].min(), radii[0].max(), radii[1].min(), radii[1].max()], [2, 4, 2, 2], atol=0.2
    )
    assert [each["name"] for each in glb.json["materials"]] == ["Mine"]
    bpy.ops.mesh.primitive_cube_add()
    with pytest.raises(RuntimeError, match="must be a sphere"):
        bpy.ops.spheres.export(filepath="b.glb")


@pytest.mark.every_version
@pytest.mark.parametrize("shape", ["goldberg --resolution 8", "healpix --uv-layout tile", "icosphere"])
def test_levels_leave_a_bump_map_its_slopes(shape):
    line = f"{shape} --bump-map {save('bumps.png', waves(map_directions(64)))} --name a --lods"
    assert spheres(f"{line} 1", "a.glb") == spheres(f"{line} 3", "b.glb") == 0
    alone, with_levels = (Glb(name).picture("a_LOD0", "normalTexture") for name in ("a.glb", "b.glb"))
    assert (alone == with_levels).all()
    assert alone[..., 0].std() > 0.01
