"""The shape's size, its UVs, and how its mesh is finished."""

from dataclasses import dataclass

from .. import choices
from ..declaration import Declared, Kind, fraction_setting, setting
from .conditions import has_lat_lon_uvs, has_relief, has_uvs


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
    base: float = fraction_setting(0.0, "Base", "The share of the height that is cut off below")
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
