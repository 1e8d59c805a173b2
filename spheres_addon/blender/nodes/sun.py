"""Shaders get the direction of the scene's sun. Drivers read it, so it works without the add-on."""

from typing import Any

import bpy
from bpy.app.handlers import persistent
from bpy.types import NodeTree, Object, Scene

from ...looks import recipes
from ..transaction import NewBlocks
from . import ownership
from .graph import Graph, Value

_RECIPE = recipes.of_facts("sun")
_NODE = "Towards the Sun"


def sun_group(new_blocks: NewBlocks) -> NodeTree:
    """Return the group that gives the direction, which is the zero vector while the scene has no sun."""
    if not (found := _groups()):
        tree: Any = new_blocks.add(bpy.data.node_groups.new("Sphere Sun", "ShaderNodeTree"))
        tree.interface.new_socket("Direction", in_out="OUTPUT", socket_type="NodeSocketVector")
        graph = Graph(tree)
        parts = graph.value("ShaderNodeCombineXYZ", name=_NODE, label=_NODE)
        graph.node("NodeGroupOutput", {0: graph.vector("NORMALIZE", parts)})
        graph.arrange()
        ownership.remember(tree, _RECIPE)
        found = [tree]
    follow(bpy.context.scene)
    return found[0]


def _groups() -> list[Any]:
    return [
        each for each in bpy.data.node_groups if ownership.recipe_of(each) == _RECIPE and not each.library
    ]


def _is_sun(obj: Any) -> bool:
    return obj.type == "LIGHT" and obj.data.type == "SUN" and not obj.hide_render


@persistent
def follow(scene: Scene, *others: object) -> None:
    """Keep the sun that the group has while that is in the scene, and else take the strongest."""
    for tree in (each for each in _groups() if _NODE in each.nodes):
        curves = tree.animation_data.drivers if tree.animation_data else ()
        own = next((each.targets[0].id for curve in curves for each in curve.driver.variables), None)
        if own and _is_sun(own) and scene.objects.get(own.name) == own:
            continue
        suns: list[Any] = list(filter(_is_sun, scene.objects)) if len(bpy.data.lights) else []
        if suns or curves:
            _aim(tree.nodes[_NODE], max(suns, key=lambda each: each.data.energy, default=None))


def _aim(node: Any, sun: Object | None) -> None:
    for axis, socket in enumerate(node.inputs):
        socket.driver_remove("default_value")
        socket.default_value = sun.matrix_world[axis][2] if sun else 0
        if sun:
            driver = socket.driver_add("default_value").driver
            driver.type, target = "SUM", driver.variables.new().targets[0]
            target.id, target.data_path = sun, f"matrix_world[2][{axis}]"


def sunlight(graph: Graph, normal: Value) -> tuple[Value, Value]:
    """Return the sine of the sun's height over a surface, and 1 if there is a sun."""
    sun = graph.value("ShaderNodeGroup", node_tree=sun_group(graph.new_blocks))
    return graph.vector("DOT_PRODUCT", sun, normal), graph.vector("LENGTH", sun)


_handlers: Any = bpy.app.handlers
HANDLERS = (_handlers.depsgraph_update_post, follow), (_handlers.render_init, follow)


def night_lights(graph: Graph, lights: Value) -> Value:
    """Return the lights where the sun does not shine, and black elsewhere."""
    with graph.frame("Only where the sun does not shine"):
        height, has_sun = sunlight(graph, graph.value("ShaderNodeNewGeometry", output="Normal"))
        return graph.mix(graph.smoothstep(height + has_sun - 1, -0.16, 0.02), lights, (0, 0, 0, 1))
