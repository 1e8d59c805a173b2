"""Blender's real window under Xvfb, worked with the mouse and keyboard. See `run_tests.py --window`."""

import json
import os
import subprocess
import time
from pathlib import Path

import pytest

WIDTH, HEIGHT, PATIENCE = 1400, 900, 90
FACES = "[len(each.data.polygons) for each in bpy.data.objects if each.spheres.type]"
ORPHANS = "[each.name for each in (*bpy.data.meshes, *bpy.data.node_groups) if not each.users]"


class Window:
    def __init__(self, folder, display):
        self.folder, self.environment = folder, os.environ | {"DISPLAY": display}

    def ask(self, code):
        """The value of the last of some statements, which Blender runs between two events."""
        (draft := self.folder / "asking").write_text(code)
        draft.rename(self.folder / "question")
        deadline = time.monotonic() + PATIENCE
        while not (answer := self.folder / "answer").exists():
            assert time.monotonic() < deadline, "Blender does not answer"
            time.sleep(0.02)
        result = json.loads(answer.read_text())
        answer.unlink()
        return result

    def expect(self, code, value):
        deadline = time.monotonic() + PATIENCE / 3
        while (found := self.ask(code)) != value and time.monotonic() < deadline:
            pass
        assert found == value

    def do(self, *actions):
        for action in actions:
            subprocess.run(["xdotool", *action.split()], env=self.environment, check=True)
            for _ in range(4):  # each answer means one more round of events and drawing
                self.ask("0")

    def point_at(self, x, y):
        self.do(f"mousemove {x - 2} {y}", f"mousemove {x} {y}")

    def corner(self, area, region):
        """The top left of a region, in the screen's pixels."""
        x, top = self.ask(
            f"r = next(r for r in area({area!r}).regions if r.type == {region!r}); r.x, r.y + r.height"
        )
        return x, HEIGHT - top

    def click(self, area, region, right, down):
        x, y = self.corner(area, region)
        self.point_at(x + right, y + down)
        self.do("click 1")

    def type_into(self, area, region, right, down, text):
        self.click(area, region, right, down)
        self.do("key ctrl+a", f"type {text}", "key Return")

    def undo(self):
        self.point_at(700, 200)
        self.do("key ctrl+z")


@pytest.fixture
def window(tmp_path):
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as server:
        window = Window(tmp_path, ":" + server.stdout.readline().strip())
        command = [
            os.environ["SPHERES_TEST_BLENDER"],
            "--factory-startup",
            "-p",
            "0",
            "0",
            str(WIDTH),
            str(HEIGHT),
        ]
        command += ["--python", Path(__file__).with_name("remote_control.py"), "--", tmp_path]
        with (tmp_path / "log").open("w") as log:
            blender = subprocess.Popen(command, env=window.environment, stdout=log, stderr=log)
        try:
            window.ask("area('PROPERTIES').spaces[0].context = 'DATA'; 0")
            yield window
        finally:
            blender.kill()
            blender.wait()
            server.terminate()
    assert "Traceback" not in (tmp_path / "log").read_text()


def test_add_redo_undo_and_edit_later(window):
    # The last run's texture is remembered, but has since gone.
    window.ask("last = bpy.context.window_manager.operator_properties_last; 0")
    window.ask("last('spheres.add_icosphere').texture = 'gone.png'; 0")
    add_from_menu(window, "Down", "Down")
    window.expect(FACES, [320])
    window.click("VIEW_3D", "HUD", 14, 12)
    window.type_into("VIEW_3D", "HUD", 200, 90, "7")
    window.expect(FACES, [980])
    assert window.ask(ORPHANS) == []
    window.undo()
    window.expect(FACES, [])

    window.do("key ctrl+shift+z")
    window.expect(FACES, [980])
    window.type_into("PROPERTIES", "WINDOW", 170, 194, "2")
    window.expect(FACES, [80])
    window.undo()
    window.expect(FACES, [980])
    window.type_into("PROPERTIES", "WINDOW", 170, 194, "0")
    window.expect(
        "r = bpy.data.objects['Icosphere'].spheres; r.icosphere.resolution, bool(r.error)", [7, True]
    )


def test_pick_copies_a_marker_s_coordinates_and_every_panel_draws(window):
    window.ask("bpy.data.batch_remove(list(bpy.data.objects)); o = bpy.context.scene.spheres_overlay; 0")
    window.ask(
        "o.vertices = o.normals = o.tangents = True; area('VIEW_3D').spaces[0].show_region_ui = True; 0"
    )
    others = {"add_node", "add_layer", "add_from_pictures"}
    for name in set(window.ask("[name for name in dir(bpy.ops.spheres) if 'add_' in name]")) - others:
        assert window.ask(f"bpy.ops.spheres.{name}(location=(0, 40, 0))") == ["FINISHED"]
        window.point_at(700, 200)

    window.ask("bpy.ops.mesh.primitive_cube_add(size=0.4); marker = bpy.context.view_layer.objects.active; 0")
    window.ask("bpy.ops.spheres.add_goldberg(radius=3); marker.select_set(True); 0")
    assert window.ask("bpy.ops.spheres.place(latitude=12.5, longitude=-40)") == ["FINISHED"]
    window.point_at(700, 200)
    window.do("key F3", "type Pick", "key space", "type Coordinates", "key Return", "click 4")
    x, y = window.ask(
        "from bpy_extras.view3d_utils import location_3d_to_region_2d as seen; "
        "r = area('VIEW_3D').regions[-1]; "
        "p = seen(r, r.data, marker.matrix_world.translation); round(r.x + p.x), round(r.y + p.y)"
    )
    window.point_at(x, HEIGHT - y)
    window.do("click 1")
    window.expect(
        "[round(float(each), 4) for each in bpy.context.window_manager.clipboard.split(', ')]", [12.5, -40]
    )


def add_from_menu(window, *last_keys):
    window.point_at(300, 200)
    window.do(
        *(f"key {key}" for key in ("shift+a", "Down", "Right", "Up", "Up", "Right", *last_keys, "Return"))
    )


def test_both_panels_hold_their_changes_and_rebuild_asks_first(window):
    add_from_menu(window, "Down", "Down")
    window.expect(FACES, [320])
    window.type_into("PROPERTIES", "WINDOW", 170, 194, "2")
    window.expect(FACES, [80])
    window.click("VIEW_3D", "HUD", 14, 12)
    window.type_into("VIEW_3D", "HUD", 200, 68, "2")  # the radius
    window.expect("bpy.data.objects['Icosphere'].spheres.icosphere.radius", 2)
    window.expect(FACES, [80])

    window.ask("ball = bpy.data.objects['Icosphere']; ball.data.vertices[0].co.z = 3; 0")
    height = "ball.data.vertices[0].co.z"
    for key, expected in ("Escape", 3), ("Return", 2):
        window.point_at(700, 200)
        window.do("key F3", "type Rebuild", "key space", "type Sphere", "key Return")
        assert window.ask(height) == 3
        window.do(f"key {key}")
        window.expect(height, expected)

    window.ask(
        f"ball.spheres.icosphere.texture = {str(Path(__file__).parents[1] / 'fixtures/heights.png')!r}; 0"
    )
    window.expect("area('VIEW_3D').spaces[0].shading.color_type", "TEXTURE")


def test_selecting_a_planet_s_empty_selects_all_of_it(window):
    window.ask("bpy.data.batch_remove(list(bpy.data.objects)); 0")
    add_from_menu(window, *["Up"] * 8)  # past the three menus, and the four types after it
    window.do("key alt+a")
    window.ask("bpy.data.objects['Planet'].select_set(True); 0")
    window.expect("len(bpy.context.view_layer.objects.selected)", 25)
    window.do("key Delete")
    window.expect("len(bpy.data.objects)", 0)


def test_the_export_dialog_writes_a_file_and_adds_no_undo_step(window, tmp_path):
    add_from_menu(window, "Down", "Down")
    window.expect(FACES, [320])
    window.ask("bpy.context.preferences.view.filebrowser_display_type = 'SCREEN'; 0")
    window.ask(
        f"bpy.ops.spheres.export('INVOKE_DEFAULT', True, filepath={str(tmp_path / 'a')!r}, bake=64); 0"
    )
    window.point_at(700, 400)
    window.do("key Return")
    window.expect(f"__import__('os').path.exists({str(tmp_path / 'Icosphere.glb')!r})", True)
    window.undo()
    window.expect(FACES, [])


def test_a_list_of_records_is_edited_in_the_redo_panel_and_in_the_sphere_panel(window):
    reach = "round(max(each.co.length for each in bpy.context.view_layer.objects.active.data.vertices), 2)"
    add_from_menu(window, *["Down"] * 13)
    window.click("VIEW_3D", "HUD", 14, 12)
    window.click("VIEW_3D", "HUD", 275, 112)  # the list's plus
    window.expect(reach, 1.5)
    window.type_into("VIEW_3D", "HUD", 200, 244, "0.2")  # the new item's height
    window.expect(reach, 1.2)
    window.click("PROPERTIES", "WINDOW", 194, 219)  # plus
    window.expect(reach, 1.7)
    window.click("PROPERTIES", "WINDOW", 194, 239)  # minus
    window.expect(reach, 1.2)
    window.undo()
    window.expect(reach, 1.7)


def test_a_click_on_the_air_moves_and_deletes_the_world_and_the_outliner_picks_a_part(window):
    chosen = "layer.objects.active.name, len(layer.objects.selected)"
    window.ask("bpy.data.batch_remove(list(bpy.data.objects)); layer = bpy.context.view_layer; 0")
    window.ask("bpy.ops.spheres.add_icosphere(radius=2, atmosphere=0.1, clouds=0.3); 0")
    middle = window.ask("r = area('VIEW_3D').regions[-1]; r.x + r.width // 2, r.y + r.height // 2")
    for _ in range(2):  # the second click comes when the whole is selected already
        window.point_at(middle[0] + 20, HEIGHT - middle[1] - 20)
        window.do("click 1")
        window.expect(chosen, ["Icosphere", 3])
    window.do("key alt+a", "click 1")
    window.expect(chosen, ["Icosphere", 3])
    window.do("key g", "key x", "key 1", "key Return")
    window.expect("[obj.matrix_world.translation.x for obj in layer.objects]", [1, 1, 1])

    window.click("OUTLINER", "WINDOW", 50, 52)
    window.click("OUTLINER", "WINDOW", 150, 92)
    window.do("mousemove 700 200")
    assert window.ask(chosen) == ["Icosphere_Atmosphere", 1]

    window.point_at(middle[0] + 20, HEIGHT - middle[1] - 20)
    window.do("key alt+a", "click 1")
    window.expect(chosen, ["Icosphere", 3])
    window.do("key Delete")
    window.expect("len(bpy.data.objects)", 0)


def test_a_node_is_added_from_the_editor_s_menu(window):
    window.ask("bpy.ops.spheres.add_procedural(type='octasphere'); editor = area('VIEW_3D'); 0")
    window.ask("editor.ui_type = 'GeometryNodeTree'; 0")
    window.point_at(300, 200)
    window.do("key shift+a", "type Fibonacci", "key Return", "mousemove 400 300", "click 1")
    window.expect("editor.spaces[0].edit_tree.nodes.active.node_tree.name", "Fibonacci Points")


def test_a_click_places_a_stamp_and_paint_makes_land(window):
    window.ask("bpy.data.batch_remove(list(bpy.data.objects)); layer = bpy.context.view_layer; 0")
    window.ask("bpy.ops.spheres.add_icosphere(radius=3, terrain='PLATES', ocean=1, resolution=24); 0")
    in_panel = "with bpy.context.temp_override(window=main, area=area('PROPERTIES')): "
    window.ask("main = bpy.context.window_manager.windows[0]; 0")
    highest = "max(each.co.length for each in layer.objects.active.data.vertices) > 3.001"
    x, y = window.ask("r = area('VIEW_3D').regions[-1]; r.x + r.width // 2, r.y + r.height // 2")
    window.point_at(x, HEIGHT - y)
    assert window.ask(in_panel + "started = bpy.ops.spheres.pick('INVOKE_DEFAULT', stamp=True); started") == [
        "RUNNING_MODAL"
    ]
    window.do("click 1")
    window.expect("len(layer.objects.active.spheres.icosphere.stamps)", 1)
    window.ask("layer.objects.active.spheres.icosphere.stamps_remove = True; 0")
    window.expect(highest, False)
    window.ask(in_panel + "bpy.ops.spheres.paint_land(); 0")
    # Debian's Blender has no brushes to make a stroke with.
    window.ask("image = bpy.context.scene.tool_settings.image_paint.canvas; image.pixels = [1] * 2**23; 0")
    window.ask(in_panel + "bpy.ops.spheres.reload(); 0")
    window.expect(highest, True)
    assert window.ask("layer.objects.active.mode") == "TEXTURE_PAINT"


def test_the_redo_panel_of_every_preset_fits_the_window(window):
    window.ask("main = bpy.context.window_manager.windows[0]; view = area('VIEW_3D'); 0")
    add_from_menu(window, "Down", "Down")
    window.click("VIEW_3D", "HUD", 14, 12)
    for name in window.ask("[name for name in dir(bpy.ops.spheres) if 'add_world' in name]"):
        window.ask(
            "with bpy.context.temp_override(window=main, area=view, region=view.regions[-1]): "
            f"bpy.ops.spheres.{name}('INVOKE_DEFAULT', True, resolution=2, erosion=0.01, rivers=0); 0"
        )
        window.point_at(700, 200)
        assert 250 < window.ask("next(r.height for r in view.regions if r.type == 'HUD')") < 710, name


def test_a_world_brings_a_sun_in_its_undo_step_and_the_view_keeps_its_mode(window):
    kinds = "sorted(each.data.type for each in bpy.data.objects if each.type == 'LIGHT')"
    window.point_at(300, 200)
    window.do(*(f"key {key}" for key in ("shift+a", "Down", "Right", "Up", "Right", "Return")))
    window.expect(kinds, ["POINT", "SUN"])
    assert window.ask("shown = area('VIEW_3D').spaces[0].shading; shown.type, shown.color_type") == [
        "SOLID",
        "TEXTURE",
    ]
    window.undo()
    window.expect(kinds, ["POINT"])

    window.do("key ctrl+shift+z")
    picture = "sum(bpy.data.images['Solid View'].pixels[:])"
    before = window.ask(picture)
    window.ask("bpy.data.objects['Earth-like'].spheres.icosphere.seed = 1; 0")
    window.expect(f"{picture} != {before}", True)


def test_the_redo_panel_adds_and_removes_a_layer(window):
    layers = "bpy.data.objects['Icosphere'].spheres.layers.keys()"
    add_from_menu(window, "Down", "Down")
    window.click("VIEW_3D", "HUD", 14, 12)
    window.click("VIEW_3D", "HUD", 140, 285)
    window.do("key t")
    window.expect(layers, ["Terrain"])
    window.click("VIEW_3D", "HUD", 275, 311)
    window.expect(layers, [])


def test_a_click_lands_on_a_world_and_one_undo_takes_it_back(window):
    window.ask("bpy.data.batch_remove(list(bpy.data.objects)); bpy.context.scene.frame_end = 2; 0")
    window.ask("main = bpy.context.window_manager.windows[0]; view = area('VIEW_3D'); 0")
    in_view = "with bpy.context.temp_override(window=main, area=view, region=view.regions[-1]): "
    window.ask(in_view + "bpy.ops.spheres.add_adaptive('EXEC_DEFAULT', True, radius=3, edge_angle=20); 0")
    x, y = window.ask("r = view.regions[-1]; r.x + r.width // 2, r.y + r.height // 2")
    window.point_at(x, HEIGHT - y)
    window.ask(in_view + "bpy.ops.spheres.pick('INVOKE_DEFAULT', True, land=True); 0")
    window.do("click 1")
    sizes = "[each.spheres.adaptive.radius > 1e6 for each in bpy.data.objects if each.spheres.type]"
    window.expect(sizes, [True])
    assert window.ask("view.spaces[0].clip_end") > 1e6
    window.undo()
    window.expect(sizes, [False])
    assert window.ask("bpy.context.scene.camera is None")
