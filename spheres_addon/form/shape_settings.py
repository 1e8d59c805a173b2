"""These settings give the shape's size and UVs, and say how its mesh is finished."""

from ..frozen import frozen
from . import choices
from .conditions import has_lat_lon_uvs, has_uvs, seeds_body
from .declaration import Affects, Declared, Kind, fraction_setting, setting


@frozen(kw_only=True)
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
        is_rare=True,
    )
    seed: int = setting(
        0,
        "Seed",
        "Which world, and which clouds and rings",
        least=0,
        most=2**31 - 1,
        soft=(0, 1000),
        shown=lambda values: values.is_seeded,
        affects=Affects.MESH | Affects.BAKE | Affects.CLIMATE,
        affects_if=seeds_body,
    )


@frozen(kw_only=True)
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
        shown=lambda values: (
            has_lat_lon_uvs(values) or values.traits.has_relief or values.image_layout != "UV"
        ),
        affects=Affects.MESH | Affects.BAKE | Affects.CLIMATE,
    )
    split_seams: bool = setting(
        False,
        "Split Seams",
        "One vertex for each pair of position and UV, as game engines need",
        shown=has_uvs,
    )


@frozen(kw_only=True)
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
    terrain_attributes: bool = setting(
        False,
        "Attributes",
        "Store height, slope, biome, flow, colour and more on the vertices",
        affects=Affects.MESH,
    )

    @property
    def faces_in_quad(self) -> int:
        return 2 if self.triangulate else 1


@frozen(kw_only=True)
class ShellSettings(Declared):
    group = "Shell"

    thickness: float = setting(
        0.0,
        "Thickness",
        "Make a closed shell, with an inner wall this far below the radius; 0 is off",
        least=0,
        soft=(0, 1),
        kind=Kind.LENGTH,
        zero_means="off",
    )
    wall: str = setting(
        "SMOOTH", "Inner Wall", "Its shape", choices=choices.WALLS, shown=lambda values: values.thickness
    )
    base: float = fraction_setting(
        0.0, "Base", "The share of the height that is cut off below", zero_means="off"
    )
    base_fit: str = setting(
        "CUT",
        "Base Fit",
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
        "Add the edge attribute 'strut': 0 for the parts list's A, and on. Snap and Level always do",
        affects=Affects.MESH,
    )

    hub_allowance: float = setting(
        0.0,
        "Hub Allowance",
        "What a hub takes from each end of a strut, for its cut length",
        least=0,
        soft=(0, 1),
        kind=Kind.LENGTH,
        shown=lambda values: values.snaps or values.mark_struts,
        affects=Affects.NO_CACHE,
    )

    @property
    def snaps(self) -> bool:
        return bool(self.base) and self.base_fit != "CUT"


@frozen(kw_only=True)
class GameSettings(Declared):
    group = "Game"

    bake: int = setting(
        0,
        "Bake",
        "The width of a colour picture and a normal map that are made from the true surface; 0 is off",
        least=0,
        most=16384,
        soft=(0, 4096),
        affects=Affects.BAKE,
        zero_means="off",
    )
    in_metres: bool = setting(
        False,
        "Print in Metres",
        "Its lengths are true, so an STL or a 3MF gets them as millimetres. Off, it gets the bare numbers",
        affects=Affects.NO_CACHE,
    )
    lightmap: bool = setting(
        False, "Lightmap", "Add the UV layer 'Lightmap', with margins and no overlap", affects=Affects.MESH
    )


@frozen(kw_only=True)
class AnimationSettings(Declared):
    group = "Animation"

    dials: bool = setting(
        False,
        "Animate",
        "Give the object dials that can be keyed and driven, such as its sea level, and one that unfolds it",
        affects=Affects.MESH,
    )
