"""Nodes are laid out from left to right, in labelled frames."""

from collections import Counter, defaultdict
from itertools import groupby
from typing import Any

from bpy.types import NodeTree

_SPACING = 50
_ROW = 24  # the height of one socket or option


def arrange_nodes(tree: NodeTree, made: list[tuple[str, Any]], links: list[tuple[Any, Any]]) -> None:
    """Put each run of nodes with one frame's label right of the run before.

    A node is always made after those that feed it, so every link then runs to the right.
    """
    targets = defaultdict(list)
    for source, target in links:
        targets[source].append(target)
    runs = [(label, [node for _, node in run]) for label, run in groupby(made, key=lambda each: each[0])]
    left, places = 0.0, dict[Any, tuple[float, float]]()
    for _, nodes in runs:
        left = _arrange_run(nodes, targets, left, places) + 2 * _SPACING
    # Setting each node's own would make Blender update the whole tree each time.
    tree.nodes.foreach_set("location", [part for each in tree.nodes for part in places.get(each, (0, 0))])
    for label, nodes in runs:
        if label:
            frame = tree.nodes.new("NodeFrame")
            frame.label = label
            for node in nodes:
                node.parent = frame
    tree.nodes.foreach_set("select", [False] * len(tree.nodes))


def _arrange_run(
    nodes: list[Any], targets: dict[Any, list[Any]], left: float, places: dict[Any, tuple[float, float]]
) -> float:
    """Place the nodes in columns, each just left of the first that it feeds. Return the right edge."""
    depths: dict[Any, int] = {}
    for node in reversed(nodes):
        depths[node] = max((depths[each] + 1 for each in targets[node] if each in depths), default=0)
    for depth in range(max(depths.values()), -1, -1):
        column, top = [node for node in nodes if depths[node] == depth], 0
        for node in column:
            places[node] = left, top
            top -= _height_of(node) + _SPACING
        left += max(node.width for node in column) + _SPACING
    return left


def _height_of(node: Any) -> int:
    """Return an estimate, since Blender knows a node's size only once it is drawn."""
    if node.hide:
        return _ROW * len(node.inputs) // 3
    shown = Counter(each.type == "VECTOR" and not each.is_linked for each in node.inputs if each.enabled)
    has_large_body = node.type in ("VALTORGB", "TEX_IMAGE", "TEX_ENVIRONMENT")
    return _ROW * (len(node.outputs) + shown[False] + 4 * shown[True] + (8 if has_large_body else 3))
