"""Results about one object that are too slow to work out at every redraw."""

from collections.abc import Callable
from typing import Any

import bpy
from bpy.app.handlers import persistent

_results: dict[int, dict[str, Any]] = {}


def until_changed(obj: Any, question: str, answer: Callable[[], Any]) -> Any:
    if obj.session_uid not in _results:
        _results.clear()
    known = _results.get(obj.session_uid, {})
    if question not in known:
        known[question] = answer()  # may itself set off an update
        _results[obj.session_uid] = known
    return known[question]


@persistent
def _forget(*arguments: Any) -> None:
    _results.clear()


@persistent
def _forget_if_reshaped(scene: Any, graph: Any) -> None:
    if _results and any(
        each.is_updated_geometry and isinstance(each.id, bpy.types.Object) for each in graph.updates
    ):
        _results.clear()


_handlers: Any = bpy.app.handlers
HANDLERS = (
    (_handlers.depsgraph_update_post, _forget_if_reshaped),
    (_handlers.frame_change_post, _forget_if_reshaped),
    *((each, _forget) for each in (_handlers.undo_post, _handlers.redo_post, _handlers.load_post)),
)
