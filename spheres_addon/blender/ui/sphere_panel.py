"""The Properties editor has a Sphere panel, with these buttons."""

import random
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Context, Event, Object, Operator, Panel, UILayout

from ...building.parts import notices_of
from ...errors import SphereError, listed, warn
from ...files.cache import clear_file_caches
from ...outputs.dome_lists import DOME_FILES
from ...settings.sphere import Sphere
from ..linked_files import readable
from ..mesh.updating import opening_width, thinnest_wall
from ..paths import resolved
from ..state import saving, stored
from ..state.assembly import Assembly
from ..state.changes import until_changed
from ..state.edits import edits_of
from ..state.live import rebuild_what_is_ready
from ..state.removals import edits_lost_by_rebuild
from ..versions import is_marked
from .layer_layout import draw_layers
from .operator_base import RefusingOperator, in_object_mode, panel_root
from .settings_layout import Icon, as_length, draw_sections, draw_shape, paragraph
from .tools.descent_tools import offer_lift
from .tools.picking import offer_landing
from .tools.view_tools import needs_sun, offer_sun, offer_true_colors


class SPHERES_OT_manual(Operator):
    """Open the folder with the manual"""

    bl_idname, bl_label = "spheres.manual", "Spheres Manual"
    bl_options = {"INTERNAL"}  # noqa: RUF012

    def execute(self, context: Context) -> set[Any]:
        # The extension holds the manual, and a checkout has it beside the package.
        package = Path(__file__).parents[2]
        folder = package / "docs" if (package / "docs").is_dir() else package.parent / "docs"
        return bpy.ops.wm.path_open(filepath=str(folder))


class SPHERES_OT_rebuild(RefusingOperator):
    """Build the active sphere again from its stored settings. Edits made by hand to its mesh are lost"""

    bl_idname, bl_label = "spheres.rebuild", "Rebuild Sphere"

    def invoke(self, context: Context, event: Event) -> set[Any]:
        with suppress(SphereError):  # `run` reports it
            saving.adopt(panel_root(context))
            with in_object_mode(context.active_object or panel_root(context)):
                found = edits_lost_by_rebuild(panel_root(context))
            if found:
                shown = found if len(found) <= 4 else [*found[:4], "more"]
                text = f"This discards {listed(shown)}."
                return context.window_manager.invoke_confirm(
                    self,
                    event,
                    title="Discard your edits?",
                    message=text,
                    confirm_text="Discard",
                    icon="WARNING",
                )
        return self.execute(context)

    def run(self, context: Context) -> None:
        saving.adopt(root := panel_root(context))
        with in_object_mode(context.active_object or root):
            rebuild_what_is_ready(root, stored.as_set(root), discard=True)
        stored.record_of(root).warning = ""


class SPHERES_OT_new_seed(RefusingOperator):
    """Roll another world for the active sphere"""

    bl_idname, bl_label = "spheres.new_seed", "New Seed"

    def run(self, context: Context) -> None:
        record = stored.record_of(panel_root(context))
        settings = getattr(record, record.type)
        settings.seed = (settings.seed + random.randrange(1, 100_000)) % 100_000
        if record.error:
            raise SphereError(record.error)


class SPHERES_OT_reload(RefusingOperator):
    """Read the active sphere's files again. Edits made by hand are kept"""

    bl_idname, bl_label = "spheres.reload", "Reload Files"

    def run(self, context: Context) -> None:
        saving.adopt(root := panel_root(context))
        clear_file_caches()
        if packed := [
            name for name, path in stored.as_set(root).paths().items() if readable(path) != resolved(path)
        ]:
            warn(f"what is packed is not read from disk: unpack {listed(packed)} first")
        with in_object_mode(context.active_object or root):
            rebuild_what_is_ready(root, stored.as_set(root), reread=True)


class SPHERES_PT_sphere(Panel):
    bl_space_type, bl_region_type, bl_context = "PROPERTIES", "WINDOW", "data"
    bl_label = "Sphere"
    bl_options = {"HIDE_HEADER"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Context) -> bool:
        return stored.root_of(context.object) is not None

    def draw(self, context: Context) -> None:
        # Only a panel without a header of its own comes before Blender's, at the top.
        outer: Any = self.layout
        header, layout = outer.panel("spheres_sphere")
        header.label(text=self.bl_label)
        if layout:
            self._draw_body(layout, context)

    def _draw_body(self, layout: UILayout, context: Context) -> None:
        root = stored.root_of(context.object)
        record = stored.record_of(root)
        try:
            sphere = stored.as_accepted(root)
        except SphereError as error:
            paragraph(layout, context, str(error), "ERROR")
            return
        layout.label(text=sphere.label, icon=sphere.icon)
        row = layout.row()
        row.prop(record, "live")
        row.operator("spheres.rebuild", text="Rebuild", icon="FILE_REFRESH")
        row.operator("spheres.export", text="", icon="EXPORT")
        row.operator("spheres.manual", text="", icon="HELP")
        for text, icon in _notices(root, context):
            paragraph(layout, context, text[0].upper() + text[1:], icon)
        offer_sun(layout, context, root)
        offer_true_colors(layout, context, root)
        if sphere.is_seen_up_close:
            offer_lift(layout, context)
        settings = getattr(record, sphere.type_name)
        draw_shape(layout, context, sphere, settings)
        if not sphere.traits.pattern or sphere.traits.is_world:  # A ball is no world.
            _draw_buttons(layout, sphere)
        _draw_file_buttons(layout, sphere)
        if body := draw_sections(layout, sphere, settings).get("Animation"):
            body.use_property_decorate = True
            for name, dial in stored.as_built(root).dials_in_use().items():
                if is_marked(root, name):
                    body.prop(root, f'["{name}"]', text=dial.label, slider=dial.slider_end < 360)
        layout.separator()
        draw_layers(layout, context, root)


def _draw_buttons(layout: UILayout, sphere: Sphere) -> None:
    if sphere.is_seeded:
        layout.operator("spheres.new_seed", icon="RNDCURVE")
    if sphere.traits.has_relief or sphere.traits.scatters:
        offer_landing(layout)
    if sphere.is_seen_up_close or sphere.is_seeded or sphere.traits.air_depth or sphere.traits.has_relief:
        row = layout.row(align=True)
        row.operator("spheres.frame_view", icon="VIEW_CAMERA")
        row.operator("spheres.fit_to_camera" if sphere.is_seen_up_close else "spheres.make_adaptive")
    elif sphere.traits.has_data:
        layout.operator("spheres.frame_view", icon="VIEW_CAMERA")
    if needs_sun(sphere):
        row = layout.row(align=True)
        row.operator("spheres.aim_sun", icon="LIGHT_SUN")
        if sphere.traits.scatters:
            row.operator("spheres.put_in_air")


def _draw_file_buttons(layout: UILayout, sphere: Sphere) -> None:
    if sphere.traits.scatters:
        layout.operator("spheres.export_sky", icon="WORLD")
    if sphere.traits.has_relief:
        layout.operator("spheres.export_maps", icon="IMAGE_DATA")
    if sphere.base or sphere.mark_struts:
        row = layout.row(align=True)
        row.label(text="Export", icon="MOD_WIREFRAME")
        for key in DOME_FILES:
            row.operator("spheres.export_struts", text=key.title()).content = key.upper()
    if sphere.paths():
        layout.operator("spheres.reload", icon="FILE_CACHE")


def _beside_layers(root: Object) -> str:
    """Return the last warning without what the layers say in their own panels."""
    record = stored.record_of(root)
    text = record.warning
    for said in (
        *chain(*notices_of(stored.as_accepted(root)).values()),
        *(each.needs for each in record.layers),
    ):
        text = text.replace(said, "")
    return "; ".join(filter(None, text.split("; ")))


def _notices(root: Object, context: Context) -> Iterator[tuple[str, Icon]]:
    record = stored.record_of(root)
    if record.error:
        yield record.error, "CANCEL"
    if warning := _beside_layers(root):
        yield warning, "ERROR"
    if context.mode != "OBJECT":
        yield "Outside Object Mode, changes wait for Rebuild", "INFO"
    elif stored.has_pending_changes(root):
        if not warning:  # a warning has said why already
            yield "Changes wait for Rebuild", "INFO"
    elif found := until_changed(root, "edits", lambda: edits_of(root)):
        yield f"It has {listed(found)}. A change that would lose that waits for Rebuild", "INFO"
    if (least := until_changed(root, "wall", lambda: thinnest_wall(Assembly.of(root).body))) is not None:
        yield f"Thinnest wall: {as_length(least)}", "INFO"
    if (width := until_changed(root, "opening", lambda: opening_width(Assembly.of(root).body))) is not None:
        yield f"Opening in the base: {as_length(width) if width else 'none'}", "INFO"
