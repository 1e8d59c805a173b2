"""This module plots departure against face count, for our spheres and the peers."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import bpy
import numpy as np
import peers
from matplotlib.figure import Figure
from measuring import clear, surface_of

from spheres_addon import CubeSphere, Icosphere, Octasphere, Surface, build
from spheres_addon.mesh import measures


def _series() -> dict[str, Iterable[Surface]]:
    def ours(cls: Any) -> Iterable[Surface]:
        return (build(cls(resolution=2**k, uv_layout="NONE")) for k in range(1, 8))

    clear()
    add = bpy.ops.mesh
    return {
        "Spheres icosphere": ours(Icosphere),
        "Spheres octasphere": ours(Octasphere),
        "Spheres cube sphere": ours(CubeSphere),
        "Blender ico sphere": (surface_of(add.primitive_ico_sphere_add(subdivisions=k)) for k in range(2, 9)),
        "trimesh icosphere": (surface_of(peers.trimesh_icosphere(k)) for k in range(1, 8)),
        "Blender quad sphere": (
            surface_of(add.primitive_quad_sphere_add(segments=2**k)) for k in range(1, 8)
        ),
        "UV sphere, either": (
            surface_of(add.primitive_uv_sphere_add(segments=2 * 2**k, ring_count=2**k)) for k in range(2, 8)
        ),
    }


def draw(path: Path) -> None:
    figure = Figure(figsize=(11, 4.2), layout="constrained")
    absolute, relative = figure.subplots(1, 2)
    for name, surfaces in _series().items():
        rows = [(len(each.corner_verts) - 2 * each.face_count, measures.departure(each)) for each in surfaces]
        triangles, departures = np.array(rows).T
        style = "o-" if name.startswith("Spheres") else ".--"
        absolute.loglog(triangles, departures, style, label=name, markersize=4)
        relative.semilogx(triangles, departures * triangles / measures.DEPARTURE_BOUND, style, markersize=4)
    absolute.set(xlabel="Triangles", ylabel="Largest departure, in radii")
    relative.set(xlabel="Triangles", ylabel="Roundness (1 is the bound)")
    absolute.legend()
    figure.savefig(path, dpi=80)
