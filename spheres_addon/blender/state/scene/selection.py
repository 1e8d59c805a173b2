"""A sphere with parts is selected, copied, linked and deleted as one thing."""

from contextlib import suppress
from dataclasses import dataclass

import bpy
from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Object, Scene

from ....errors import SphereError
from ...versions import is_marked
from .. import saving, stored
from ..assembly import PARTS, Assembly, Relatives
from ..own_materials import separate_materials
from .camera import FRAMING


@dataclass
class _Seen:
    selected_root: int | None = None
    selected_part: int | None = None
    scene: int = 0
    objects: int = 0


_seen = _Seen()


@persistent
def _follow_scene(scene: Scene, graph: Depsgraph) -> None:
    layer = graph.view_layer
    has_changed = (len(layer.objects), scene.session_uid) != (_seen.objects, _seen.scene)
    if has_changed:
        _adopt_newcomers([each.id.original for each in graph.updates if isinstance(each.id, Object)])
    if len(layer.objects) < _seen.objects:
        _remove_leftovers()
    _seen.objects, _seen.scene = len(layer.objects), scene.session_uid
    if not bpy.app.background:  # a script selects just what it means
        _select_whole(layer)
        _notice_clicked_part(layer)


def _adopt_newcomers(newcomers: list[Object]) -> None:
    """Complete the spheres that arrived. Link brings only the root."""
    relatives = Relatives()
    for root in (obj for obj in newcomers if stored.record_of(obj).built):
        with suppress(SphereError):  # from a newer release
            saving.adopt(root)
            if not root.library:  # Duplicate shares the original's materials
                separate_materials(Assembly.of(root, relatives), edited_too=True)
                saving.separate_paint(root, relatives)
            if root.library and not any(each.library for each in root.users_collection):
                assembly = Assembly.of(root, relatives)
                absent = [key for key in assembly.objects if assembly.is_deleted(key, relatives)]
                if len(absent) == len(assembly.objects) - 1:
                    for key in absent:
                        assembly.link(key)


def _select_whole(layer: bpy.types.ViewLayer) -> None:
    """Select the parts with their root, once for each selection, so that a part can be deselected again."""
    root = layer.objects.active
    is_chosen = root is not None and is_marked(root, PARTS) and root.select_get(view_layer=layer)
    if is_chosen and root.session_uid != _seen.selected_root and root.mode == "OBJECT":
        for part in root[PARTS]:
            if part and part.parent == root and part.visible_get(view_layer=layer):
                part.select_set(True, view_layer=layer)
    _seen.selected_root = root.session_uid if is_chosen else None


def _lone_part(layer: bpy.types.ViewLayer) -> Object | None:
    """Return the active object, if it is one of a sphere's meshes and is selected without its root."""
    part = layer.objects.active
    if part is None or part.type != "MESH" or part.mode != "OBJECT" or not (part.parent and _is_part(part)):
        return None
    is_alone = part.select_get(view_layer=layer) and not part.parent.select_get(view_layer=layer)
    return part if is_alone and stored.root_of(part) == part.parent else None


def _notice_clicked_part(layer: bpy.types.ViewLayer) -> None:
    """Pass a click on a part to its sphere. A part that is picked in the Outliner stays selected alone."""
    part = _lone_part(layer)
    if part and part.session_uid != _seen.selected_part and not _is_picked_in_outliner(part):
        # The timer waits for any running script, which may have selected the part to work on it.
        bpy.app.timers.register(_select_root)
    _seen.selected_part = part.session_uid if part else None


def _is_picked_in_outliner(part: Object) -> bool:
    """Return whether an Outliner has the part without its root. It learns of a click only once drawn."""
    for window in bpy.context.window_manager.windows:
        for area in (each for each in window.screen.areas if each.type == "OUTLINER"):
            tree = next(each for each in area.regions if each.type == "WINDOW")
            with bpy.context.temp_override(window=window, area=area, region=tree):
                picked = bpy.context.selected_ids
            if part in picked and part.parent not in picked:
                return True
    return False


def _select_root() -> None:
    layer = bpy.context.view_layer
    part = _lone_part(layer)
    if part and part.parent.visible_get(view_layer=layer) and not part.parent.hide_select:
        part.parent.select_set(True, view_layer=layer)
        layer.objects.active = part.parent
        _select_whole(layer)


def _is_part(obj: Object) -> bool:
    return bool(stored.record_of(obj).part or stored.record_of(obj).chunk or is_marked(obj, FRAMING))


def _remove_leftovers() -> None:
    """Remove the parts of deleted spheres. Delete only unlinks a part, since its root points to it."""
    leftovers = [obj for obj in bpy.data.objects if not obj.users and not obj.parent and _is_part(obj)]
    if leftovers:
        bpy.data.batch_remove(leftovers)


HANDLERS = ((bpy.app.handlers.depsgraph_update_post, _follow_scene),)
