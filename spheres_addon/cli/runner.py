"""Carries out a job in Blender."""

from dataclasses import replace
from math import radians
from typing import Any

import bpy
from bpy.types import Object
from mathutils import Euler, Matrix

from ..blender import registration
from ..blender.export.exporting import Level, export
from ..blender.export.preview import render_preview
from ..blender.export.sculpt_export import write_sculpt_map
from ..blender.materials.crops import with_crop
from ..blender.materials.sources import inputs_for
from ..blender.mesh.attributes import mesh_of
from ..blender.state.reconciler import create
from ..files.paths import as_text
from ..files.writing import write_text
from ..pipeline.colormaps import legend
from ..pipeline.formats import as_exported, format_of
from ..pipeline.tiles import tiled, tiles_of
from .job import Job
from .reports import shape_figures, write_report, write_tiles


def run_job(job: Job, *, measure: bool = False) -> dict[str, Any]:
    """Writes the job's files, and returns its entry in a report."""
    if not hasattr(bpy.types.Object, "spheres"):
        registration.register()
    if not job.has_range:
        job = replace(job, sphere=with_crop(job.sphere))
    rotation = Euler([radians(angle) for angle in job.placement.rotation])
    matrix = Matrix.LocRotScale(job.placement.location, rotation, None)
    levels: list[dict[str, Any]] = []
    waiting: list[Level] = []  # for the file that is being filled
    for level, (name, sphere) in enumerate(job.levels.items()):
        output = job.path("output", level)
        if not waiting:
            _clear_scene()
        scene = bpy.context.scene
        built = as_exported(sphere, format_of(output)) if output else sphere
        assembly = create(built, name, scene.collection, matrix)
        waiting.append(Level(built, assembly))
        own_parts = assembly.ground
        figures = shape_figures(sphere) if measure or job.outputs.report else {}
        levels.append({"name": name, "file": output and str(output), **_counts(own_parts), **figures})
        if level == 0:
            _write_extras(job, assembly.root, own_parts)
        if output and (job.has_file_per_level or level == len(job.levels) - 1):
            export(waiting, as_text(job.name), output, job.outputs)
            print(f"Wrote {output}", flush=True)
            waiting = []

    entry = {**levels[0], "name": job.name, "type": job.sphere.type_name, "settings": job.sphere.values()}
    entry["levels"] = levels
    if path := job.path("report"):
        write_report(path, [entry], {})
    return entry


def _clear_scene() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def _counts(parts: list[Object]) -> dict[str, int]:
    faces, corners = (
        sum(len(mesh_of(part).polygons) for part in parts),
        sum(len(mesh_of(part).loops) for part in parts),
    )
    return {
        "vertices": sum(len(mesh_of(part).vertices) for part in parts),
        "faces": faces,
        "triangles": corners - 2 * faces,
    }


def _write_extras(job: Job, root: Object, parts: list[Object]) -> None:
    """The outputs that show the finest level. The sculpt map, which may still be refused, goes first."""
    if path := job.path("sculpt_map"):
        write_sculpt_map(root, parts, path, job.outputs.sculpt_size)
        print(f"Wrote {path}")
    if path := job.path("tiles"):
        write_tiles(path, job.sphere, tiles_of(tiled(job.sphere), inputs_for(job.sphere)))
    if (path := job.path("legend")) and (data := inputs_for(job.sphere).data):
        write_text(path, legend(data, job.sphere.colormap))
        print(f"Wrote {path}")
    if path := job.path("preview"):
        render_preview(root, job.sphere, path)
        print(f"Wrote {path}")
