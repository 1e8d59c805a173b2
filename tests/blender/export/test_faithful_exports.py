"""A file holds what the scene shows, and an export changes nothing else."""

import json
import re
from importlib import import_module
from pathlib import Path
from zipfile import ZipFile

import bpy
import numpy as np
import pytest
import trimesh
from commands import spheres, welded
from gltf_reader import Glb
from in_blender import add
from PIL import Image
from rendering import save
from scenes import parts_of

from spheres_addon.cli.main import main

pytestmark = pytest.mark.usefixtures("scene")
needs_usd = pytest.mark.skipif(not bpy.app.build_options.usd, reason="this Blender has no USD")


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def delete(obj):
    with bpy.context.temp_override(selected_objects=[obj]):
        bpy.ops.object.delete()


def imported(path):
    """Read a file into an empty scene with Blender's own importer, and return its objects."""
    bpy.ops.wm.read_homefile(use_empty=True)
    (bpy.ops.wm.obj_import if path.endswith(".obj") else bpy.ops.import_scene.fbx)(filepath=path)
    bpy.context.view_layer.update()
    return list(bpy.data.objects)


@pytest.mark.parametrize("remove", [delete, lambda obj: bpy.data.objects.remove(obj)])
@pytest.mark.parametrize("key", ["Graticule", "Atmosphere", "PX_0_0"])
def test_a_deleted_part_is_on_no_level(key, remove):
    root = add("planet", resolution=2, chunks=1, graticule=90, atmosphere=0.1)
    kept = {obj.name for obj in root.children} - {f"Planet_{key}"}
    remove(parts_of(root)[key])
    bpy.ops.spheres.export(filepath="a.glb", lods=2)
    assert Glb("a.glb").nodes.keys() == {
        f"{name}_LOD{level}" for name in (*kept, "Planet") for level in (0, 1)
    }


def test_a_deleted_half_has_no_file():
    delete(parts_of(add("icosphere", halves=True))["South"])
    bpy.ops.spheres.export(filepath="{part}.stl")
    assert [each.name for each in Path().iterdir()] == ["North.stl"]


@pytest.mark.parametrize("ending", ["glb", "obj", "stl"])
def test_a_moved_half_is_written_where_it_stands(ending):
    parts_of(add("uv_sphere", halves=True))["North"].location.x = 5
    bpy.ops.spheres.export(filepath=f"a.{ending}")
    assert welded(f"a.{ending}").bounds[:, 0] == pytest.approx((-1, 6), abs=1e-5)


def test_the_collider_covers_a_moved_half_and_its_own_file_is_centred():
    parts_of(add("uv_sphere", halves=True))["North"].location.x = 5
    bpy.ops.spheres.export(filepath="a.glb", collider=True)
    collider = next(name for name in Glb("a.glb").nodes if name.endswith("Collider"))
    assert Glb("a.glb").corners(collider)["POSITION"][..., 0].max() == pytest.approx(6, abs=0.05)
    bpy.ops.spheres.export(filepath="{part}.stl")
    assert welded("North.stl").bounds[:, 0] == pytest.approx((-1, 1), abs=1e-5)


@needs_usd
@pytest.mark.every_version
def test_usd_clamps_our_maps_and_not_the_user_s():
    ball = add("icosphere", clouds=0.5)
    tiled = bpy.data.materials.new("Tiled")
    tiled.use_nodes = True
    texture = tiled.node_tree.nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.load(str(Path(save("bricks.png", np.ones((4, 4, 3)))).resolve()))
    tiled.node_tree.links.new(texture.outputs[0], tiled.node_tree.nodes["Principled BSDF"].inputs[0])
    ball.data.materials.append(tiled)
    bpy.ops.spheres.export(filepath="a.usda")
    wraps = re.findall(r'file = @[^@]*(bricks|clouds)[^}]*wrapT = "(\w+)"', Path("a.usda").read_text())
    assert set(wraps) == {("bricks", "repeat"), ("clouds", "clamp")}


@needs_usd
def test_a_usd_normal_map_for_unreal_agrees_with_its_scale_and_bias():
    save("n.png", np.full((8, 16, 3), (0.5, 0.8, 0.9)))
    assert spheres("uv_sphere --normal-map n.png --engine unreal", "a.usda") == 0
    text = Path("a.usda").read_text()
    scale, bias = (float(re.search(rf"inputs:{name} = \(\S+, (\S+),", text)[1]) for name in ("scale", "bias"))
    green = np.array(Image.open(re.search("@(.*normal.*)@", text)[1]))[0, 0, 1] / 255
    assert green * scale + bias == pytest.approx(0.6, abs=0.01)


@pytest.mark.every_version
def test_blender_reads_an_obj_s_normal_map_back():
    save("n.png", np.full((8, 16, 3), (0.5, 0.8, 0.9)))
    assert spheres("uv_sphere --normal-map n.png", "a.obj") == 0
    (ball,) = imported("a.obj")
    assert ball.active_material.node_tree.nodes["Principled BSDF"].inputs["Normal"].is_linked


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r"])
def test_a_line_break_in_a_name_does_not_break_an_obj(line_break):
    save("t.png", np.ones((8, 16, 3)))
    name = f"Two{line_break}v 9 9 9"
    assert main(["icosphere", "--texture", "t.png", "--name", name, "--output", "{name}.obj"]) == 0
    (ball,) = imported(f"{name}.obj")
    assert ball.name == "Two_v_9_9_9"
    assert len(ball.data.vertices) == 162
    assert [
        node.image.size[:] for node in ball.active_material.node_tree.nodes if node.type == "TEX_IMAGE"
    ] == [(16, 8)]


@pytest.mark.every_version
@pytest.mark.parametrize("place", ["", "--rotation 10 20 30 --location 1 2 3"])
def test_levels_do_not_turn_an_fbx_s_camera(place):
    line = f"panorama --camera {place}"
    assert spheres(line, "a.blend") == 0
    bpy.context.view_layer.update()
    wanted = np.array(next(obj for obj in bpy.data.objects if obj.type == "CAMERA").matrix_world)
    for flags in "", "--lods 2", "--lods 2 --engine unity":
        assert spheres(f"{line} {flags}", "a.fbx") == 0
        camera = next(obj for obj in imported("a.fbx") if obj.type == "CAMERA")
        assert np.allclose(camera.matrix_world, wanted, atol=1e-4), flags


def test_a_collider_s_gap_is_told_and_unreal_s_is_named_after_the_whole(capsys):
    assert spheres("planet --radius 2000 --collider --engine unreal --name World", "a.glb") == 0
    printed, glb = capsys.readouterr().err, Glb("a.glb")
    hull = trimesh.convex.convex_hull(glb.corners("UCX_World")["POSITION"].reshape(-1, 3))
    nearest = np.einsum("ij,ij->i", hull.face_normals, hull.triangles_center).min()
    assert float(re.search(r"up to (\S+) below", printed)[1]) == pytest.approx(2000 - nearest, rel=0.03)
    assert "Combine Meshes" in printed
    assert spheres("icosphere --collider --engine unreal", "a.glb") == 0
    assert not capsys.readouterr().err


@pytest.mark.parametrize("width", [256, 2304])
def test_clouds_have_the_width_of_the_bake(width):
    assert spheres(f"icosphere --clouds 0.5 --bake {width} --name a", "a.glb") == 0
    assert Glb("a.glb").picture("a_Clouds", "baseColorTexture").shape[:2] == (width // 2, width)


@pytest.mark.every_version
@pytest.mark.parametrize(("module", "ending"), [("io_scene_fbx", "fbx"), ("io_scene_gltf2", "glb")])
def test_an_exporter_that_was_switched_off_stays_off(module, ending):
    addon_utils = import_module("addon_utils")  # which is on the path only once bpy is loaded
    add("icosphere", tangents=True)
    addon_utils.disable(module, default_set=True)
    try:
        assert bpy.ops.spheres.export(filepath=f"a.{ending}") == {"FINISHED"}
        assert addon_utils.check(module) == (False, False)
    finally:
        addon_utils.enable(module, default_set=True)


def test_a_refused_variant_is_named_and_the_others_are_written(capsys):
    line = "icosphere --terrain rock --relief 0.3 --variants 8 --base 0.95 --report all.json"
    assert spheres(line, "rock_{seed}.stl") == 1
    refused = {int(seed) for seed in re.findall(r"error: seed (\d+): base", capsys.readouterr().err)}
    assert refused
    assert {int(each.stem[5:]) for each in Path().glob("*.stl")} == set(range(8)) - refused
    assert json.loads(Path("all.json").read_text())["failed"].keys() == {
        f"rock (seed {each})" for each in refused
    }


def test_status_2_means_that_nothing_was_written():
    assert (
        spheres("icosphere --terrain rock --variants 2 --thickness 0.001 --report all.json", "{seed}.stl")
        == 2
    )
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("flags", "is_alike"), [("", True), ("--clouds 0.3", False), ("--terrain rock", False)]
)
def test_variants_of_nothing_seeded_get_one_warning(flags, is_alike, capsys):
    assert spheres(f"icosphere --variants 2 {flags}", "{seed}.stl") == 0
    assert capsys.readouterr().err.count("all alike") == is_alike


def test_a_graticule_with_holes_still_reaches_an_stl():
    mesh = parts_of(add("icosphere", graticule=90))["Graticule"].data
    bmesh = import_module("bmesh")
    bm = bmesh.new()
    bm.from_mesh(mesh)
    bmesh.ops.delete(bm, geom=bm.faces[:5], context="FACES_ONLY")
    bm.to_mesh(mesh)
    bpy.ops.spheres.export(filepath="a.stl")
    assert len(trimesh.load("a.stl").faces) == 320 + len(mesh.loop_triangles)


def test_a_half_without_its_parent_is_left_out_with_a_warning(capfd):
    parts_of(add("icosphere", halves=True))["North"].parent = None
    bpy.ops.spheres.export(filepath="a.stl")
    assert "'Icosphere_North' is left out" in "".join(capfd.readouterr())


def test_a_sphere_whose_halves_are_both_deleted_is_refused():
    for half in add("icosphere", halves=True).children:
        delete(half)
    with pytest.raises(RuntimeError, match="are deleted"):
        bpy.ops.spheres.export(filepath="a.stl")


@pytest.mark.every_version
def test_own_materials_keep_their_faces_pictures_and_painted_colours():
    mesh = add("icosphere", clouds=0.3, bake=16).data
    mesh.materials.clear()
    for name, kind in ("My Bricks", "ShaderNodeTexImage"), ("Paint", "ShaderNodeVertexColor"):
        mesh.materials.append(material := bpy.data.materials.new(name))
        material.use_nodes = True
        node = material.node_tree.nodes.new(kind)
        material.node_tree.links.new(node.outputs[0], material.node_tree.nodes["Principled BSDF"].inputs[0])
    node.layer_name = mesh.color_attributes.new("Mine", "BYTE_COLOR", "CORNER").name
    mesh.color_attributes["Mine"].data.foreach_set("color", np.tile((1.0, 0, 0, 1), 960))
    mesh.attributes.new("_weight", "FLOAT", "POINT")
    mesh.attributes.new("scratch", "FLOAT", "POINT")
    mesh.polygons.foreach_set("material_index", [1] * 100 + [0] * 220)
    bricks = str(Path(save("bricks.png", np.ones((4, 4, 3)))).resolve())
    mesh.materials[0].node_tree.nodes["Image Texture"].image = bpy.data.images.load(bricks)
    for ending in "glb", "obj":
        bpy.ops.spheres.export(filepath=f"a.{ending}")
    glb = Glb("a.glb")
    primitives = glb.json["meshes"][glb.nodes["Icosphere"]["mesh"]]["primitives"]
    counts = {
        glb.json["materials"][each["material"]]["name"]: glb.json["accessors"][each["indices"]]["count"]
        for each in primitives
    }
    assert counts == {"My Bricks": 660, "Paint": 300}
    assert glb.picture("Icosphere", "baseColorTexture").shape[:2] == (4, 4)
    assert glb.picture("Icosphere_Clouds", "baseColorTexture").shape[2] == 4
    corners = glb.corners("Icosphere")
    assert (corners["COLOR_0"] == (1, 0, 0, 1)).all()
    assert [each for each in corners if each.startswith("_")] == ["_WEIGHT"]
    ball = next(each for each in imported("a.obj") if each.name == "Icosphere").data
    names = [ball.materials[each.material_index].name for each in ball.polygons]
    assert (names.count("My_Bricks"), names.count("Paint")) == (220, 100)
    assert any(image.size[:] == (4, 4) for image in bpy.data.images)


def own_material(name, kind=None, **properties):
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    base_color = material.node_tree.nodes["Principled BSDF"].inputs[0]
    base_color.default_value = 1, 0, 0, 1
    if kind:
        node = material.node_tree.nodes.new(kind)
        material.node_tree.links.new(node.outputs[0], base_color)
        for key, value in properties.items():
            setattr(node, key, value)
    return material


@pytest.mark.parametrize("ending", ["glb", "obj", "3mf"])
def test_a_slot_without_faces_adds_none(ending, capfd):
    mesh = add("icosphere").data
    for each in own_material("Material #25"), None, own_material("Unused"):
        mesh.materials.append(each)
    bpy.ops.spheres.export(filepath=f"a.{ending}")
    assert len(trimesh.load(f"a.{ending}", force="mesh", process=False).faces) == 320
    assert "Warning" not in "".join(capfd.readouterr())
    if ending == "obj":
        assert re.findall("usemtl (.*)", Path("a.obj").read_text()) == ["Material_25"]
        assert re.findall("newmtl (.*)", Path("a.mtl").read_text()) == ["Material_25"]
    if ending == "3mf":
        assert b'"#FF0000"' in ZipFile("a.3mf").read("3D/3dmodel.model")


@pytest.mark.every_version
def test_gltf_has_the_colours_and_uvs_that_the_material_reads():
    mesh = add("icosphere").data
    for name, color in ("A", (1.0, 0, 0, 1)), ("B", (0.0, 1, 0, 1)):
        mesh.color_attributes.new(name, "FLOAT_COLOR", "POINT").data.foreach_set("color", color * 162)
    mesh.uv_layers.new(name="Mine").active_render = True
    mesh.uv_layers["Mine"].data.foreach_set("uv", [0.25] * 1920)
    mesh.materials.append(own_material("Paint", "ShaderNodeVertexColor", layer_name="B"))
    bpy.ops.spheres.export(filepath="a.glb")
    corners = Glb("a.glb").corners("Icosphere")
    assert (corners["COLOR_0"] == (0, 1, 0, 1)).all()
    assert (corners["TEXCOORD_0"] == (0.25, 0.75)).all()
    assert np.ptp(corners["TEXCOORD_1"]) > 0.9
    bpy.ops.spheres.export(filepath="a.fbx")
    assert imported("a.fbx")[0].data.uv_layers.keys() == ["Mine", "UVMap"]


def test_a_print_says_that_it_has_no_terrain_colours_or_is_open(capsys):
    assert spheres("goldberg --gap 0.1 --terrain rock", "a.3mf") == 0
    assert re.search("(?s)all of one colour.*no closed solid", capsys.readouterr().err)
