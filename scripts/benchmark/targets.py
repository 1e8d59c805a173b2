"""These are the figures that Spheres aims for, each a ratio or a measure from one run."""

from collections.abc import Callable, Iterable
from typing import Any

from cases import FIVE_TYPES, LAYOUTS, MILLION, OPTIONS, REBUILT
from figures import Figure, Target, times, worst

from spheres_addon import CubeSphere, Icosphere, Octasphere, build
from spheres_addon.mesh.measures import area_ratio, roundness


def worst_shape(cls: Any, measure: Callable, resolutions: Iterable[int]) -> Figure:
    return lambda results: max(measure(build(cls(resolution=n, uv_layout="NONE"))) for n in resolutions)


def bytes_a_face(name: str) -> Figure:
    return lambda results: results(name).peak / results(name).faces


TARGETS = [
    Target(
        "Icosphere roundness, n = 16 to 128", "≤", 1.03, worst_shape(Icosphere, roundness, range(16, 129))
    ),
    Target(
        "Icosphere area ratio, n = 16 to 128", "≤", 1.12, worst_shape(Icosphere, area_ratio, range(16, 129))
    ),
    Target(
        "Octasphere roundness, n = 16 to 128", "≤", 1.10, worst_shape(Octasphere, roundness, range(16, 129))
    ),
    Target(
        "Cube sphere area ratio, n = 8 to 128 and 512",
        "≤",
        1.01,
        worst_shape(CubeSphere, area_ratio, [*range(8, 129), 512]),
    ),
    Target(
        "Icosphere, 1,310,720 triangles: speed over Blender's",
        "≥",
        15,
        times("Blender ico sphere 9", "icosphere 256"),
    ),
    Target(
        "Cube sphere, 1,500,000 quads: speed over Blender's",
        "≥",
        10,
        times("Blender quad sphere 500", "cube_sphere 500"),
    ),
    Target(
        "UV sphere, 256 × 128: speed over Blender's",
        "≥",
        400,
        times("Blender UV sphere 256 × 128", "uv_sphere 256 × 128"),
    ),
    Target(
        "UV sphere, 1024 × 512: time over the applied nodes'",
        "≤",
        1,
        times("uv_sphere 1024 × 512", "Nodes UV Sphere, applied"),
    ),
    Target(
        "UV sphere, 1024 × 512: time over `new_from_object`'s",
        "≤",
        2,
        times("uv_sphere 1024 × 512", "Nodes UV Sphere, new_from_object"),
    ),
    Target(
        "Defaults: the slowest type's time over Blender's UV sphere's",
        "≤",
        1,
        worst(times(f"{kind}, defaults", "Blender UV sphere, defaults") for kind in FIVE_TYPES),
    ),
    *(
        Target(
            f"Option {name} on a million faces: time over the plain sphere's",
            "≤",
            3,
            worst(times(f"{kind}, 1 million, {name}", f"{kind}, 1 million") for kind in MILLION),
        )
        for name in OPTIONS
    ),
    Target(
        "Growth from 1 to 10 million faces: time",
        "≤",
        13,
        worst(times(f"{kind}, 10 million", f"{kind}, 1 million") for kind in MILLION),
    ),
    Target(
        "Growth from 1 to 10 million faces: peak bytes a face",
        "≤",
        200,
        worst(bytes_a_face(f"{kind}, {size} million") for kind in MILLION for size in (1, 10)),
    ),
    *(
        Target(
            f"Layout {name}: time over EQUIRECT's",
            "≤",
            1.5,
            times(f"{kind}, 1 million, {name}", f"{kind}, 1 million"),
        )
        for name, (kind, _) in LAYOUTS.items()
    ),
    Target(
        "`fix_uvs`: time over Sphere Projection's",
        "≤",
        1,
        times("fix_uvs, 327,680 faces", "Blender Sphere Projection"),
    ),
    Target(
        "Planet, 15.3 million faces: time over the displaced quad sphere's",
        "≤",
        0.5,
        times("planet 799, with relief", "Blender quad spheres, displaced"),
    ),
    Target(
        "Planet, 15.3 million faces: peak GB",
        "≤",
        5,
        lambda results: results("planet 799, with relief").peak / 1e9,
    ),
    Target(
        "Goldberg, 655,362 tiles: speed over the applied nodes'",
        "≥",
        5,
        times("Nodes Ico Sphere 9 and Dual Mesh, applied", "goldberg 256"),
    ),
    Target(
        "Fibonacci, a million points: speed over SciPy's hull",
        "≥",
        5,
        times("SciPy hull of 1,000,000", "fibonacci 1,000,000"),
    ),
    Target(
        "HEALPix, a million faces: time over the cube sphere's",
        "≤",
        2,
        times("healpix, 1 million", "cube_sphere, 1 million"),
    ),
    Target(
        "Rebuild of a million faces: time over a fresh add's",
        "≤",
        1.3,
        worst(times(f"{kind}, rebuilt", f"{kind}, fresh") for kind in REBUILT),
    ),
    Target(
        "Chunks: time of 40 over 13, with 9.5 times the objects",
        "≤",
        15,
        times("planet, chunks 40", "planet, chunks 13"),
    ),
    Target(
        "Chunks: the same, going back to 1",
        "≤",
        15,
        times("planet, chunks 40 to 1", "planet, chunks 13 to 1"),
    ),
    Target(
        "Chunks: the same, in a file that was opened",
        "≤",
        15,
        times("planet, chunks 40 to 1, opened", "planet, chunks 13 to 1, opened"),
    ),
    Target(
        "Chunks: a rebuild among 2,000 other objects, over one alone",
        "≤",
        1.1,
        times("planet, rebuilt among 2000 objects", "planet, rebuilt among 0 objects"),
    ),
    Target(
        "Placed objects: a radius change with 3,000, over 1,000",
        "≤",
        4,
        times("radius, with 3000 placed", "radius, with 1000 placed"),
    ),
    Target(
        "Placed objects: one `place` after 500, over the first",
        "≤",
        1.5,
        times("place, after 500", "place, after 0"),
    ),
    Target(
        "Placed objects: the same, over Blender's own parenting",
        "≤",
        1.5,
        times("place, after 500", "Blender's parenting, after 500"),
    ),
    Target(
        "Job file of 100: time over 100 commands'",
        "≤",
        0.1,
        lambda results: times("100 jobs in one file", "10 separate commands")(results) / 10,
    ),
    Target(
        "Job file: MB of growth over a second 100",
        "≤",
        5,
        lambda results: results("100 jobs after 100").peak / 1e6,
    ),
]
