"""These settings choose the material and its images."""

from typing import Any

from ..frozen import frozen
from . import choices
from .conditions import has_bump_map, has_lat_lon_uvs, ripples, shows_data, shows_terrain, takes_images
from .declaration import Affects, Declared, Kind, fraction_setting, path_setting, setting

TEXTURE_SETTINGS = "texture", "normal_map", "bump_map", "roughness_map", "specular_map"
COLOR_SETTINGS = "texture", "night_map"
_LAYOUT = Affects.MESH | Affects.BAKE | Affects.CLIMATE  # since it places a height map too


def _image(label: str, tooltip: str) -> Any:
    return path_setting(
        label,
        tooltip,
        shown=lambda values: takes_images(values) or shows_data(values),
        is_picture=True,
        affects=Affects.BAKE,
    )


@frozen(kw_only=True)
class MaterialSettings(Declared):
    group = "Material"

    material: str = setting(
        "AUTO", "Material", "What the sphere looks like", choices=choices.MATERIALS, affects=Affects.BAKE
    )
    palette: str = setting(
        "AUTO",
        "Palette",
        "The terrain's colours",
        choices=choices.PALETTES,
        shown=lambda values: shows_terrain(values) or values.terrain_attributes or values.palette != "AUTO",
        affects=Affects.BAKE,
        affects_if=shows_terrain,
    )
    color: tuple[float, float, float] = setting(
        (0.8, 0.8, 0.8),
        "Color",
        "Linear red, green and blue, where there is no texture",
        least=0,
        soft=(0, 1),
        kind=Kind.COLOR,
        shown=lambda values: values.material in ("FLAT", "MAP", "RIPPLE", "GAS", "STAR"),
        affects=Affects.BAKE,
    )
    turbulence: float = fraction_setting(
        0.6,
        "Turbulence",
        "From a gas giant with calm, pale bands to one with strong storms",
        shown=lambda values: values.material == "GAS",
        affects=Affects.BAKE,
    )
    texture: str = _image("Texture", "The image that gives the colour")
    image_layout: str = setting(
        "UV",
        "Image Layout",
        "The projection of the sphere's pictures, the height map too",
        choices=choices.IMAGE_LAYOUTS,
        affects=_LAYOUT,
    )
    fisheye_angle: float = setting(
        180.0,
        "Fisheye Angle",
        "Degrees across a fisheye's circle",
        least=1,
        most=360,
        soft=(90, 360),
        shown=lambda values: values.image_layout == "FISHEYE",
        affects=_LAYOUT,
    )
    alpha: bool = setting(
        False,
        "Alpha",
        "The texture's alpha is the surface's opacity",
        shown=lambda values: takes_images(values) and values.texture,
        affects=Affects.BAKE,
    )
    normal_map: str = _image("Normal Map", "In tangent space, with green up; for a cube map, in object space")
    bump_map: str = _image("Bump Map", "Heights that change the shading and not the mesh")
    bump_depth: float = setting(
        0.01,
        "Bump Depth",
        "From black to white in the bump map, in radii",
        soft=(0, 0.1),
        kind=Kind.HEIGHT,
        shown=has_bump_map,
        affects=Affects.BAKE,
        affects_if=has_bump_map,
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
        affects=Affects.BAKE,
    )
    per_pixel: bool = setting(
        False,
        "Per Pixel",
        "Look up latitude and longitude for each pixel, so that a coarse mesh does not bend the image",
        shown=lambda values: (
            has_lat_lon_uvs(values) and values.material in ("AUTO", "MAP", "IMAGE", "RIPPLE")
        ),
        affects=Affects.NO_CACHE,
    )
    ripple_period: float = setting(
        0.5,
        "Period",
        "From one ring to the next, in radii",
        positive=True,
        soft=(0.05, 3),
        shown=ripples,
        affects=Affects.NO_CACHE,
    )
    ripple_speed: float = setting(
        1.0, "Speed", "Waves a second", soft=(-5, 5), shown=ripples, affects=Affects.NO_CACHE
    )
    ripple_amplitude: float = setting(
        0.02,
        "Amplitude",
        "How far the surface moves each way, in radii",
        least=0,
        most=1,
        soft=(0, 0.2),
        shown=ripples,
        affects=Affects.NO_CACHE,
    )
