"""Spheres adds these entries to Blender's own menus."""

from pathlib import Path
from typing import Any

import bpy
from bpy.types import Context, Menu
from bpy.utils import previews

from ...settings.presets import BALLS, PRESETS
from ...settings.types.catalogue import SPHERE_TYPES
from .tools.picking import offer_landing

PRESET_PICTURES = Path(__file__).with_name("pictures")

_ROWS = 3
_previews: list[Any] = []


class SPHERES_MT_worlds(Menu):
    bl_label = "Worlds"

    def draw(self, context: Context) -> None:
        self.layout.operator_context = "INVOKE_REGION_WIN"
        names, columns = list(PRESETS), self.layout.row()
        for first in range(0, len(names), _ROWS):
            column = columns.column()
            for name in names[first : first + _ROWS]:
                column.template_icon(_picture_of(name), scale=4)
                column.operator(f"spheres.add_world_{name}", text=PRESETS[name].label)
        self.layout.separator()
        self.layout.operator("spheres.add_from_pictures", icon="FILE_FOLDER")


def _picture_of(preset: str) -> int:
    if not _previews:
        _previews.append(previews.new())
    if preset not in _previews[0]:
        _previews[0].load(preset, str(PRESET_PICTURES / f"{preset}.png"), "IMAGE")
    return _previews[0][preset].icon_id


def forget_pictures() -> None:
    while _previews:
        previews.remove(_previews.pop())


class SPHERES_MT_balls(Menu):
    bl_label = "Balls"

    def draw(self, context: Context) -> None:
        self.layout.operator_context = "INVOKE_REGION_WIN"
        for name, preset in BALLS.items():
            self.layout.operator(f"spheres.add_ball_{name}", text=preset.label)


class SPHERES_MT_add(Menu):
    bl_label = "Spheres"
    bl_options = {"SEARCH_ON_KEY_PRESS"}  # noqa: RUF012

    def draw(self, context: Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"
        for name, sphere_type in SPHERE_TYPES.items():
            if not (sphere_type.in_chunks and context.mode == "EDIT_MESH"):
                label = f"{sphere_type.label} in Chunks" if sphere_type.in_chunks else sphere_type.label
                layout.operator(f"spheres.add_{name}", text=label, icon=sphere_type.icon)
        layout.separator()
        layout.menu(SPHERES_MT_balls.__name__, icon="SHADING_TEXTURE")
        layout.menu(SPHERES_MT_worlds.__name__, icon="WORLD")
        if context.mode != "EDIT_MESH":
            layout.menu("SPHERES_MT_procedural", icon="GEOMETRY_NODES")


def _add(menu: Menu, context: Context) -> None:
    menu.layout.separator()
    menu.layout.menu(SPHERES_MT_add.__name__, icon="SPHERE")
    menu.layout.menu(SPHERES_MT_worlds.__name__, icon="WORLD")


def _add_node(menu: Menu, context: Context) -> None:
    if getattr(context.space_data, "tree_type", "") in ("GeometryNodeTree", "ShaderNodeTree"):
        menu.layout.menu("SPHERES_MT_nodes")


def _fix_uvs(menu: Menu, context: Context) -> None:
    menu.layout.separator()
    menu.layout.operator("spheres.fix_uvs")


class SPHERES_MT_object(Menu):
    bl_label = "Spheres"

    def draw(self, context: Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"
        for name in (
            "rebuild",
            "reload",
            "new_seed",
            "place",
            "pick",
            "frame_view",
            "aim_sun",
            "put_in_air",
            "make_adaptive",
            "fit_to_camera",
            "paint_land",
            "fix_uvs",
            "export_struts",
        ):
            layout.operator(f"spheres.{name}")
        offer_landing(layout)


def _object(menu: Menu, context: Context) -> None:
    menu.layout.separator()
    menu.layout.menu(SPHERES_MT_object.__name__)


def _export(menu: Menu, context: Context) -> None:
    menu.layout.operator("spheres.export", text="Sphere (.glb/.fbx/.usd/.obj/.stl)")
    menu.layout.operator("spheres.export_maps", text="Sphere Maps (.png/.exr)")
    menu.layout.operator("spheres.export_sky", text="Sphere Sky (.exr/.hdr/.png)")
    menu.layout.operator("spheres.export_sculpt_map", text="Sculpt Map (.png/.tga)")


def _convert(menu: Menu, context: Context) -> None:
    menu.layout.separator()
    menu.layout.operator_context = "INVOKE_DEFAULT"
    menu.layout.operator("spheres.convert_image")


ENTRIES = (
    (bpy.types.IMAGE_MT_image, _convert),
    (bpy.types.NODE_MT_add, _add_node),
    (bpy.types.VIEW3D_MT_mesh_add, _add),
    (bpy.types.VIEW3D_MT_object, _object),
    (bpy.types.VIEW3D_MT_uv_map, _fix_uvs),
    (bpy.types.TOPBAR_MT_file_export, _export),
)
