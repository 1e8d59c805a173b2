"""These cases measure the capsule, the rounded box and the balls."""

import bpy
import peers
from cases import blenders, ours
from figures import Target, times
from measuring import Case

from spheres_addon.settings.presets import BALLS

_ICO_SPHERE, _BEVEL, _CUBE_SPHERE = "Blender ico sphere 7", "Blender cube, bevelled", "cube_sphere 408"
_DENSE = {"capsule": {"segments": 1104, "rings": 552}, "rounded_box": {"resolution": 180}}
_BEVEL_SEGMENTS = 408  # These give it a million faces, as the box has.


def _cube_to_bevel() -> None:
    bpy.ops.mesh.primitive_cube_add()
    bevel = bpy.context.object.modifiers.new("Bevel", "BEVEL")
    bevel.width, bevel.segments = 0.5, _BEVEL_SEGMENTS


CASES = {
    **{f"{kind}, defaults": ours(kind) for kind in _DENSE},
    **{f"{kind}, a million faces": ours(kind, **settings) for kind, settings in _DENSE.items()},
    **{f"ball: {name}": ours(f"ball_{name}") for name in BALLS},
    _CUBE_SPHERE: ours("cube_sphere", resolution=408),
    _ICO_SPHERE: blenders("ico_sphere", subdivisions=7),
    _BEVEL: Case(peers.apply_modifier, _cube_to_bevel),
}
TARGETS = [
    *(
        Target(
            f"Round things: a default {kind}, time over Blender's UV sphere's",
            "≤",
            1,
            times(f"{kind}, defaults", "Blender UV sphere, defaults"),
        )
        for kind in _DENSE
    ),
    *(
        Target(
            f"Round things: a {kind} of a million faces, time over a cube sphere's",
            "≤",
            1.5,
            times(f"{kind}, a million faces", _CUBE_SPHERE),
        )
        for kind in _DENSE
    ),
    Target(
        "Round things: an applied Bevel's time over that box's",
        "≥",
        10,
        times(_BEVEL, "rounded_box, a million faces"),
    ),
    Target(
        "Round things: the slowest ball, time over Blender's ico sphere 7",
        "≤",
        3,
        lambda results: max(times(f"ball: {name}", _ICO_SPHERE)(results) for name in BALLS),
    ),
]
