"""Shaders read the sun from properties of the scene, so a sphere takes no lamp along to another file."""

from typing import NamedTuple

import bpy

from ...looks import recipes
from . import ownership
from .graph import Graph, Value
from .groups import Group, Socket

PLAIN_SUN_RECIPE = recipes.of_facts("sun")  # of a group that gives only the direction
DIRECTION_KEY, LIGHT_KEY = "_spheres_sun_direction", "_spheres_sun_light"
DISC_KEY = "_spheres_sun_disc"  # the lamp's angle, and 1 if Cycles shows it to the camera
# While nothing stands in the air, its light is read from tables, which is quicker and has no grain. The first
# is then 1, for nodes, and the second 0, for drivers. Each takes a missing property for the opposite.
EMPTY_AIR_KEY, LIGHTS_PROPS_KEY = "_spheres_air_is_empty", "_spheres_air_lights_props"
ONE_SUN_KEY = "_spheres_has_one_sun"  # 1 in a preview, where clouds need take no other light
# Each of these holds the centre and the negated radius of a sphere that may eclipse the sun.
BODY_KEYS = tuple(f"_spheres_body_{number}" for number in range(3))


class Sun(NamedTuple):
    direction: Value  # in world space, and zero while the scene has no sun
    light: Value  # its colour times its strength
    exists: Value


def scene_property(graph: Graph, key: str) -> list[Value]:
    """Return the outputs Color, Vector, Fac and Alpha for a property of the scene."""
    return graph.outputs("ShaderNodeAttribute", attribute_type="VIEW_LAYER", attribute_name=key)


def scene_flag(graph: Graph, key: str) -> Value:
    return scene_property(graph, key)[2]


def _build(graph: Graph) -> list[Value]:
    direction = graph.unit(scene_property(graph, DIRECTION_KEY)[1])
    return [direction, scene_property(graph, LIGHT_KEY)[1], graph.length(direction)]


_SUN = Group(
    "Sphere Sun",
    "The scene's sun lamp",
    (),
    (
        Socket("Direction", "Vector", "Towards the sun"),
        Socket("Light", "Vector", "Its colour times its strength"),
        Socket("Exists", "Float", "1 if the scene has a sun"),
    ),
    _build,
    "ShaderNodeTree",
)


def sun_of(graph: Graph) -> Sun:
    return Sun(*_SUN(graph))


def is_sun_in_use() -> bool:
    saved = (ownership.recipe_of(each) for each in bpy.data.node_groups)
    return not {_SUN.recipe, PLAIN_SUN_RECIPE}.isdisjoint(saved)


def sunlight(graph: Graph, normal: Value) -> tuple[Value, Value]:
    """Return the sine of the sun's height over a surface, and 1 if there is a sun."""
    sun = sun_of(graph)
    return graph.dot(sun.direction, normal), sun.exists


def night_lights(graph: Graph, lights: Value) -> Value:
    """Return the lights where the sun does not shine, and black elsewhere."""
    with graph.frame("Only where the sun does not shine"):
        height, has_sun = sunlight(graph, graph.value("ShaderNodeNewGeometry", output="Normal"))
        return graph.mix(graph.smoothstep(height + has_sun - 1, -0.16, 0.02), lights, (0, 0, 0, 1))
