"""These settings give the shape's size and UVs, and say how its mesh is finished."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...errors import SphereError
from .. import choices
from ..declaration import Affects, Kind, fraction_setting, setting
from .conditions import has_lat_lon_uvs, has_relief, has_uvs
from .group import Counts, SettingsGroup

if TYPE_CHECKING:
    from ..sphere import Sphere

# Outside this range of sizes, Blender's single-precision arithmetic on the mesh under- or overflows.
_SMALLEST, _LARGEST = 1e-9, 1e15


@dataclass(frozen=True, kw_only=True)
class SizeSettings(SettingsGroup):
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

    @staticmethod
    def check_group(sphere: "Sphere") -> None:
        if not all(_SMALLEST <= sphere.radius * factor <= _LARGEST for factor in sphere.axis_scale):
            raise SphereError(
                f"radius × axis_scale must be from {_SMALLEST:g} to {_LARGEST:g}, "
                f"not {sphere.radius:g} × {sphere.axis_scale}"
            )


@dataclass(frozen=True, kw_only=True)
class MappingSettings(SettingsGroup):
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
class MeshSettings(SettingsGroup):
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

    @staticmethod
    def check_group(sphere: "Sphere") -> None:
        if sphere.cage and (sphere.counts().open_edges or (sphere.split_seams and has_uvs(sphere))):
            raise SphereError("cage needs a whole, welded sphere: no split_seams, gap, or range of the globe")
        if sphere.cage and (sphere.base or sphere.halves):
            raise SphereError("cage needs a whole sphere: no base or halves")
        if sphere.tangents and not has_uvs(sphere):
            raise SphereError("tangents need UVs: choose a uv_layout other than NONE")

    @staticmethod
    def surface_faces(sphere: "Sphere", counts: Counts) -> int:
        return counts.triangles - counts.faces if sphere.triangulate else 0

    @property
    def faces_in_quad(self) -> int:
        return 2 if self.triangulate else 1


@dataclass(frozen=True, kw_only=True)
class ShellSettings(SettingsGroup):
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
        affects=Affects.MESH,
    )

    @staticmethod
    def check_group(sphere: "Sphere") -> None:
        if sphere.thickness and not 1e-6 <= sphere.thickness / sphere.radius <= 1 - 1e-6:
            raise SphereError(
                f"thickness {sphere.thickness:g} must be less than the radius {sphere.radius:g}, "
                "and at least a millionth of it"
            )
        if sphere.base == 1:
            raise SphereError("base 1 leaves nothing")
        if sphere.halves and sphere.base >= 0.5:
            raise SphereError(f"base {sphere.base:g} leaves nothing of the southern half")
        if sphere.snaps and (sphere.in_chunks or sphere.has_flat_sides or sphere.has_gaps):
            raise SphereError("base_fit SNAP finds no ring on chunks, parted tiles or flat sides: use CUT")

    @staticmethod
    def surface_faces(sphere: "Sphere", counts: Counts) -> int:
        if not sphere.thickness:
            return 0
        inner_wall = counts.triangles if sphere.triangulate else counts.faces
        return inner_wall + counts.open_edges * sphere.faces_in_quad

    @property
    def snaps(self) -> bool:
        return bool(self.base) and self.base_fit == "SNAP"


@dataclass(frozen=True, kw_only=True)
class GameSettings(SettingsGroup):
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
    lightmap: bool = setting(
        False, "Lightmap", "Add the UV layer 'Lightmap', with margins and no overlap", affects=Affects.MESH
    )

    @staticmethod
    def check_group(sphere: "Sphere") -> None:
        if sphere.lightmap and not has_uvs(sphere):
            raise SphereError("lightmap is a second UV layer: choose a uv_layout other than NONE")
        if sphere.bake and sphere.uv_layout in ("NONE", "TILE"):
            raise SphereError(
                f"bake needs UVs that do not overlap: choose a uv_layout other than {sphere.uv_layout}"
            )
        if sphere.bake and (sphere.bake < 8 or sphere.material == "NONE"):
            raise SphereError("bake needs a width of at least 8, and a material other than NONE")


@dataclass(frozen=True, kw_only=True)
class AnimationSettings(SettingsGroup):
    group = "Animation"

    dials: bool = setting(
        False,
        "Animate",
        "Give the object dials that can be keyed and driven, such as its sea level, and one that unfolds it",
        affects=Affects.MESH,
    )
