"""A job is carried out in Blender."""

from dataclasses import replace
from math import radians
from typing import Any

import bpy
from bpy.types import Object
from mathutils import Euler, Matrix

from ..blender import registration
from ..blender.export.chunks import export_chunks
from ..blender.export.exporting import Level, export
from ..blender.export.preview import render_preview
from ..blender.export.sculpt_export import write_sculpt_map
from ..blender.export.world_maps import write_maps
from ..blender.images.crops import with_crop
from ..blender.images.inputs import inputs_for
from ..blender.mesh.attributes import mesh_of
from ..blender.mesh.updating import opening_width, thinnest_wall
from ..blender.state.reconciler import create
from ..data.legend import legend
from ..errors import warn
from ..files.paths import as_text
from ..files.writing import write_text
from ..mesh.arrays import Floats
from ..outputs.formats import as_exported, format_of
from ..outputs.strut_list import strut_list
from ..settings.placement import Placement
from .job import Job
from .reports import shape_figures, write_report, write_tiles


def run_job(job: Job, *, measure: bool = False) -> dict[str, Any]:
    """Write the job's files, and return its entry in a report."""
    if not hasattr(bpy.types.Object, "spheres"):
        registration.register()
    if not job.has_range:
        job = replace(job, sphere=with_crop(job.sphere))
    if path := job.path("maps"):
        print("\n".join(write_maps(job.sphere, path, job.outputs)), flush=True)
    chunks = {"chunks": _write_chunks(job)} if job.is_in_chunk_files else {}
    levels = _write_levels(job, measure=measure) if job.needs_mesh or measure else [{}]
    entry = {**levels[0], "name": job.name, "type": job.sphere.type_name, "settings": job.sphere.values()}
    entry |= {"levels": levels, **chunks}
    if path := job.path("report"):
        write_report(path, [entry], {})
    return entry


def _write_chunks(job: Job) -> list[dict[str, Any]]:
    _clear_scene()
    spheres, origins, written = list(job.levels.values()), dict[str, Floats](), []
    if job.placement != Placement():
        warn("a chunk's own file has no location or rotation: place it at its origin, from the report")
    for path, (numbers, _) in job.files.items():
        levels = {f"_LOD{number}" if job.numbered else "": spheres[number] for number in numbers}
        written += export_chunks(levels, as_text(job.name), path, job.outputs, origins)
    print("\n".join(f"Wrote {each['file']}" for each in written), flush=True)
    return written


def _write_levels(job: Job, *, measure: bool) -> list[dict[str, Any]]:
    rotation = Euler([radians(angle) for angle in job.placement.rotation])
    matrix = Matrix.LocRotScale(job.placement.location, rotation, None)
    spheres, counted = list(job.levels.items()), {}
    files: dict = job.files
    if job.is_in_chunk_files or not files:
        files = {None: (range(len(spheres)), "")}
    for output, (numbers, half) in files.items():
        _clear_scene()
        made = []
        for number in numbers:
            name, sphere = spheres[number]
            built = as_exported(sphere, format_of(output)) if output else sphere
            made.append(Level(built, assembly := create(built, name, bpy.context.scene.collection, matrix)))
            if number not in counted:
                figures = shape_figures(sphere) if measure or job.outputs.report else {}
                counted[number] = {
                    "name": name,
                    "file": output and str(output),
                    **_counts(assembly.body),
                    **figures,
                }
                if number == 0:
                    _write_extras(job, assembly.root, assembly.body)
        if output:
            export(made, as_text(job.name), output, job.outputs, half=half)
            print(f"Wrote {output}", flush=True)
    return list(counted.values())


def _clear_scene() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def _counts(parts: list[Object]) -> dict[str, float | None]:
    faces = sum(len(mesh_of(part).polygons) for part in parts)
    corners = sum(len(mesh_of(part).loops) for part in parts)
    return {
        "vertices": sum(len(mesh_of(part).vertices) for part in parts),
        "faces": faces,
        "triangles": corners - 2 * faces,
        "thinnest_wall": thinnest_wall(parts),
        "opening": opening_width(parts),
    }


def _write_extras(job: Job, root: Object, parts: list[Object]) -> None:
    """Write the outputs that show the finest level. The sculpt map goes first, as it may still be refused."""
    if path := job.path("sculpt_map"):
        write_sculpt_map(root, parts, path, job.outputs.sculpt_size)
        print(f"Wrote {path}")
    if path := job.path("tiles"):
        write_tiles(path, job.sphere.as_tiled(), inputs_for(job.sphere))
    if path := job.path("legend"):
        write_text(
            path, legend(inputs_for(job.sphere).scales(), job.sphere.colormap, job.sphere.legend_title)
        )
        print(f"Wrote {path}")
    if path := job.path("struts"):
        write_text(path, strut_list(job.sphere, inputs_for(job.sphere)))
        print(f"Wrote {path}")
    if path := job.path("preview"):
        render_preview(root, path, job.outputs)
        print(f"Wrote {path}")
