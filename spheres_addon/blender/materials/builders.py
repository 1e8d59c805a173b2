"""This table gives each look the function that builds its nodes."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ...looks.atmosphere import AtmosphereLook
from ...looks.baked import BakedLook
from ...looks.clouds import CloudMapLook, SeededCloudLook
from ...looks.cube_map import CubeMapLook
from ...looks.data import DataLook
from ...looks.flat import FlatLook
from ...looks.gas import GasLook
from ...looks.image import ImageLook
from ...looks.legend import LegendLook
from ...looks.look import Look
from ...looks.panorama import PanoramaLook
from ...looks.rings import RingLook
from ...looks.ripple import RippleLook
from ...looks.star import StarLook
from ...looks.starfield import StarfieldLook
from ...looks.terrain import TerrainLook
from ..nodes.graph import Graph, Value
from ..nodes.lookups import Images
from .atmosphere import atmosphere_nodes
from .baked import baked_nodes
from .clouds import cloud_map_nodes, seeded_cloud_nodes
from .data import data_nodes, legend_nodes
from .lit import lit_nodes
from .panorama import panorama_nodes
from .rings import ring_nodes
from .seeded import gas_nodes, star_nodes, starfield_nodes
from .terrain import terrain_nodes

# A builder takes the graph, the look and its images, and returns what goes into the output's Surface.
NODE_BUILDERS: dict[type[Look], Callable[[Graph, Any, Images], Value]] = {
    FlatLook: lit_nodes,
    RippleLook: lit_nodes,
    ImageLook: lit_nodes,
    CubeMapLook: lit_nodes,
    TerrainLook: terrain_nodes,
    DataLook: partial(
        data_nodes, base_nodes=lambda graph, look, images: NODE_BUILDERS[type(look)](graph, look, images)
    ),
    LegendLook: legend_nodes,
    PanoramaLook: panorama_nodes,
    SeededCloudLook: seeded_cloud_nodes,
    CloudMapLook: cloud_map_nodes,
    AtmosphereLook: atmosphere_nodes,
    RingLook: ring_nodes,
    GasLook: gas_nodes,
    StarLook: star_nodes,
    StarfieldLook: starfield_nodes,
    BakedLook: baked_nodes,
}
