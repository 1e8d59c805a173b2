"""A job is carried out. Blender is loaded only for the outputs that need it."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..building.crops import with_crop
from ..building.inputs import Inputs
from ..building.parts import warn_of_notices
from ..data.figure.legend_svg import legend_svg
from ..errors import warn, warnings_to
from ..export.chunk_files import ChunkFiles
from ..export.exporting import export, write_directly
from ..export.levels import Level
from ..files.paths import as_text
from ..files.writing import all_together, announce, write_text
from ..layers.site import Files
from ..outputs.dome_lists import DOME_FILES, dome_text
from ..outputs.films import for_film
from ..outputs.formats import BLEND, as_exported, format_of
from ..outputs.map_files import write_map_files
from ..settings.placement import Placement
from .job import Job
from .on_demand import FILES
from .reports import counts_of, settings_in_report, shape_figures, write_report, write_tiles

if TYPE_CHECKING:
    from .scene_outputs import SceneOutputs


@all_together()
def run_job(
    job: Job, *, measure: bool = False, files: Files = FILES, owns_blender: bool = True
) -> dict[str, Any]:
    """Write the job's files, and return its entry in a report if one is wanted.

    If it `owns_blender`, it starts from an empty file there. Else it leaves the open one as it was.
    """
    if job.outputs.film:
        job = replace(job, sphere=for_film(job.sphere, files))
    warn_of_notices(job.sphere)
    if not job.has_range:
        job = replace(job, sphere=with_crop(job.sphere, files))
    run = _Run(job, files, owns_blender, measure or bool(job.outputs.report))
    run.write_all()
    if not run.is_measured:
        return {}
    entry = run.entry()
    if path := job.path("report"):
        write_report(path, [entry], {})
    return entry


class _Run:
    def __init__(self, job: Job, files: Files, owns_blender: bool, is_measured: bool) -> None:
        self._job, self._files, self.is_measured = job, files, is_measured
        self._scene: SceneOutputs | None = None
        if job.needs_blender:
            self._scene = import_module(".scene_outputs", __package__).SceneOutputs(job, owns_blender)
        self._levels: dict[int, dict[str, Any]] = {}  # as in a report
        self._chunks: list[dict[str, Any]] = []

    def write_all(self) -> None:
        job = self._job
        if self._scene:  # These go first, since a sculpt map may still be refused.
            self._scene.write_pictures()
        self._write_tables()
        if path := job.path("maps"):
            announce("\n".join(write_map_files(self._files, job.sphere, path, job.outputs)))
        if job.is_in_chunk_files:
            self._write_chunks()
            return
        for output, (numbers, half) in job.files.items():
            if self._scene and format_of(output) is BLEND:
                self._scene.write_blend(output, numbers, half)
            else:
                self._export([self._level(each, output) for each in numbers], as_text(job.name), output, half)
            announce(f"Wrote {output}")

    def _write_tables(self) -> None:
        job, inputs = self._job, Inputs(self._job.sphere, self._files)
        if path := job.path("tiles"):
            write_tiles(path, job.sphere.as_tiled(), inputs)
        if path := job.path("legend"):
            write_text(path, legend_svg(inputs.figure()))
            announce(f"Wrote {path}")
        for key in DOME_FILES:
            if path := job.path(key):
                write_text(path, dome_text(key, inputs))
                announce(f"Wrote {path}")

    def _write_chunks(self) -> None:
        job = self._job
        if job.placement != Placement():
            warn("a chunk's own file has no location or rotation: place it at its origin, from the report")
        chunks = ChunkFiles(
            list(job.levels.values()), as_text(job.name), self._files, is_numbered=job.numbered
        )
        for path, (numbers, _) in job.files.items():
            self._chunks += chunks.write(path, numbers, self._export)
        announce("\n".join(f"Wrote {each['file']}" for each in self._chunks))

    def _export(self, levels: list[Level], name: str, path: Path, half: str = "") -> None:
        write = self._scene.write_model if self._scene and not format_of(path).writer else write_directly
        export(levels, name, path, self._job.outputs, write, half=half)

    def _level(self, number: int, output: Path | None) -> Level:
        name, sphere = list(self._job.levels.items())[number]
        built = as_exported(sphere, format_of(output), number) if output else sphere
        level = Level.built(Inputs(built, self._files), name, number, self._job.placement.matrix())
        if self.is_measured and number not in self._levels:
            counts = counts_of([each.surface for each in level.body if each.surface])
            self._levels[number] = {
                "name": name,
                "file": output and str(output),
                **counts,
                **shape_figures(sphere),
            }
        return level

    def entry(self) -> dict[str, Any]:
        job = self._job
        outputs = {number: path for path, (numbers, _) in reversed(job.files.items()) for number in numbers}
        for number in sorted(set(range(len(job.levels))) - self._levels.keys()):
            self._level(number, None if job.is_in_chunk_files else outputs.get(number))
        levels = [self._levels[number] for number in sorted(self._levels)]
        about: dict[str, Any] = {
            "name": job.name,
            "type": job.sphere.type_name,
            "settings": settings_in_report(job.sphere),
        }
        with warnings_to(lambda message: None):  # Building it has warned.
            about |= {"unmatched": found} if (found := Inputs(job.sphere, self._files).unmatched()) else {}
        return {**levels[0], **about, "levels": levels} | (
            {"chunks": self._chunks} if job.is_in_chunk_files else {}
        )
