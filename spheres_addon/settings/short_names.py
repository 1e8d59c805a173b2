"""A short name is a sphere's setting that stands for a setting of its first layer of some kind."""

from dataclasses import replace
from enum import Enum, auto
from functools import cache
from typing import Any, NamedTuple

from ..form.declaration import Setting
from ..layers import (
    Air,
    Arrows,
    Clouds,
    Elevation,
    Erosion,
    FineRelief,
    Graticule,
    HeightMap,
    LandMask,
    Layer,
    Lines,
    Markers,
    NightLights,
    Pattern,
    Regions,
    Rings,
    Stamps,
    Terrain,
    Values,
)


class Reach(Enum):
    """This says which layers a short name goes to."""

    FIRST = auto()  # of its one kind, which stores the value
    # The others are shared. The sphere stores the value, and a layer follows it unless it has its own.
    FIRST_OF_EACH = auto()
    FIRST_TO_USE_IT = auto()
    EVERY = auto()


class ShortName(NamedTuple):
    target: str  # the layers' own name for the setting
    kinds: tuple[type[Layer], ...]
    reach: Reach = Reach.FIRST
    off: Any = None  # If it turns its layer on, this is its default, which leaves the layer out.

    @property
    def is_shared(self) -> bool:
        return self.reach is not Reach.FIRST


def _of(kind: type[Layer], **targets: str) -> dict[str, ShortName]:
    return {name: ShortName(target, (kind,)) for name, target in targets.items()}


def _switch(kind: type[Layer], target: str = "file", off: Any = "") -> ShortName:
    return ShortName(target, (kind,), off=off)


def _shared(target: str, *kinds: type[Layer], reach: Reach = Reach.FIRST_OF_EACH) -> ShortName:
    return ShortName(target, kinds, reach)


_COLORED = Values, Regions, Markers, Lines, Arrows

SHORT_NAMES: dict[str, ShortName] = {
    "terrain": _switch(Terrain, "style", "NONE"),
    **_of(
        Terrain, terrain_scale="scale", terrain_detail="detail", terrain_roughness="roughness", ocean="ocean"
    ),
    "height_map": _switch(HeightMap),
    **_of(HeightMap, height_channel="channel", height_zero="zero", height_span="span"),
    "elevation": _switch(Elevation),
    **_of(Elevation, elevation_field="field", exaggeration="exaggeration", body_radius="body_radius"),
    "pattern": _switch(Pattern, "style", "NONE"),
    **_of(Pattern, pattern_colors="colors", seam_width="seam_width", pattern_depth="depth"),
    "land_mask": _switch(LandMask),
    "stamps": _switch(Stamps, "stamps", ()),
    "erosion": _switch(Erosion, "erosion", 0.0),
    "rivers": _switch(Erosion, "rivers", 0.0),
    "fine_relief": _switch(FineRelief, "fine_relief", 0.0),
    "landforms": _switch(FineRelief, "landforms", "ROUGH"),
    "clouds": _switch(Clouds, "cover", 0.0),
    "cloud_map": _switch(Clouds),
    **_of(Clouds, cloud_height="height"),
    "atmosphere": _switch(Air, "height", 0.0),
    **_of(Air, air_model="model", air_density="density", air_haze="haze", atmosphere_color="color"),
    "ring_span": _switch(Rings, "span", (0.0, 0.0)),
    "ring_map": _switch(Rings),
    "night_map": _switch(NightLights),
    **_of(NightLights, night_strength="strength", night_black="black"),
    "data": _switch(Values),
    **_of(Values, data_field="field", data_band="band", data_at="at", data_height="height"),
    "regions": _switch(Regions),
    **_of(Regions, region_key="key", region_field="field"),
    "region_table": _switch(Regions, "table"),
    **_of(Regions, region_height="height", region_color="color"),
    "markers": _switch(Markers),
    **_of(Markers, marker_size="size", marker_size_field="size_field"),
    **_of(Markers, marker_color_field="color_field", marker_color="color"),
    "lines": _switch(Lines),
    **_of(Lines, line_path="path", arc_height="arc_height", line_width_field="width_field"),
    **_of(Lines, line_color_field="color_field", line_color="color"),
    "graticule": _switch(Graticule, "spacing", 0.0),
    "arrows": _switch(Arrows),
    "relief": _shared("relief", Terrain, HeightMap, LandMask, Stamps),
    "flat_sea": _shared("flat_sea", Terrain, HeightMap, Elevation, Stamps),
    "colormap": _shared("colormap", *_COLORED),
    "data_range": _shared("range", *_COLORED),
    "data_scale": _shared("scale", *_COLORED),
    "data_opacity": _shared("opacity", Values, Regions),
    "data_frames": _shared("frames", *_COLORED),
    "data_time_field": _shared("time_field", *_COLORED),
    **{
        name: _shared(name, *_COLORED)
        for name in ("time", "time_step", "colors", "reverse", "classes", "breaks")
    },
    **{
        name: _shared(name, *_COLORED, reach=Reach.EVERY)
        for name in ("encoding", "decimal", "no_data", "date_order")
    },
    "lit": _shared("lit", *_COLORED, Graticule, reach=Reach.EVERY),
    "data_reduce": _shared("reduce", Values, Regions, reach=Reach.FIRST_TO_USE_IT),
    "line_width": _shared("width", Lines, Graticule),
    "label_field": _shared("label_field", Regions, Markers),
    "label_size": _shared("label_size", Regions, Markers),
    "legend_title": _shared("legend_title", *_COLORED, reach=Reach.FIRST_TO_USE_IT),
    "show_legend": _shared("show_legend", *_COLORED, reach=Reach.EVERY),
    "embed_overlays": _shared(
        "embed_overlays", Regions, Markers, Lines, Graticule, Arrows, reach=Reach.EVERY
    ),
}


def _as_setting(name: str, short: ShortName) -> Setting:
    declared = short.kinds[0].settings()[short.target]
    default = declared.default if short.off is None else short.off
    return replace(declared, name=name, default=default, group=short.kinds[0].label)


SHORT_SETTINGS = {name: _as_setting(name, short) for name, short in SHORT_NAMES.items()}


@cache
def short_names_of(kind: type[Layer]) -> dict[str, str]:
    """Return the short name of each of a kind's settings that has one."""
    return {short.target: name for name, short in SHORT_NAMES.items() if kind in short.kinds}


@cache
def shared_names_of(kind: type[Layer]) -> dict[str, str]:
    return {target: name for target, name in short_names_of(kind).items() if SHORT_NAMES[name].is_shared}


@cache
def unshared_names_of(kind: type[Layer]) -> dict[str, str]:
    return dict(short_names_of(kind).items() - shared_names_of(kind).items())
