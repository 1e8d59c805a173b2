"""Carries out jobs in Blender."""

import sys
from math import radians
from typing import Any

import bpy
from mathutils import Euler, Matrix

from ..blender.objects import create_object
from ..files import replacing
from .exporters import EXPORTERS
from .formats import format_of, losses
from .job import Job


def run_job(job: Job) -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    file_format = format_of(job.output)
    for name in losses(job.sphere, file_format):
        print(f"spheres: warning: {file_format.name} cannot hold {name}", file=sys.stderr)
    rotation = Euler([radians(angle) for angle in job.placement.rotation])
    matrix = Matrix.LocRotScale(job.placement.location, rotation, None)
    scene: Any = bpy.context.scene
    create_object(job.sphere, job.name, scene.collection, matrix)
    with replacing(job.output) as draft:
        EXPORTERS[file_format](draft, job.sphere)
    print(f"Wrote {job.output}")
