"""Traits say what a sphere's layers do to it, so that other code need not know which layers those are."""

from typing import NamedTuple

from ..fields.patterns import Pattern
from ..frozen import frozen


class NightMap(NamedTuple):
    path: str
    strength: float
    black: float
    warmth: float


class ColorMap(NamedTuple):
    name: str = "VIRIDIS"
    own: tuple[str, ...] = ()  # the user's colours in its place, as sRGB in hexadecimal
    is_reversed: bool = False
    classes: int = 0  # the equal stretches that each have one colour


class ShownPattern(NamedTuple):
    pattern: Pattern
    colors: tuple[str, ...]  # the user's, as sRGB in hexadecimal
    is_in_mesh: bool


class FaceColors(NamedTuple):
    """This record says how the values on the body's faces are shown."""

    colormap: ColorMap
    opacity: float
    has_classes: bool
    has_steps: bool
    is_lit: bool


@frozen(kw_only=True)
class Traits:
    """Each layer adds to the traits of those before it. No file is read for them."""

    has_relief: bool = False
    sources: int = 0  # of relief, which add up
    has_sea: bool = False  # the relief is level wherever the heights lie below zero
    has_rivers: bool = False
    landforms: str = ""  # that give its ground a human scale
    ground_materials: tuple[tuple[str, str], ...] = ()  # the name of the user's own for each cover
    is_world: bool = False  # the terrain look is the natural choice for its ground
    is_barren: bool = False  # and so grey dust suits it better than the Earth's colours
    seeds_ground: bool = False
    seeds_parts: bool = False
    # Each picture that raises the ground is here, with the radii from its black to its white.
    height_pictures: tuple[tuple[str, float], ...] = ()

    pattern: ShownPattern | None = None

    night: NightMap | None = None
    air_depth: float = 0.0  # in radii
    scatters: bool = False  # its air does
    needs_sun: bool = False
    has_wide_shadows: bool = False  # which a studio's even light would wash out
    has_sky_pictures: bool = False
    reach: float = 0.0  # in radii, of what stands far out from the ground

    face_colors: FaceColors | None = None
    has_data: bool = False
    has_true_colors: bool = False  # which a view transform would change
    has_legends: bool = False  # something has a colour or a size that stands for its value
    has_steps: bool = False  # in time
    column_height: float = 0.0  # by which the body's faces may rise, in radii
    prism_height: float = 0.0  # of what stands on the ground and may hide a label, in radii
    sheets: int = 0  # that lie on the ground, one above the other
    line_top: float = 0.0  # of the lines so far, in radii above the sheets
