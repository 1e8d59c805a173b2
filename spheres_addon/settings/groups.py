"""The settings that every type has, in groups. A group is also a panel, and a section of `--help`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from . import choices
from .declaration import Declared, Kind, path_setting, setting


def has_lat_lon_uvs(values: Any) -> bool:
    return values.uv_layout in ("EQUIRECT", "MERCATOR")


def has_uvs(values: Any) -> bool:
    return values.uv_layout != "NONE"


def takes_images(values: Any) -> bool:
    return values.material not in ("NONE", "FLAT", "TERRAIN") and not shows_data(values)


def shows_data(values: Any) -> bool:
    return values.material == "DATA" or (values.material == "AUTO" and _has_data(values))


def _has_data(values: Any) -> bool:
    return bool(values.data)


def _has_elevation(values: Any) -> bool:
    return bool(values.elevation)


def _has_lines(values: Any) -> bool:
    return bool(values.lines or values.graticule)


def _colour(default: tuple[float, float, float], label: str, shown: Callable[[Any], Any]) -> Any:
    return setting(
        default, label, "Linear red, green and blue", least=0, soft=(0, 1), kind=Kind.COLOUR, shown=shown
    )


def _ripples(values: Any) -> bool:
    return values.material == "RIPPLE"


def has_relief(values: Any) -> bool:
    return bool(values.height_map or values.elevation) or has_terrain(values)


def has_terrain(values: Any) -> bool:
    return values.terrain != "NONE"


def _has_height_map(values: Any) -> bool:
    return bool(values.height_map)


def _share(default: float, label: str, tooltip: str, **details: Any) -> Any:
    return setting(default, label, tooltip, least=0, most=1, soft=(0, 1), **details)


def _image(label: str, tooltip: str) -> Any:
    return path_setting(label, tooltip, shown=takes_images)


IMAGE_SETTINGS = "texture", "normal_map", "bump_map", "roughness_map", "specular_map"
COLOUR_SETTINGS = "texture", "night_map"
PICTURE_SETTINGS = *IMAGE_SETTINGS, "height_map", "night_map", "cloud_map"


@dataclass(frozen=True, kw_only=True)
class SizeSettings(Declared):
    radius: float = setting(
        1.0,
        "Radius",
        "Distance from the centre to the surface",
        positive=True,
        soft=(1e-3, 100),
        kind=Kind.LENGTH,
    )
    axis_scale: tuple[float, float, float] = setting(
        (1.0, 1.0, 1.0),
        "Axis Scale",
        "Factors on X, Y and Z, built into the mesh: an ellipsoid",
        positive=True,
        soft=(0.01, 10),
    )


@dataclass(frozen=True, kw_only=True)
class MappingSettings(Declared):
    group = "UVs"

    uv_layout: str = setting(
        "EQUIRECT", "Layout", "How a picture lies on the sphere", choices=choices.LAYOUTS
    )
    seam: str = setting(
        "WRAP",
        "Seam",
        "What happens to a face that the seam crosses",
        choices=choices.SEAMS,
        shown=has_lat_lon_uvs,
    )
    map_center: float = setting(
        0.0,
        "Map Center",
        "The longitude at the middle of the image, in degrees: 180 for maps that run from 0 to 360",
        soft=(-180, 180),
        shown=lambda values: has_lat_lon_uvs(values) or has_relief(values) or values.image_layout != "UV",
    )
    split_seams: bool = setting(
        False,
        "Split Seams",
        "One vertex for each pair of position and UV, as game engines need",
        shown=has_uvs,
    )


@dataclass(frozen=True, kw_only=True)
class MeshSettings(Declared):
    group = "Mesh"

    normals: str = setting("SMOOTH", "Normals", "How the surface is shaded", choices=choices.NORMALS)
    triangulate: bool = setting(False, "Triangulate", "Make every face a triangle")
    tangents: bool = setting(
        False, "Tangents", "Add the corner attribute 'tangent', along growing u. It needs UVs"
    )
    cage: bool = setting(
        False,
        "Subdivision Cage",
        "Move the vertices so that a Subdivision Surface modifier gives the true sphere",
    )
    inside: bool = setting(
        False, "Inside", "Turn the faces inward, with the picture unmirrored from the centre"
    )


@dataclass(frozen=True, kw_only=True)
class ReliefSettings(Declared):
    group = "Relief"

    height_map: str = path_setting(
        "Height Map", "A picture that moves the vertices: lat/lon, or in the image layout"
    )
    height_channel: str = setting(
        "RED",
        "Channel",
        "What in the height map is the height",
        choices=choices.HEIGHT_CHANNELS,
        shown=_has_height_map,
    )
    relief: float = setting(
        0.05,
        "Relief",
        "How far one height span moves the surface, in radii",
        soft=(-0.5, 0.5),
        shown=lambda values: values.height_map or has_terrain(values),
    )
    height_zero: float = setting(
        0.0, "Base Height", "The value in the height map that stays at the radius", shown=_has_height_map
    )
    height_span: float = setting(
        1.0,
        "Height Range",
        "The height that Relief stands for. With the real planet's radius, Relief is the exaggeration",
        positive=True,
        shown=_has_height_map,
    )
    elevation: str = path_setting(
        "Elevation", "A grid of heights: GeoTIFF, NetCDF, PDS, ISIS, or NPY in metres"
    )
    elevation_field: str = setting("", "Variable", "Which one, if the grid has several", shown=_has_elevation)
    exaggeration: float = setting(
        1.0, "Exaggeration", "The factor on the grid's heights", soft=(0, 100), shown=_has_elevation
    )
    body_radius: float = setting(
        0.0,
        "Body Radius",
        "In metres. 0 means that of the file's body, or else the Earth's",
        least=0,
        shown=_has_elevation,
    )
    flat_sea: bool = setting(
        False,
        "Flat Sea",
        "Raise what lies below zero to it",
        shown=lambda values: has_relief(values) and values.terrain != "CONTINENTS",
    )


@dataclass(frozen=True, kw_only=True)
class WorldSettings(Declared):
    group = "World"

    terrain: str = setting("NONE", "Terrain", "Relief from a seed", choices=choices.TERRAINS)
    seed: int = setting(
        0,
        "Seed",
        "Which world, and which clouds",
        least=0,
        most=2**31 - 1,
        soft=(0, 1000),
        shown=lambda values: has_terrain(values) or values.clouds,
    )
    terrain_scale: float = setting(
        1.0,
        "Scale",
        "The size of the largest features",
        least=0.001,
        most=100,
        soft=(0.1, 3),
        shown=has_terrain,
    )
    terrain_detail: int = setting(
        8,
        "Detail",
        "Octaves, each half the size of the one before. Single precision holds 16",
        least=1,
        most=16,
        soft=(1, 12),
        shown=has_terrain,
    )
    terrain_roughness: float = _share(
        0.5, "Roughness", "How much each octave keeps of the one before", shown=has_terrain
    )
    ocean: float = _share(
        0.6,
        "Ocean",
        "The share of the area that is level sea",
        shown=lambda values: values.terrain == "CONTINENTS",
    )
    clouds: float = _share(
        0.0, "Clouds", "The share of the sky under seeded clouds", shown=lambda values: not values.cloud_map
    )
    cloud_map: str = path_setting("Cloud Map", "A picture of clouds: its alpha, or else its brightness")
    atmosphere: float = _share(0.0, "Atmosphere", "The height of the air, as a share of the radius")
    atmosphere_color: tuple[float, float, float] = _colour(
        (0.16, 0.38, 1.0), "Air Color", lambda values: values.atmosphere
    )
    night_map: str = path_setting("Night Map", "Lights that show where the scene's sun does not shine")


@dataclass(frozen=True, kw_only=True)
class ShellSettings(Declared):
    group = "Shell"

    thickness: float = setting(
        0.0,
        "Thickness",
        "Make a closed shell, with an inner wall this far below the radius; 0 is off",
        least=0,
        soft=(0, 1),
        kind=Kind.LENGTH,
    )
    wall: str = setting(
        "SMOOTH", "Inner Wall", "Its shape", choices=choices.WALLS, shown=lambda values: values.thickness
    )
    base: float = _share(0.0, "Base", "The share of the height that is cut off below")
    base_fit: str = setting(
        "CUT",
        "Fit",
        "How the mesh meets the base's plane",
        choices=choices.BASE_FITS,
        shown=lambda values: values.base,
    )
    cap: bool = setting(
        True,
        "Cap",
        "Close a solid's base with a flat face. A shell always gets a flat rim",
        shown=lambda values: values.base and not values.thickness,
    )
    halves: bool = setting(False, "Halves", "Two closed parts that meet at the equator")
    mark_struts: bool = setting(
        False,
        "Mark Struts",
        "Add the edge attribute 'strut': 0 for the parts list's A, and on. Snap always does",
    )


@dataclass(frozen=True, kw_only=True)
class DataSettings(Declared):
    group = "Data"

    data: str = path_setting("Data", "Values to show: a grid, a CSV with places or tile_id, or an NPY")
    data_field: str = setting("", "Field", "The variable or column, if there are several", shown=_has_data)
    data_band: int = setting(1, "Band", "A grid's layer or time step", least=1, soft=(1, 12), shown=_has_data)
    data_reduce: str = setting(
        "MEAN",
        "Reduce",
        "For the values that fall on one face or tile",
        choices=choices.REDUCTIONS,
        shown=_has_data,
    )
    data_range: tuple[float, float] = setting(
        (0.0, 0.0),
        "Range",
        "The values at the ends of the colour map. 0, 0 means the least and the greatest",
        components=("From", "To"),
        shown=_has_data,
    )
    colormap: str = setting("VIRIDIS", "Colors", "The colour map", choices=choices.COLORMAPS, shown=_has_data)
    data_height: float = setting(
        0.0,
        "Column Height",
        "Raise each face or tile: the top of the range by this share of the radius",
        least=0,
        most=100,
        soft=(0, 0.5),
        shown=_has_data,
    )
    markers: str = path_setting("Markers", "Points, from CSV or GeoJSON")
    marker_size: float = setting(
        0.01,
        "Marker Size",
        "Across a marker, in radii",
        least=1e-5,
        most=1,
        soft=(0.002, 0.1),
        shown=lambda values: values.markers,
    )
    marker_color: tuple[float, float, float] = _colour(
        (0.9, 0.08, 0.03), "Marker Color", lambda values: values.markers
    )
    lines: str = path_setting("Lines", "Lines and outlines from GeoJSON, or a CSV of routes")
    arc_height: float = setting(
        0.0,
        "Arc Height",
        "Lift a line's middle by this share of its length",
        least=0,
        most=10,
        soft=(0, 0.5),
        shown=lambda values: values.lines,
    )
    line_color: tuple[float, float, float] = _colour(
        (1.0, 0.72, 0.12), "Line Color", lambda values: values.lines
    )
    graticule: float = setting(
        0.0, "Graticule", "Degrees between parallels and meridians; 0 is off", least=0, most=180, soft=(0, 45)
    )
    line_width: float = setting(
        0.002,
        "Line Width",
        "Of lines and the graticule, in radii",
        least=1e-5,
        most=1,
        soft=(0.0005, 0.02),
        shown=_has_lines,
    )


@dataclass(frozen=True, kw_only=True)
class GameSettings(Declared):
    group = "Game"

    bake: int = setting(
        0,
        "Bake",
        "The width of a colour picture and a normal map that are made from the true surface; 0 is off",
        least=0,
        most=16384,
        soft=(0, 4096),
    )
    lightmap: bool = setting(False, "Lightmap", "Add the UV layer 'Lightmap', with margins and no overlap")


@dataclass(frozen=True, kw_only=True)
class LookSettings(Declared):
    group = "Material"

    material: str = setting("AUTO", "Material", "What the sphere looks like", choices=choices.MATERIALS)
    palette: str = setting(
        "AUTO",
        "Palette",
        "The terrain's colours",
        choices=choices.PALETTES,
        shown=lambda values: (
            values.material == "TERRAIN" or (values.material == "AUTO" and has_terrain(values))
        ),
    )
    color: tuple[float, float, float] = setting(
        (0.8, 0.8, 0.8),
        "Color",
        "Linear red, green and blue, where there is no texture",
        least=0,
        soft=(0, 1),
        kind=Kind.COLOUR,
        shown=lambda values: values.material in ("FLAT", "RIPPLE"),
    )
    texture: str = _image("Texture", "The image that gives the colour")
    image_layout: str = setting(
        "UV",
        "Image Layout",
        "The projection of the sphere's pictures, the height map too",
        choices=choices.IMAGE_LAYOUTS,
    )
    fisheye_angle: float = setting(
        180.0,
        "Fisheye Angle",
        "Degrees across a fisheye's circle",
        least=1,
        most=360,
        soft=(90, 360),
        shown=lambda values: values.image_layout == "FISHEYE",
    )
    alpha: bool = setting(
        False,
        "Alpha",
        "The texture's alpha is the surface's opacity",
        shown=lambda values: takes_images(values) and values.texture,
    )
    normal_map: str = _image("Normal Map", "In tangent space, with green up; for a cube map, in object space")
    bump_map: str = _image("Bump Map", "Heights that change the shading and not the mesh")
    bump_depth: float = setting(
        0.01,
        "Bump Depth",
        "From black to white in the bump map, in radii",
        soft=(0, 0.1),
        shown=lambda values: takes_images(values) and values.bump_map,
    )
    roughness_map: str = _image("Roughness Map", "White where the surface is matt")
    specular_map: str = _image("Specular Map", "White where the surface shines: one minus the roughness")
    roughness_range: tuple[float, float] = setting(
        (0.0, 1.0),
        "Roughness",
        "What the extremes of a roughness or specular map mean. A sea is about 0.3",
        least=0,
        most=1,
        soft=(0, 1),
        components=("Least", "Most"),
        shown=lambda values: takes_images(values) and (values.roughness_map or values.specular_map),
    )
    per_pixel: bool = setting(
        False,
        "Per Pixel",
        "Look up latitude and longitude for each pixel, so that a coarse mesh does not bend the image",
        shown=lambda values: has_lat_lon_uvs(values) and values.material in ("AUTO", "IMAGE", "RIPPLE"),
    )
    ripple_period: float = setting(
        0.5,
        "Period",
        "From one ring to the next, in radii",
        positive=True,
        soft=(0.05, 3),
        shown=_ripples,
    )
    ripple_speed: float = setting(1.0, "Speed", "Waves a second", soft=(-5, 5), shown=_ripples)
    ripple_amplitude: float = setting(
        0.02,
        "Amplitude",
        "How far the surface moves each way, in radii",
        least=0,
        most=1,
        soft=(0, 0.2),
        shown=_ripples,
    )
