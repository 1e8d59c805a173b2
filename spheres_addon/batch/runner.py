"""Carries out jobs in Blender."""

from math import radians
from typing import Any

import bpy
from mathutils import Euler, Matrix

from ..blender.objects import create_object
from ..blender.sculpt_export import write_sculpt_map
from .exporting import export
from .job import Job


def run_job(job: Job) -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    rotation = Euler([radians(angle) for angle in job.placement.rotation])
    matrix = Matrix.LocRotScale(job.placement.location, rotation, None)
    scene: Any = bpy.context.scene
    obj = create_object(job.sphere, job.name, scene.collection, matrix)
    if path := job.path("sculpt_map"):
        write_sculpt_map(obj, [obj], path, job.outputs.sculpt_size)
        print(f"Wrote {path}")
    if path := job.path("output"):
        export(job.sphere, [obj], path)
        print(f"Wrote {path}")
