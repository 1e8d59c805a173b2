"""Each layer is drawn as a panel of its own, as a modifier is."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from bpy.types import Context, Object, UILayout

from ...building.parts import notices_of
from ...errors import SphereError, warnings_to
from ...layers.layer import Family
from ...settings.entries import Entry
from ...settings.short_names import short_names_of
from ...settings.sphere import Sphere
from ..images.inputs import inputs_for
from ..state import stored
from ..state.changes import until_changed
from .settings_layout import draw_setting, folded_panel, paragraph

_MOST_UNFOLDED = 10  # settings. A layer with more folds its rare ones away.


def draw_layers(layout: UILayout, context: Context, root: Object) -> None:
    """Draw a sphere's layers in the Properties editor."""
    sphere, items = stored.as_accepted(root), stored.record_of(root).layers
    notices = notices_of(sphere)
    for position, item in enumerate(each for each in items if each.kind):
        group = stored.settings_of_item(item)
        entry = sphere.entries[group.index]
        needs = [*notices.get(entry.index, ()), *filter(None, [item.needs])]
        header, body = layout.panel(f"spheres_layer_{entry.name}")
        _draw_header(header, item, entry, position, has_notice=bool(needs))
        if body is None:
            continue
        column = body.column()
        column.active = entry.layer.enabled
        _draw_notices(column, context, entry, needs)
        shown = entry.layer.shown_settings(entry.below)
        folded = [each for each in shown if each.is_rare] if len(shown) > _MOST_UNFOLDED else []
        for setting in (each for each in shown if each not in folded):
            draw_setting(
                column, stored.list_owner(root, entry, setting.name) if setting.record else group, setting
            )
        if folded and (more := folded_panel(body, "More", key=entry.name)):
            for setting in folded:
                draw_setting(more, group, setting)
        if entry.layer.joins:
            _draw_unmatched(body, context, root, entry)
        for tool in entry.layer.tools if not entry.number else ():  # A tool works on the first of its kind.
            button = column.operator(tool.operator, text=tool.label, icon=tool.icon)
            for name, value in tool.options.items():
                setattr(button, name, value)
    layout.menu("SPHERES_MT_add_layer", icon="ADD")


def _draw_unmatched(layout: UILayout, context: Context, root: Object, entry: Entry) -> None:
    def find() -> Mapping[str, Mapping[str, list[str]]]:
        with suppress(SphereError), warnings_to(lambda message: None):
            return inputs_for(stored.as_built(root)).unmatched()
        return {}

    for kind, names in until_changed(root, "unmatched", find).get(entry.name, {}).items():
        title = f"{len(names):,} {kind} without a partner"
        if names and (body := folded_panel(layout, title, key=entry.name)):
            paragraph(body, context, "; ".join(names))


def _draw_header(header: UILayout, item: Any, entry: Entry, position: int, *, has_notice: bool) -> None:
    header.use_property_split = False
    header.label(text="", icon="ERROR" if has_notice else entry.layer.icon)
    header.prop(item, "name", text="")
    buttons = header.row(align=True)
    icon: Any = "RESTRICT_VIEW_OFF" if entry.layer.enabled else "RESTRICT_VIEW_ON"
    buttons.prop(stored.settings_of_item(item), "enabled", text="", icon=icon)
    for step, icon in (-1, "TRIA_UP"), (1, "TRIA_DOWN"):
        move: Any = buttons.operator("spheres.move_layer", text="", icon=icon)
        move.index, move.step = position, step
    remove: Any = header.operator("spheres.remove_layer", text="", icon="X", emboss=False)
    remove.index = position


def _draw_notices(layout: UILayout, context: Context, entry: Entry, notices: Sequence[str]) -> None:
    for notice in notices:
        text = entry.in_panel_words(notice)
        paragraph(layout, context, text[0].upper() + text[1:], "INFO")


def draw_short_layers(
    layout: UILayout, context: Context, sphere: Sphere, base: Sphere, operator: Any
) -> None:
    """Draw the first layer of each kind in the redo panel, through its short names.

    A layer of the `base` stays in view when it is turned down to 0, so that its slider is not taken away.
    """
    entries = {
        type(each.layer): each for source in (base, sphere) for each in source.entries if not each.number
    }
    notices, present = notices_of(sphere), set(map(type, sphere.layers))
    root = stored.root_of(context.active_object)
    for index, item in enumerate(stored.record_of(root).layers if root else ()):
        notices.setdefault(index, []).extend(filter(None, [item.needs]))
    for place, (kind, entry) in enumerate(entries.items()):
        # What is added here opens. Of a preset's layers only the first does, so that the panel fits a window.
        is_closed = place > 0 and kind in map(type, operator.preset_sphere.layers)
        header, body = layout.panel(f"spheres_redo_{kind.kind}_{is_closed}", default_closed=is_closed)
        header.label(text=entry.name, icon=kind.icon, translate=False)
        button = header.row()
        button.emboss, button.use_property_split = "NONE", False
        button.prop_enum(operator.properties, "remove_layer", kind.kind.upper(), text="", icon="X")
        if body is None:
            continue
        column, names = body.column(), short_names_of(kind)
        _draw_notices(column, context, entry, notices.get(entry.index, ()) if kind in present else ())
        for setting in entry.layer.shown_settings(entry.below):
            if setting.name in names and not (setting.is_rare and kind.family is Family.DATA):
                draw_setting(column, operator, setting, names[setting.name])
    row = layout.row()
    row.use_property_split = False
    row.prop(operator.properties, "add_layer", text="")
