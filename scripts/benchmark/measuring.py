"""This module measures one case's time, memory and shape."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np

import spheres_addon
from spheres_addon.blender.mesh.attributes import read_surface
from spheres_addon.mesh import measures
from spheres_addon.mesh.topology import from_faces


class Case(NamedTuple):
    run: Callable[[], Any]
    prepare: Callable[[], Any] = lambda: None  # not timed
    shape: bool = False  # also measure roundness and area ratio


class Result(NamedTuple):
    seconds: float
    peak: int
    faces: int
    roundness: float | None
    area_ratio: float | None

    def row(self, name: str) -> str:
        shape = f"{self.roundness:.3f} | {self.area_ratio:.3f}" if self.roundness else " | "
        faces = f"{self.faces:,}" if self.faces else ""
        peak = f"{self.peak / 1e6:,.0f}" if self.faces or self.peak > 1e6 else ""  # not of other processes
        return f"| {name} | {faces} | {self.seconds * 1e3:,.1f} | {peak} | {shape} |"


def memory(field: str, process: int | str = "self") -> int:
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    return 1024 * next(int(line.split()[1]) for line in lines if line.startswith(field))


def clear() -> None:
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes, *bpy.data.node_groups, *bpy.data.images])
    bpy.context.view_layer.update()


def surface_of(made: Any) -> spheres_addon.Surface:
    """Return the surface of `made`, if it is a Blender mesh or a trimesh, or else of the active object."""
    if hasattr(made, "faces"):
        return from_faces(np.array(made.vertices), np.array(made.faces))
    return read_surface(made if isinstance(made, bpy.types.Mesh) else bpy.context.object.data)


def measure(case: Case) -> Result:
    spheres_addon.register()
    times: list[float] = []
    started = time.perf_counter()
    while len(times) < 40 and time.perf_counter() - started < (12 if len(times) < 3 else 2.5):
        made = None
        clear()
        case.prepare()
        if not times:
            Path("/proc/self/clear_refs").write_text("5")  # resets the peak
            before = memory("VmRSS")
        start = time.perf_counter()
        made = case.run()
        times.append(time.perf_counter() - start)
        if len(times) == 1:
            peak = memory("VmHWM") - before
    if not case.shape:
        return Result(min(times), peak, sum(len(mesh.polygons) for mesh in bpy.data.meshes), None, None)
    surface = surface_of(made)
    return Result(
        min(times), peak, surface.face_count, measures.roundness(surface), measures.area_ratio(surface)
    )
