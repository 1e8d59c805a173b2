"""Each chunk of a planet is written to a file of its own."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import bpy

from ...building.names import with_ending
from ...building.part import ROOT_KEY, Role
from ...building.parts import parts_by_key
from ...errors import warn, warnings_to
from ...looks.ramps import Stops
from ...mesh.arrays import Floats
from ...outputs.assets import Asset, chunk_files
from ...outputs.chunks import Chunks
from ...progress import advance
from ...settings.sphere import Sphere
from ...settings.types.solid_types import Octasphere
from ..images.inputs import images_of, inputs_for
from ..mesh.updating import write_part
from ..state.assembly import Assembly
from .exporting import Level, export
from .scratch import scratch_collection

# An exporter asks a sphere only how its images wrap, and whether it has tangents.
_AS_EXPORTED = Octasphere(uv_layout="OCTAHEDRAL", tangents=True)


def export_chunks(
    levels: Mapping[str, Sphere],
    name: str,
    template: Path,
    asset: Asset,
    origins: dict[str, Floats],
    ramps: Mapping[str, Stops] | None = None,
) -> list[dict[str, Any]]:
    """Write the chunks, each with these levels by their names' endings. Return a report's `chunks`.

    `origins` gets each chunk's origin by its key, so that the files of further levels have the same.
    """
    finest = next(iter(levels.values()))
    if others := [
        key.lower() for key, part in parts_by_key(finest).items() if key and part.role is not Role.CHUNK
    ]:
        warn(f"a chunk's own file has no {' or '.join(others)}")
    makers = {ending: _chunks_of(planet, ramps) for ending, planet in levels.items()}
    files, messages = chunk_files(template, finest), list[str]()
    written: list[dict[str, Any]] = []
    for key, path in files.items():
        advance(f"writing {len(files)} chunks", len(written) / len(files))
        own_name, made = with_ending(name, f"_{key}"), []
        with scratch_collection() as collection, warnings_to(messages.append):
            for ending, chunks in makers.items():
                part, origins[key] = chunks.part(key, origins.get(key))
                write_part(mesh := bpy.data.meshes.new(own_name + ending), part, None)
                collection.objects.link(root := bpy.data.objects.new(own_name + ending, mesh))
                shown = _AS_EXPORTED if part.look else Octasphere(uv_layout=_AS_EXPORTED.uv_layout)
                made.append(Level(shown, Assembly(root, {ROOT_KEY: part}, {ROOT_KEY: root})))
            export(made, own_name, path, asset, collection)
        written.append({"key": key, "file": str(path), "origin": origins[key].tolist()})
    for message in dict.fromkeys(messages):
        warn(message)
    return written


def _chunks_of(planet: Sphere, ramps: Mapping[str, Stops] | None) -> Chunks:
    return Chunks(planet, lambda step: inputs_for(planet, (step, step) if step else None), images_of, ramps)
