"""Every kind of layer looks as it does in the scene, wherever it goes. A new kind joins by itself.

A result may differ from the scene by a share of what the layer adds to it. So a layer that is lost, turned or
stale fails, however little it shows.
"""

import re
import shutil
from functools import cache
from pathlib import Path

import bpy
import numpy as np
import pytest
from in_blender import add, duplicate
from mathutils import Euler, Matrix
from scenes import settings_of
from specimens import (
    EEVEE,
    SPECIMENS,
    add_specimen,
    clear_scene,
    distance,
    imported,
    kind_of,
    photo,
    write_samples,
)

from spheres_addon.blender.export.from_scene import export_sphere
from spheres_addon.blender.export.world_maps import as_in_scene, write_maps
from spheres_addon.blender.state import stored
from spheres_addon.blender.state.dials import as_posed
from spheres_addon.blender.state.edits import edits_of
from spheres_addon.blender.state.reconciler import rebuild
from spheres_addon.errors import warnings_to
from spheres_addon.outputs.assets import Asset
from spheres_addon.outputs.formats import FORMATS
from spheres_addon.outputs.world_maps import MapOptions

pytestmark = [
    pytest.mark.everywhere,
    pytest.mark.usefixtures("scene", "samples"),
    pytest.mark.parametrize("kind", SPECIMENS),
]
slow = pytest.mark.slow

ELSEWHERE = Matrix.LocRotScale((-3, 2, 1), Euler((0.4, -0.7, 2)), (0.3, 0.3, 0.3))
ENDINGS = {each: ending for ending, each in reversed(FORMATS.items())}  # one of each format
TWILIGHT = -0.1, -1, 0.2


@pytest.fixture
def samples(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setattr("spheres_addon.looks.look.USUAL_STEP", 2 * np.pi / 256)
    monkeypatch.setattr("spheres_addon.outputs.formats.USUAL_BAKE", 256)
    write_samples(Path.cwd())


@cache
def expected(kind, *, enabled=True, **options):
    clear_scene()
    add_specimen(kind, enabled=enabled)
    picture = photo(**options)
    clear_scene()
    return picture


def effect(kind, **options):
    return distance(expected(kind, **options), expected(kind, enabled=False, **options))


def assert_like(picture, wanted, kind, share=0.15, floor=0.004):
    assert distance(picture, wanted) < floor + share * effect(kind)


def export(root, path):
    """Return what the user is told that the format cannot hold, apart from the body's material."""
    with warnings_to((told := []).append):
        export_sphere(root, Path(path).resolve(), Asset(), 0)
    return [each for each in told if re.search("cannot hold (?!material$)", each)]


def turn_dials(root, *, unfold=False):
    for name, dial in stored.as_built(root).dials_in_use().items():
        if (name == "unfold") == unfold:
            root[name] = dial.default + 0.3 * (dial.soft[1] - dial.default)
            root.keyframe_insert(f'["{name}"]')
    root.update_tag()


def test_it_shows_in_cycles(kind):
    assert effect(kind) > 0.004 or kind_of(kind).works_on_ground  # whose detail may be too fine


@slow
def test_eevee_shows_it_as_cycles_does_off_the_origin_at_noon_and_at_twilight(kind):
    frame = add_specimen(kind).matrix_world = Matrix.Translation((-3, 0, 0))
    for each in bpy.context.scene.objects:
        each.visible_shadow = False  # Without a GPU, EEVEE's shadows take minutes.
    for sun in [(1, 0, 0)] if kind_of(kind)().is_unlit else [(1, 0, 0), TWILIGHT]:  # Data ignores the sun.
        assert_like(photo(frame, sun=sun, engine=EEVEE), photo(frame, sun=sun), kind, 0.2, 0.015)


def test_it_goes_with_a_parent_that_is_moved_turned_and_scaled(kind):
    wanted, root = expected(kind), add_specimen(kind)
    bpy.context.scene.collection.objects.link(parent := bpy.data.objects.new("Parent", None))
    root.parent, root.location, parent.matrix_basis = (
        parent,
        (1, 0, 0),
        ELSEWHERE @ Matrix.Translation((-1, 0, 0)),
    )
    assert_like(photo(ELSEWHERE), wanted, kind)


@pytest.mark.parametrize("type_name", ["icosphere", pytest.param("planet", marks=slow)])
def test_applied_transforms_change_nothing_and_it_can_still_be_edited(kind, type_name):
    def folded_and_unfolded(frame):
        pictures = []
        for root["unfold"] in 0.0, 0.3:
            root.update_tag()
            pictures.append(photo(frame))
        return np.array(pictures)

    turn_dials(root := add_specimen(kind, type_name))
    wanted, root.matrix_basis = folded_and_unfolded(Matrix()), ELSEWHERE
    for each in root.children if type_name == "icosphere" else ():
        each.select_set(True)
    bpy.ops.object.transform_apply()
    found = folded_and_unfolded(ELSEWHERE)
    assert (root.matrix_basis, root.spheres.error, edits_of(root)) == (Matrix(), "", [])
    settings_of(root).resolution += 1
    settings_of(root).resolution -= 1
    assert (root.spheres.error, stored.has_pending_changes(root)) == ("", False)
    changed = photo(ELSEWHERE)
    assert_like(found, wanted, kind, 0.25)
    assert_like(changed, wanted[1], kind, 0.25)


@slow
def test_a_duplicate_stands_alone(kind):
    wanted, root = expected(kind), add_specimen(kind)
    copy = duplicate(root, *root.children)
    root.location.x = -100
    turn_dials(root)
    settings_of(root).seed += 1
    bpy.ops.spheres.rebuild()
    assert bpy.context.object == copy
    assert_like(photo(), wanted, kind)


@pytest.mark.parametrize(
    "way", ["packed", pytest.param("moved", marks=slow), pytest.param("appended", marks=slow)]
)
def test_a_colleague_can_open_and_rebuild_it(kind, way, monkeypatch):
    wanted, name, home = expected(kind), add_specimen(kind).name, Path.cwd()
    bpy.ops.wm.save_as_mainfile(filepath=str(home / "a.blend"))
    (bpy.ops.file.pack_all if way == "packed" else bpy.ops.file.make_paths_relative)()
    (home / "shots").mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(home / "shots" / "b.blend"))
    monkeypatch.chdir(home.parent)
    theirs = Path(shutil.move(home / "shots" if way == "packed" else home, "theirs")).resolve()
    shutil.rmtree(home, ignore_errors=True)
    (file,) = theirs.rglob("b.blend")
    if way == "appended":
        clear_scene()
        bpy.ops.wm.append(directory=str(file / "Object"), filename=name)
    else:
        bpy.ops.wm.open_mainfile(filepath=str(file))
    root = bpy.context.view_layer.objects.active = bpy.data.objects[name]
    opened = photo()
    assert (edits_of(root), bpy.ops.spheres.rebuild()) == ([], {"FINISHED"})
    rebuilt = photo()
    write_samples(Path.cwd())
    assert_like(opened, wanted, kind)
    assert_like(rebuilt, wanted, kind)


@slow
@pytest.mark.parametrize("type_name", ["planet", "adaptive"])
def test_it_is_the_same_in_chunks_and_on_an_adaptive_sphere(kind, type_name):
    wanted = expected(kind)
    add_specimen(kind, type_name)
    assert_like(photo(), wanted, kind, 0.4, 0.015)


@pytest.mark.parametrize(
    ("ending", "dials"),
    [
        pytest.param(".glb", "turned"),
        *(pytest.param(each, "at rest", marks=slow) for each in ENDINGS.values()),
        *(pytest.param(each, "unfolded", marks=slow) for each in (".fbx", ".blend")),
    ],
)
def test_an_export_looks_like_the_scene_or_says_what_it_lacks(kind, ending, dials):
    if ending == ".usd" and not bpy.app.build_options.usd:
        pytest.skip("this Blender has no USD")
    is_plain, root = not FORMATS[ending].support.materials, add_specimen(kind)
    if dials != "at rest":
        turn_dials(root, unfold=dials == "unfolded")
    if ending in (".stl", ".3mf"):  # A print has its overlays half sunk.
        sphere = stored.as_built(root)
        rebuild(root, sphere.changed({"layers": [each.embedded() for each in sphere.layers]}))
    losses, wanted = export(root, f"a{ending}"), photo(plain=is_plain)
    imported(f"a{ending}")
    found = photo(plain=is_plain)
    if losses:  # It may then lack the layer, but must not hide or lack the rest.
        clear_scene()
        without = add_specimen(kind, enabled=False)
        if dials != "at rest":
            turn_dials(without, unfold=dials == "unfolded")
        rest = photo(plain=is_plain)
        assert_like(np.minimum(found, rest), rest, kind, 0.3, 0.025)
    else:
        assert_like(found, wanted, kind, 0.3, 0.025)


@slow
def test_the_maps_show_it_with_its_dials_or_say_that_they_do_not(kind):
    turn_dials(root := add_specimen(kind))
    lines = write_maps(
        as_posed(root), Path("{map}.png").resolve(), MapOptions(map_width=256), scene=as_in_scene(root)
    )
    for each in root.children:  # A map has no shadows of lines.
        each.visible_shadow = each.spheres.role == "CLOUDS"
    wanted, text = photo(), "\n".join(lines)
    clear_scene()
    settings = {"cloud_map": "clouds.png"} if Path("clouds.png").exists() else {}
    if relief := re.search(r"relief (\S+)( and flat_sea)?", text):
        settings |= {
            "height_map": "height.png",
            "height_zero": 0.5,
            "height_span": 0.5,
            "relief": float(relief[1]),
        }
        settings["flat_sea"] = bool(relief[2])
    add("icosphere", resolution=12, texture="color.png", **settings)
    if "No map shows" not in text:
        middle = np.s_[15:33, 15:33]  # Towards the limb, lines stand out from the ground.
        assert_like(photo()[middle], wanted[middle], kind, 1, 0.035)
    else:
        assert kind_of(kind).family.name == "SKY" or kind == "scatter"
