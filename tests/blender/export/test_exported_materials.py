import bpy
import numpy as np
import pytest
from commands import glb_json, spheres, welded
from PIL import Image
from rendering import cube_directions, direction_image, from_outside, map_directions, save, show

pytestmark = [pytest.mark.every_version, pytest.mark.usefixtures("scene")]


@pytest.fixture(autouse=True)
def maps(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    direction_image("world.png", map_directions())
    direction_image("cube.png", cube_directions(cross=True))
    save("bump.png", 0.5 + 0.5 * map_directions(64) @ [0.6, 0, 0.8])
    save("shine.png", np.full((4, 8), 0.2))


def imported(path):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(path))
    return bpy.data.materials[0]


def test_a_viewer_gets_tangents_roughness_and_samplers_that_suit_a_globe(tmp_path, capsys):
    line = "cube_sphere --seam cut --map-center 10 --texture world.png"
    line += " --specular-map shine.png --bump-map bump.png"
    assert spheres(line, "a.gltf") == 0
    assert "warning" not in capsys.readouterr().err
    gltf = glb_json(tmp_path / "a.gltf")
    assert "TANGENT" in gltf["meshes"][0]["primitives"][0]["attributes"]
    assert {(each.get("wrapS", 10497), each["wrapT"]) for each in gltf["samplers"]} == {(10497, 33071)}
    pbr = gltf["materials"][0]["pbrMetallicRoughness"]
    source = gltf["textures"][pbr["metallicRoughnessTexture"]["index"]]["source"]
    assert np.asarray(Image.open(gltf["images"][source]["uri"]))[0, 0, 1] == 204
    assert pbr["metallicFactor"] == 0


@pytest.mark.parametrize("inside", ["", "--inside"])
def test_a_bump_becomes_the_normals_that_blender_shows(inside, tmp_path):
    line = f"cube_sphere --resolution 48 --bump-map bump.png --bump-depth 0.6 {inside}"
    assert spheres(line, "a.blend") == 0
    show(bpy.data.materials[0], "Normal")
    expected, points = from_outside(tmp_path, (-1, 0.3, 0.3), raw=True)
    assert spheres(line, "a.glb") == 0
    material = imported(tmp_path / "a.glb")
    show(material, "Normal")
    errors = np.abs(from_outside(tmp_path, (-1, 0.3, 0.3), raw=True)[0] - expected)
    assert errors.mean() < 0.012
    assert np.abs(expected * 2 - 1 - points).mean() > 0.08


@pytest.mark.parametrize("socket", ["Base Color", "Normal"])
def test_a_cube_map_is_resampled_for_the_uvs(socket, tmp_path):
    line = "icosphere --resolution 24 --material cubemap --texture cube.png --normal-map cube.png"
    assert spheres(line, "a.glb") == 0
    show(imported(tmp_path / "a.glb"), socket)
    colors, points = from_outside(tmp_path, (-1, 0.5, 0.5), raw=socket == "Normal")
    assert np.abs(colors * 2 - 1 - points).max() < 0.04


def test_a_panorama_is_unlit_and_says_what_it_loses(tmp_path, capsys):
    assert spheres("panorama --texture world.png --scroll-east 3 --camera", "a.glb") == 0
    gltf = glb_json(tmp_path / "a.glb")
    assert "KHR_materials_unlit" in gltf["materials"][0]["extensions"]
    assert gltf["images"]
    assert gltf["cameras"]
    assert capsys.readouterr().err == "spheres: warning: glTF cannot hold scroll_east\n"


@pytest.mark.parametrize("extension", ["glb", "obj", "stl"])
def test_a_ripple_is_written_at_rest(extension, tmp_path, capsys):
    assert spheres("icosphere --material ripple --ripple-amplitude 0.3", f"a.{extension}") == 0
    assert np.allclose(np.linalg.norm(welded(tmp_path / f"a.{extension}").vertices, axis=1), 1, atol=1e-5)
    assert "RIPPLE" in capsys.readouterr().err


@pytest.mark.parametrize("extension", ["gltf", "obj", "fbx", "usda", "blend"])
def test_images_travel_with_the_file(extension, tmp_path):
    if extension == "usda" and not bpy.app.build_options.usd:
        pytest.skip("this Blender has no USD")
    source = (tmp_path / "world.png").read_bytes()
    assert spheres("icosphere --texture world.png", f"out/a.{extension}") == 0
    if extension == "blend":
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "out/a.blend"))
        assert bpy.data.images[0].packed_file.data == source
        return
    written = [path for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert any(source in path.read_bytes() for path in written)
    assert extension == "fbx" or not any(b".spheres-" in path.read_bytes() for path in written)


def test_the_sculpt_map_is_a_batch_output(tmp_path):
    assert spheres("octasphere --sculpt-map sculpt.png --sculpt-size 32", "a.stl") == 0
    assert np.asarray(Image.open("sculpt.png"))[0, 16, 2] == 255


def test_a_bad_image_is_bad_input(tmp_path, capsys):
    (tmp_path / "text.png").write_text("no image")
    for name in "absent.png", "text.png":
        assert spheres(f"icosphere --texture {name}", "out/a.glb") == 2
        assert name in capsys.readouterr().err
        assert not (tmp_path / "out").exists()


def test_files_with_one_stem_keep_their_own_images(tmp_path):
    assert (
        spheres("icosphere --texture world.png", "a.gltf")
        == spheres("icosphere --texture bump.png", "a.obj")
        == 0
    )
    (image,) = glb_json(tmp_path / "a.gltf")["images"]
    assert (tmp_path / image["uri"]).read_bytes() == (tmp_path / "world.png").read_bytes()
