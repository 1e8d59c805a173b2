"""These groups read the air's tables, whose layout `fields/air` explains.

A material is made without knowing its air. Afterwards it gets copies of these groups that hold that air's
image, so a material that the user has made or edited follows the air's settings too.
"""

import re
from functools import partial
from math import pi
from typing import Any

import bpy
from bpy.types import Image, NodeTree

from ....fields.air import table
from ....fields.air.medium import COLUMNS_SIZE, Medium, column_table, sun_place
from ....looks import recipes
from ....looks.look import GeneratedImage
from ...images import datablocks
from ...transaction import NewBlocks
from .. import ownership
from ..graph import Graph, Value, ufunc
from ..groups import Socket, shader_group

_COLUMNS = GeneratedImage("Sphere Air Columns", recipes.of_facts("air columns"), column_table, is_data=True)
_TABLE_NODE = "Air Table"


def _pixel(graph: Graph, image: Image | None, size: tuple[int, int], row_and_column: Value) -> Value:
    """Read an image between its pixels, at a vector's Y and Z.

    EEVEE would read a smaller copy of an Image Texture where the place jumps, but not of this.
    """
    down, across = -pi / size[0], -2 * pi / size[1]
    angles = graph.vector(
        "MULTIPLY_ADD", row_and_column, (0, down, across), (0, (pi + down) / 2, pi + across / 2)
    )
    aim = graph.value("ShaderNodeVectorRotate", {0: (1, 0, 0), "Rotation": angles}, rotation_type="EULER_XYZ")
    return graph.value("ShaderNodeTexEnvironment", {"Vector": aim}, image=image)


def power(graph: Graph, vector: Value, exponent: Any) -> Value:
    """Return the power of a vector that is not negative."""
    return graph.value("ShaderNodeGamma", {0: vector, 1: exponent})


@shader_group(
    ".Sphere Air Columns",
    "The gas, dust and ozone on a stretch of a ray",
    (
        Socket("Least", "Float", "The line's least height"),
        Socket("Span", "Vector", "Its start, lowest point and end"),
    ),
    (Socket("Columns", "Vector", "Of gas, dust and ozone"),),
)
def columns(graph: Graph, least: Value, span: Value) -> list[Value]:
    image, (rows, across) = datablocks.generated(_COLUMNS, graph.new_blocks), COLUMNS_SIZE
    with graph.frame("The air between each of the three points and space"):
        heights = graph.clamp_vector(graph.vector("MULTIPLY_ADD", span, span, least), 0, 1)
        shrinking = 1 / (abs(span) + 1)
        places = power(graph, heights, 0.5) * (rows - 1), (1 - shrinking) * (across - 1)
        found = [
            _pixel(graph, image, COLUMNS_SIZE, graph.combine(0, row, column))
            for row, column in zip(*map(graph.separate, places), strict=True)
        ]
    with graph.frame("The stretch rises from its lowest point to both ends"):
        total: Any = (0, 0, 0)
        for column, weight in zip(found, graph.separate(shrinking * (-1, 2, -1)), strict=True):
            total = graph.vector("MULTIPLY_ADD", column, weight, total)
        return [ufunc.maximum(total, 0)]


@shader_group(
    ".Sphere Air Table",
    "The table of one air",
    (Socket("Place", "Vector", "The row as Y, and the column as Z"),),
    (Socket("Root", "Color", "The stored value"),),
)
def _stored(graph: Graph, place: Value) -> list[Value]:
    found = _pixel(graph, None, (table.HEIGHT, table.WIDTH), place)
    found.socket.node.name = _TABLE_NODE
    return [found]


@shader_group(
    ".Sphere Air Brightness",
    "The light along a ray, over that of even air in full sunlight",
    (
        Socket("Passing", "Float", "The line's least height, if it passes the ground"),
        Socket("Slope", "Float", "Else the sine of its angle with the ground"),
        Socket("Is Steep", "Float", "1 if it does not pass"),
        Socket("Height", "Float", "Of the eye"),
        Socket("Side", "Float", "1 if the ray rises there, and else −1"),
        Socket("Up", "Vector", "Where the line is lowest, or meets the ground"),
        Socket("Direction", "Vector", "Of the ray"),
        Socket("Sun", "Vector", "Its direction"),
    ),
    (
        Socket("Brightness", "Vector", "From four tiles"),
        Socket("Rough Brightness", "Vector", "From the nearest"),
    ),
)
def brightness(
    graph: Graph,
    passing: Value,
    slope: Value,
    is_steep: Value,
    height: Value,
    side: Value,
    up: Value,
    direction: Value,
    sun: Value,
) -> list[Value]:
    with graph.frame("The place within a tile"):
        line = ufunc.sqrt(ufunc.arcsin(slope) * ((table.STEEP_LINES - 1) ** 2 * 2 / pi))
        line = graph.math("MULTIPLY_ADD", ufunc.sqrt(passing), table.PASSING_LINES - 1, line)
        line = graph.math("MULTIPLY_ADD", is_steep, table.PASSING_LINES, line)
        within = graph.combine(0, sun_place(graph.dot(up, sun)) * (table.SUNS - 1), line)
    with graph.frame("The place among the tiles"):
        bearings = (graph.unit(graph.vector("CROSS_PRODUCT", up, each)) for each in (direction, sun))
        azimuth = ufunc.sqrt(ufunc.arccos(graph.dot(*bearings)) * ((table.AZIMUTHS - 1) ** 2 / pi))
        root = ufunc.power(graph.clamp((height - passing) / (1 - passing), 0, 1), 1 / 3)
        from_middle = graph.math("MULTIPLY_ADD", root, table.PLACES - 1, 0.5)
        tiles = graph.combine(0, azimuth, graph.math("MULTIPLY_ADD", from_middle, side, table.PLACES - 0.5))
        tile = (0, table.SUNS, table.LINES)
    with graph.frame("Four tiles, blended"):
        first = ufunc.floor(tiles)
        _, down, across = graph.separate(tiles - first)
        corner = graph.vector("MULTIPLY_ADD", first, tile, within)
        offsets = 0, (0, 0, tile[2]), (0, tile[1], 0), tile
        a, b, c, d = (_stored(graph, corner + each)[0] for each in offsets)
        blended = graph.mix(down, graph.mix(across, a, b), graph.mix(across, c, d))
    with graph.frame("The nearest tile"):
        (rough,) = _stored(graph, graph.vector("MULTIPLY_ADD", ufunc.floor(tiles + 0.5), tile, within))
    return [power(graph, each, table.ROOT) * table.LARGEST for each in (blended, rough)]


def surface_light(graph: Graph, root_height: Value, sine: Value) -> tuple[Value, Value]:
    """Return the share of the sunlight that arrives, and the radiance of white ground in the shade."""
    half = table.WIDTH // 2
    place = graph.vector(
        "MULTIPLY_ADD",
        graph.combine(0, root_height, sine),
        (0, table.SUNS - 1, (half - 1) / 2),
        (0, table.HEIGHT - table.SUNS, (half - 1) / 2),
    )
    sunlight, skylight = (
        power(graph, _stored(graph, place + each)[0], table.ROOT) * table.LARGEST
        for each in (0, (0, 0, half))
    )
    return sunlight, skylight


def _generated(medium: Medium) -> GeneratedImage:
    recipe = recipes.of_facts("air table", medium)
    return GeneratedImage("Sphere Air", recipe, partial(table.air_table, medium), is_data=True)


def _group_nodes(tree: Any) -> list[Any]:
    return [
        each for each in tree.nodes if each.type == "GROUP" and each.node_tree and not each.node_tree.library
    ]


def table_node(tree: NodeTree) -> Any:
    """Return the node with the air's image in a tree or in its groups, or None."""
    if ownership.recipe_of(tree) == _stored.recipe:
        return tree.nodes.get(_TABLE_NODE)
    groups = dict.fromkeys(each.node_tree for each in _group_nodes(tree))
    return next(filter(None, map(table_node, groups)), None)


def use_table(tree: NodeTree, medium: Medium, new_blocks: NewBlocks) -> None:
    """Make a tree's groups read this air's table."""
    wanted, replaced = _generated(medium), set()
    for node in _group_nodes(tree):
        if not (found := table_node(node.node_tree)):
            continue
        if found.image and found.image.get(datablocks.GENERATED) == wanted.recipe:
            continue
        if not ownership.has_recipe(node.node_tree):  # The user's own group stays the same group.
            use_table(node.node_tree, medium, new_blocks)
            continue
        replaced.add(node.node_tree)
        node.node_tree = _copy_for(node.node_tree, medium, new_blocks)
    for old in replaced:
        ownership.release(old, has_copy=True)
    if replaced:
        _take_free_names(tree)


def _copy_for(group: NodeTree, medium: Medium, new_blocks: NewBlocks) -> NodeTree:
    image, recipe = datablocks.generated(_generated(medium), new_blocks), ownership.recipe_of(group)
    equals = (
        each for each in bpy.data.node_groups if not each.library and ownership.recipe_of(each) == recipe
    )
    found = next((each for each in equals if getattr(table_node(each), "image", None) == image), None)
    if found and (found.name.startswith(".") or all(map(ownership.is_unedited, (found, group)))):
        return found
    copy = group.copy()
    if recipe == _stored.recipe:
        copy.nodes[_TABLE_NODE].image = image  # type: ignore[attr-defined]
        ownership.remember(copy, recipe)
    else:
        use_table(copy, medium, new_blocks)
    return copy


def _take_free_names(tree: NodeTree) -> None:
    """Drop the number from each copy's name, if the group that it was copied from is gone."""
    for group in {each.node_tree for each in _group_nodes(tree) if ownership.has_recipe(each.node_tree)}:
        if (name := re.sub(r"\.\d{3,}$", "", group.name)) not in bpy.data.node_groups:
            group.name = name
        _take_free_names(group)
