"""These outputs of a job need Blender: a preview, a film, a sky, a sculpt map, FBX, USD and .blend."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import bpy
from bpy.types import Collection
from mathutils import Matrix

from ..blender import registration
from ..blender.export.blend_file import write_blend
from ..blender.export.exporters import write_model
from ..blender.export.film import key_film, render_film
from ..blender.export.preview import render_preview
from ..blender.export.scratch import scratch_collection
from ..blender.export.sculpt_export import write_sculpt_map
from ..blender.export.sky import render_sky
from ..blender.state.assembly import Assembly
from ..blender.state.reconciler import create
from ..files.paths import as_text
from ..files.writing import announce
from ..outputs.films import frame_count
from ..outputs.formats import BLEND, as_exported
from ..writers.model import Model
from .job import Job


class SceneOutputs:
    def __init__(self, job: Job, owns_blender: bool) -> None:
        self._job, self._owns_blender = job, owns_blender

    def write_pictures(self) -> None:
        job = self._job
        if not (job.outputs.sculpt_map or job.outputs.preview or job.outputs.film or job.outputs.sky):
            return
        with self._workspace() as collection:
            assembly = self._create(0, collection)
            if path := job.path("sculpt_map"):
                write_sculpt_map(assembly.root, assembly.body, path, job.outputs.sculpt_size)
                announce(f"Wrote {path}")
            if path := job.path("preview"):
                render_preview(assembly.root, path, job.outputs)
                announce(f"Wrote {path}")
            if path := job.path("sky"):
                announce(
                    "\n".join(
                        f"Wrote {each}" for each in render_sky(assembly.root, path, job.outputs, job.outputs)
                    )
                )
            if path := job.path("film"):
                render_film(assembly.root, job.film_files, job.outputs, job.outputs.film_seconds)
                announce(f"Wrote {path}")

    def write_blend(self, path: Path, numbers: list[int], half: str) -> None:
        with self._workspace() as collection:
            levels = [self._create(each, collection) for each in numbers]
            for each in levels if self._job.outputs.film else ():
                key_film(each.root, self._job.outputs.film_seconds)
            if self._job.outputs.film and self._owns_blender:
                bpy.context.scene.frame_end = frame_count(self._job.outputs.film_seconds)
            only = None if self._owns_blender else collection
            write_blend(levels, as_text(self._job.name), path, self._job.outputs, only, half)

    def write_model(self, model: Model, path: Path) -> None:
        with self._workspace():
            write_model(model, path)

    @contextmanager
    def _workspace(self) -> Iterator[Collection]:
        if not hasattr(bpy.types.Object, "spheres"):
            registration.register()
        if self._owns_blender:
            bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
            yield bpy.context.scene.collection
        else:
            with scratch_collection(
                [obj for obj in bpy.data.objects if obj.name in self._job.levels]
            ) as collection:
                yield collection

    def _create(self, number: int, collection: Collection) -> Assembly:
        name, sphere = list(self._job.levels.items())[number]
        matrix = Matrix(self._job.placement.matrix().tolist())
        return create(as_exported(sphere, BLEND, number), name, collection, matrix)
