"""Each writer's file is read back by another library, and held against the arrays that it was made from."""

import io
import json
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import trimesh
from commands import glb_json, read_3mf
from gltf_reader import Glb
from PIL import Image
from scipy.spatial import ConvexHull, cKDTree

import spheres_addon as spheres
from spheres_addon.files.png import as_png
from spheres_addon.mesh.hull import convex_hull
from spheres_addon.mesh.measures import shading_normals
from spheres_addon.writers import digits, gltf
from spheres_addon.writers.model import Model, Node

pytestmark = [pytest.mark.every_version, pytest.mark.filterwarnings("ignore::spheres_addon.SphereWarning")]

SPHERES = {
    "smooth": spheres.Icosphere(terrain="ROCK", relief=0.2, material="NONE"),
    "flat": spheres.CubeSphere(resolution=5, normals="FLAT", uv_layout="CUBE_CROSS"),
    "many at a pole": spheres.UVSphere(segments=40, rings=5, radius=1e-4),
    "polygons": spheres.Goldberg(resolution=3, radius=6e6),
    "shell": spheres.Octasphere(thickness=0.1, base=0.3, normals="EXACT"),
    "long indices": spheres.UVSphere(segments=300, rings=220),
}
FROM_Y_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("ending", ["glb", "gltf", "obj", "ply", "stl", "3mf"])
@pytest.mark.parametrize("name", SPHERES)
def test_a_file_has_each_corner_of_the_surface(name, ending):
    sphere = SPHERES[name]
    if name == "long indices" and ending not in ("glb", "ply"):
        sphere = spheres.UVSphere(segments=130, rings=70)  # whose corners fill more than one block
    spheres.save(sphere.changed({"material": "FLAT"}), f"a.{ending}")  # trimesh reads UVs only then.
    surface, (mesh,) = (
        spheres.build(sphere),
        trimesh.load_scene(f"a.{ending}", process=False).geometry.values(),
    )
    axes = FROM_Y_UP if ending in ("glb", "gltf", "obj") else np.eye(3)
    wanted, found = (
        [surface.positions[surface.corner_verts] / sphere.radius],
        [mesh.vertices @ axes / sphere.radius],
    )
    if ending not in ("stl", "3mf"):
        wanted.append(surface.uvs)
        found.append(mesh.visual.uv)
    if ending in ("glb", "obj") or (ending == "ply" and sphere.normals != "FLAT"):
        wanted.append(shading_normals(surface) / 10)
        found.append(mesh.vertex_normals @ axes / 10)
    wanted, found = np.hstack(wanted), np.hstack(found)[mesh.faces.ravel()]
    assert len(mesh.faces) == len(surface.corner_verts) - 2 * surface.face_count
    assert max(cKDTree(wanted).query(found)[0].max(), cKDTree(found).query(wanted)[0].max()) < 2e-5
    assert mesh.volume > 0


def test_only_the_seam_and_the_poles_part_a_smooth_sphere_s_vertices():
    spheres.save(spheres.UVSphere(segments=32, rings=16), "a.glb")
    assert glb_json(Path("a.glb"))["accessors"][0]["count"] == 33 * 15 + 2 * 32


@pytest.mark.parametrize("ending", ["glb", "obj", "ply", "stl", "3mf"])
def test_a_place_and_a_rotation_reach_the_file(ending):
    spheres.save(
        spheres.UVSphere(axis_scale=(1, 2, 3)), f"a.{ending}", location=(10, 20, 30), rotation=(90, 0, 90)
    )
    points = trimesh.load(f"a.{ending}", force="mesh").vertices @ (
        FROM_Y_UP if ending in ("glb", "obj") else np.eye(3)
    )
    assert np.allclose([points.min(axis=0), points.max(axis=0)], [(7, 19, 28), (13, 21, 32)], atol=1e-5)


def test_gltf_holds_a_shear_in_two_nodes():
    surface, matrix = spheres.build(spheres.Icosphere()), np.eye(4)
    matrix[:3] = np.random.default_rng(1).normal(size=(3, 4))
    gltf.write(Model([[Node("a", matrix, surface)]]), Path("a.glb"))
    found = trimesh.load("a.glb", force="mesh").vertices @ FROM_Y_UP
    assert cKDTree(found).query(surface.positions @ matrix[:3, :3].T + matrix[:3, 3])[0].max() < 1e-5
    for node in glb_json(Path("a.glb"))["nodes"]:
        axes = np.reshape(node["matrix"], (4, 4))[:3, :3]
        assert np.allclose(np.triu(axes @ axes.T, 1), 0)


@pytest.mark.parametrize(
    "name", ["a \"b\" <c> & 'd'", "two\nlines\r\nv 9 9 9", "end\\", "# 地球 %20 {}", "]]>\t&amp;"]
)
def test_a_name_stays_text(name):
    for ending in "gltf", "obj", "3mf":
        spheres.save(spheres.Icosphere(material="IMAGE"), f"a #%b.{ending}", name=name)
    document = json.loads(Path("a #%b.gltf").read_bytes())
    assert [document[kind][0]["name"] for kind in ("nodes", "meshes", "materials")] == [name] * 3
    assert document["buffers"][0]["uri"] == "a%20%23%25b.bin"
    model = ElementTree.fromstring(zipfile.ZipFile("a #%b.3mf").read("3D/3dmodel.model"))
    assert model.find(".//{*}object").get("name") == name
    assert len(trimesh.load("a #%b.obj", force="mesh").faces) == 320
    words = {line.split()[0] for line in Path("a #%b.obj").read_text(encoding="utf-8").splitlines()}
    assert words == {"#", "mtllib", "o", "v", "vn", "vt", "s", "usemtl", "f"}


def test_each_part_of_a_3mf_is_a_closed_object_with_its_colour():
    globe = spheres.Planet(
        resolution=4,
        radius=40,
        base=0.2,
        skirts=True,
        material="FLAT",
        color=(1, 0, 0),
        layers=[spheres.layers.Graticule(spacing=45, color=(0, 0.2159, 1))],
    )
    spheres.save(globe, "globe.3mf")
    model = ElementTree.fromstring(zipfile.ZipFile("globe.3mf").read("3D/3dmodel.model"))
    colors = [each.get("displaycolor") for each in model.iterfind(".//{*}base")]
    assert model.get("unit") == "millimeter"
    assert {each.get("name"): colors[int(each.get("pindex"))] for each in model.iterfind(".//{*}object")} == {
        "globe": "#FF0000",
        "globe_Graticule": "#0080FF",
    }
    body = read_3mf("globe.3mf")["globe"]
    assert (body.is_watertight, body.body_count) == (True, 1)
    assert body.volume == pytest.approx(np.pi * 64**2 * (40 - 64 / 3), rel=0.04)


def test_each_level_is_a_scene_with_smaller_maps():
    spheres.save(spheres.preset("moon", resolution=8, bake=512, clouds=0.2), "a.glb", lods=4, collider=True)
    glb = Glb("a.glb")
    scenes = [[glb.json["nodes"][index]["name"] for index in each["nodes"]] for each in glb.json["scenes"]]
    assert scenes == [["a_LOD0", "a_Collider"], ["a_LOD1"], ["a_LOD2"], ["a_LOD3"]]
    assert glb.nodes["a_LOD0"]["extensions"]["MSFT_lod"]["ids"] == [
        each["nodes"][0] for each in glb.json["scenes"][1:]
    ]
    assert [glb.picture(f"a_LOD{level}", "normalTexture").shape[1] for level in range(4)] == [
        512,
        256,
        128,
        128,
    ]


def test_a_coarser_level_s_own_file_has_a_smaller_copy_of_a_picture():
    Image.new("RGB", (1024, 512), (200, 100, 50)).save("t.jpg")
    spheres.save(spheres.Icosphere(texture="t.jpg"), "a{lod}.glb", lods=2)
    pictures = [Glb(f"a{level}.glb").picture(f"a_LOD{level}", "baseColorTexture") for level in (0, 1)]
    assert [each.shape[1] for each in pictures] == [1024, 512]
    assert np.allclose(pictures[1] * 255, (200, 100, 50), atol=2)


@pytest.mark.parametrize(("image_format", "types"), [("jpeg", {"jpeg", "png"}), ("webp", {"webp"})])
def test_pictures_for_the_web_are_smaller_and_look_the_same(image_format, types, monkeypatch):
    def as_seen(pixels):
        return pixels * pixels[..., 3:] if pixels.shape[2] == 4 else pixels

    monkeypatch.setattr("spheres_addon.looks.look.USUAL_STEP", 2 * np.pi / 256)
    world = spheres.preset("earth_like", resolution=4, bake=512, atmosphere=0)
    spheres.save(world, "a.glb", name="a")
    spheres.save(world, "b.glb", name="a", image_format=image_format)
    plain, small = Glb("a.glb"), Glb("b.glb")
    assert {each["mimeType"].removeprefix("image/") for each in small.json["images"]} == types
    assert Path("b.glb").stat().st_size < 0.8 * Path("a.glb").stat().st_size
    for name, slot in ("a", "baseColorTexture"), ("a", "normalTexture"), ("a_Clouds", "baseColorTexture"):
        assert np.abs(as_seen(small.picture(name, slot)) - as_seen(plain.picture(name, slot))).mean() < 0.015


def test_gltf_has_only_the_attributes_that_the_manual_names():
    Path("a.csv").write_text("lat,lon,depth,year\n1,2,3,2000\n40,50,,2001\n")
    world = {
        "terrain": "CONTINENTS",
        "dials": True,
        "bake": 16,
        "markers": "a.csv",
        "marker_color_field": "depth",
    }
    spheres.save(spheres.Healpix(**world), "a.glb")
    spheres.save(spheres.Icosphere(terrain_attributes=True), "b.glb")
    custom = {
        name: {each for each in Glb(f"{name[0]}.glb").corners(name) if each.startswith("_")}
        for name in ("a", "a_Markers", "b")
    }
    assert custom["a"] == {"_TILE_ID"}
    assert custom["a_Markers"] == {"_DEPTH", "_HAS_DEPTH", "_YEAR"}
    assert {"_HEIGHT", "_BIOME", "_IS_LAND"} <= custom["b"]


@pytest.mark.parametrize("power", [-30, -9, -3, 0, 2, 7, 12, 19, 36])
def test_numbers_as_text_keep_single_precision(power):
    values = np.float32(np.random.default_rng(power + 30).normal(size=(200, 3)) * 10.0**power)
    values[0] = 0
    found = np.loadtxt(io.BytesIO(b"".join(digits.lines(b"{} {} {}\n", values))))
    assert np.abs(found - values).max() <= 1e-7 * np.abs(values).max()


def test_whole_numbers_as_text_are_python_s():
    values = np.array([[0], [9], [10], [100], [1001], [2**32], [10**17]])
    assert b"".join(digits.lines(b"<{}>", values)).decode() == "".join(f"<{each}>" for each in values[:, 0])


@pytest.mark.parametrize("shape", [(1, 1, 1), (3, 5, 2), (700, 600, 3), (2, 300_000, 4), (40, 9, 1)])
def test_a_png_has_its_pixels(shape):
    dtype = np.uint16 if shape == (40, 9, 1) else np.uint8
    pixels = np.random.default_rng(1).integers(0, np.iinfo(dtype).max, shape, dtype, endpoint=True)
    assert (np.asarray(Image.open(io.BytesIO(as_png(pixels)))).reshape(shape)[::-1] == pixels).all()


@pytest.mark.parametrize("seed", range(6))
def test_the_hull_is_scipy_s(seed):
    points = np.random.default_rng(seed).normal(size=(128, 3)).astype(np.float32)
    points = points.round() if seed % 2 else points + 50  # Rounding puts many into one plane.
    hull = convex_hull(points)
    assert hull.closed
    volume = trimesh.Trimesh(hull.positions, hull.corner_verts.reshape(-1, 3)).volume
    assert volume == pytest.approx(ConvexHull(points).volume, rel=1e-5)
    assert not convex_hull(points * (1, 1, 0)).face_count
