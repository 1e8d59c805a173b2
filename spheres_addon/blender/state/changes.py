"""This caches results about one object that are too slow to work out at every redraw."""

from collections.abc import Callable
from typing import Any

import bpy
from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Object, Scene

_results: dict[str, tuple[int, Any]] = {}  # for each question, the last object asked about and its answer


def until_changed(obj: Object, question: str, answer: Callable[[], Any]) -> Any:
    if question not in _results or _results[question][0] != obj.session_uid:
        _results[question] = obj.session_uid, answer()
    return _results[question][1]


@persistent
def _forget(*arguments: Any) -> None:
    _results.clear()


@persistent
def _forget_if_reshaped(scene: Scene, graph: Depsgraph) -> None:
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
