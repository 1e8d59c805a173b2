"""This table gives each look the function that builds its nodes."""

import pkgutil
from collections.abc import Callable
from importlib import import_module
from typing import Any

from ...looks.bodies.baked import BakedLook
from ...looks.bodies.cube_map import CubeMapLook
from ...looks.bodies.data import DataLook
from ...looks.bodies.flat import FlatLook, UnlitLook
from ...looks.bodies.gas import GasLook
from ...looks.bodies.image import ImageLook
from ...looks.bodies.panorama import PanoramaLook
from ...looks.bodies.pattern import PatternLook
from ...looks.bodies.ripple import RippleLook
from ...looks.bodies.star import StarLook
from ...looks.bodies.starfield import StarfieldLook
from ...looks.bodies.terrain import TerrainLook
from ...looks.legend import LegendLook
from ...looks.look import Look
from ...looks.text import TextLook
from .. import layers
from ..nodes.graph import Graph, Value
from ..nodes.lookups import Images
from ..shaders.baked import baked_nodes
from ..shaders.data import data_nodes, legend_nodes, unlit_nodes
from ..shaders.lit import lit_nodes
from ..shaders.panorama import panorama_nodes
from ..shaders.pattern import pattern_nodes
from ..shaders.seeded import gas_nodes, star_nodes, starfield_nodes
from ..shaders.terrain import terrain_nodes


def _data_nodes(graph: Graph, look: DataLook, images: Images) -> Value:
    return data_nodes(
        graph, look, images, lambda graph, base, images: NODE_BUILDERS[type(base)](graph, base, images)
    )


# A builder takes the graph, the look and its images, and returns what goes into the output's Surface.
NODE_BUILDERS: dict[type[Look], Callable[[Graph, Any, Images], Value]] = {
    FlatLook: lit_nodes,
    UnlitLook: unlit_nodes,
    RippleLook: lit_nodes,
    ImageLook: lit_nodes,
    CubeMapLook: lit_nodes,
    TerrainLook: terrain_nodes,
    DataLook: _data_nodes,
    TextLook: _data_nodes,
    LegendLook: legend_nodes,
    PanoramaLook: panorama_nodes,
    PatternLook: pattern_nodes,
    GasLook: gas_nodes,
    StarLook: star_nodes,
    StarfieldLook: starfield_nodes,
    BakedLook: baked_nodes,
}
for _module in pkgutil.iter_modules(layers.__path__):
    NODE_BUILDERS |= import_module(f"{layers.__name__}.{_module.name}").NODES
