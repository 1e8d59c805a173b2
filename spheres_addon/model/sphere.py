"""The settings that every type has, and what a type must add."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from math import pi, sqrt
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ..errors import SphereError
from ..geometry.arrays import Array
from ..geometry.coordinates import signed_scale
from ..geometry.relief import Steps
from ..geometry.surface import Surface
from ..mapping.frame import MapFrame
from . import choices
from .declaration import Declared, Setting, declare, setting

FACE_LIMIT = 32_000_000

# Outside this range of sizes, Blender's single-precision arithmetic on the mesh under- or overflows.
_SMALLEST, _LARGEST = 1e-9, 1e15


class Counts(NamedTuple):
    faces: int
    triangles: int  # that the faces divide into
    open_edges: int = 0


def has_lat_lon_uvs(values: Any) -> bool:
    return values.uv_layout in ("EQUIRECT", "MERCATOR")


def has_uvs(values: Any) -> bool:
    return values.uv_layout != "NONE"


def _takes_images(values: Any) -> bool:
    return values.material not in ("NONE", "FLAT")


def _ripples(values: Any) -> bool:
    return values.material == "RIPPLE"


def _has_relief(values: Any) -> bool:
    return bool(values.height_map)


def _image(label: str, tooltip: str) -> Any:
    return setting("", label, tooltip, group="Material", shown=_takes_images)


IMAGE_SETTINGS = "texture", "normal_map", "bump_map", "roughness_map", "specular_map"

RADIUS = Setting(
    1.0, "Radius", "Distance from the centre to the surface", positive=True, soft=(1e-3, 100), length=True
)
UV_LAYOUT = Setting("EQUIRECT", "Layout", "How a picture lies on the sphere", "UVs", choices=choices.LAYOUTS)
SEAM = Setting("WRAP", "Seam", "What happens to a face that the seam crosses", "UVs", choices=choices.SEAMS)
MAP_CENTER = Setting(
    0.0,
    "Map Center",
    "The longitude at the middle of the image, in degrees: 180 for maps that run from 0 to 360",
    "UVs",
    soft=(-180, 180),
)
NORMALS = Setting("SMOOTH", "Normals", "How the surface is shaded", "Mesh", choices=choices.NORMALS)


@dataclass(frozen=True, kw_only=True)
class Sphere(Declared, ABC):
    type_name: ClassVar[str]
    label: ClassVar[str]
    icon: ClassVar[str]
    in_chunks: ClassVar[bool] = False
    density: ClassVar[tuple[str, ...]]  # the settings that decide the number of faces

    radius: float = declare(RADIUS)
    axis_scale: tuple[float, float, float] = setting(
        (1.0, 1.0, 1.0),
        "Axis Scale",
        "Factors on X, Y and Z, built into the mesh: an ellipsoid",
        positive=True,
        soft=(0.01, 10),
    )

    uv_layout: str = declare(UV_LAYOUT)
    seam: str = declare(SEAM, shown=has_lat_lon_uvs)
    map_center: float = declare(
        MAP_CENTER, shown=lambda values: has_lat_lon_uvs(values) or _has_relief(values)
    )
    split_seams: bool = setting(
        False,
        "Split Seams",
        "One vertex for each pair of position and UV, as game engines need",
        group="UVs",
        shown=has_uvs,
    )

    normals: str = declare(NORMALS)
    triangulate: bool = setting(False, "Triangulate", "Make every face a triangle", group="Mesh")
    tangents: bool = setting(
        False, "Tangents", "Add the corner attribute 'tangent', along growing u. It needs UVs", group="Mesh"
    )
    inside: bool = setting(
        False, "Inside", "Turn the faces inward, with the picture unmirrored from the centre", group="Mesh"
    )

    height_map: str = setting(
        "", "Height Map", "A lat/lon image whose red channel moves the vertices", group="Relief"
    )
    relief: float = setting(
        0.05,
        "Relief",
        "How far one height span moves the surface, in radii",
        group="Relief",
        soft=(-0.5, 0.5),
        shown=_has_relief,
    )
    height_zero: float = setting(
        0.0, "Zero", "The height that stays at the radius", group="Relief", shown=_has_relief
    )
    height_span: float = setting(
        1.0,
        "Span",
        "The height that Relief stands for. With the real planet's radius, Relief is the exaggeration",
        group="Relief",
        positive=True,
        shown=_has_relief,
    )
    thickness: float = setting(
        0.0,
        "Thickness",
        "Make a closed shell, with a smooth inner wall this far below the radius; 0 is off",
        group="Relief",
        least=0,
        soft=(0, 1),
        length=True,
    )

    material: str = setting(
        "AUTO", "Material", "What the sphere looks like", group="Material", choices=choices.MATERIALS
    )
    color: tuple[float, float, float] = setting(
        (0.8, 0.8, 0.8),
        "Color",
        "Linear red, green and blue, where there is no texture",
        group="Material",
        least=0,
        soft=(0, 1),
        colour=True,
        shown=lambda values: values.material in ("FLAT", "RIPPLE"),
    )
    texture: str = _image("Texture", "The image that gives the colour")
    normal_map: str = _image("Normal Map", "In tangent space, with green up; for a cube map, in object space")
    bump_map: str = _image("Bump Map", "Heights that change the shading and not the mesh")
    bump_depth: float = setting(
        0.01,
        "Bump Depth",
        "From black to white in the bump map, in radii",
        group="Material",
        soft=(0, 0.1),
        shown=lambda values: _takes_images(values) and values.bump_map,
    )
    roughness_map: str = _image("Roughness Map", "White where the surface is matt")
    specular_map: str = _image("Specular Map", "White where the surface shines: one minus the roughness")
    per_pixel: bool = setting(
        False,
        "Per Pixel",
        "Look up latitude and longitude for each pixel, so that a coarse mesh does not bend the image",
        group="Material",
        shown=lambda values: has_lat_lon_uvs(values) and values.material in ("AUTO", "IMAGE", "RIPPLE"),
    )
    ripple_period: float = setting(
        0.5,
        "Period",
        "From one ring to the next, in radii",
        group="Material",
        positive=True,
        soft=(0.05, 3),
        shown=_ripples,
    )
    ripple_speed: float = setting(
        1.0, "Speed", "Waves a second", group="Material", soft=(-5, 5), shown=_ripples
    )
    ripple_amplitude: float = setting(
        0.02,
        "Amplitude",
        "How far the surface moves each way, in radii",
        group="Material",
        least=0,
        most=1,
        soft=(0, 0.2),
        shown=_ripples,
    )

    @abstractmethod
    def shape(self) -> Surface:
        """The bare surface, at radius 1."""

    @abstractmethod
    def counts(self) -> Counts:
        """Of the shape, without building it."""

    def parts(self) -> dict[str, Callable[[], Surface]]:
        """The shape of each mesh, by the end of its name."""
        return {"": self.shape}

    def steps(self) -> Steps:
        return (sqrt(8 * pi / self.counts().triangles),) * 2

    def face_count(self) -> int:
        """The finished mesh's faces, but for the few that a pole fan or a cut adds."""
        return self.faces_of(self.counts())

    def faces_of(self, counts: Counts) -> int:
        wall = counts.triangles if self.triangulate else counts.faces
        return 2 * wall + counts.open_edges * (1 + self.triangulate) if self.thickness else wall

    def departure(self) -> float | None:
        """The largest distance from the true surface, for the types that know it without being built."""
        return None

    def signed_scale(self) -> Array:
        """The factors from the bare shape to the finished one, the radius aside."""
        return signed_scale(np.array(self.axis_scale), self.inside)

    def map_frame(self) -> MapFrame:
        return MapFrame(self.map_center, self.uv_layout == "MERCATOR")

    def wave(self) -> tuple[float, ...]:
        return self.ripple_period, self.ripple_speed, self.ripple_amplitude, self.radius

    def paths(self) -> dict[str, str]:
        """Every file that is named, by setting."""
        return {name: path for name in ("height_map", *IMAGE_SETTINGS) if (path := getattr(self, name))}

    def images(self) -> dict[str, str]:
        """The paths that the material uses, by setting."""
        return {
            name: path for name in IMAGE_SETTINGS if (path := getattr(self, name)) and _takes_images(self)
        }

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check()
        if (faces := self.face_count()) > FACE_LIMIT:
            names = " and ".join(f"{name} {getattr(self, name)}" for name in self.density)
            raise SphereError(f"{names} would make {faces:,} faces; the limit is {FACE_LIMIT:,}")

    def check(self) -> None:
        """Refuses settings that are each allowed, but not together."""
        if not all(_SMALLEST <= self.radius * factor <= _LARGEST for factor in self.axis_scale):
            raise SphereError(
                f"radius × axis_scale must be from {_SMALLEST:g} to {_LARGEST:g}, "
                f"not {self.radius:g} × {self.axis_scale}"
            )
        if self.thickness and not 1e-6 <= self.thickness / self.radius <= 1 - 1e-6:
            raise SphereError(
                f"thickness {self.thickness:g} must be less than the radius {self.radius:g}, "
                "and at least a millionth of it"
            )
        if self.tangents and not has_uvs(self):
            raise SphereError("tangents need UVs: choose a uv_layout other than NONE")
        if {"roughness_map", "specular_map"} <= self.images().keys():
            raise SphereError("give roughness_map or specular_map, not both")
        if (self.material == "IMAGE" or self.images()) and self.material != "CUBEMAP" and not has_uvs(self):
            raise SphereError("images need UVs: choose a uv_layout other than NONE, or the material CUBEMAP")
