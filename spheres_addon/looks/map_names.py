"""A map is a plain image in a mesh's own UVs. Most are named after the setting that they stand for."""

from ..mesh.arrays import Array

COLOR_MAP = "texture"
NORMAL_MAP = "normal_map"
ROUGHNESS_MAP = "roughness_map"
NIGHT_MAP = "night_map"
GLOW_MAP = "glow_map"

ALL_MAPS = COLOR_MAP, NORMAL_MAP, ROUGHNESS_MAP, NIGHT_MAP, GLOW_MAP
# The others hold data, which no colour transform may touch.
SRGB_MAPS = COLOR_MAP, NIGHT_MAP, GLOW_MAP, "ring_map"

# These are images by name. Colours are sRGB if they are whole numbers, and else linear.
Maps = dict[str, Array]
