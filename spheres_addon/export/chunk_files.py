"""Each chunk of a planet is written to a file of its own."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..building.inputs import Inputs
from ..building.names import with_ending
from ..building.parts import parts_by_key
from ..errors import warn, warnings_to
from ..layers.site import Files
from ..looks.ramps import Stops
from ..mesh.arrays import Floats
from ..outputs.assets import chunk_files
from ..part import ROOT_KEY
from ..progress import advance
from ..settings.sphere import Sphere
from ..settings.types.solid_types import Octasphere
from .chunk_parts import Chunks
from .levels import Level, Piece

# An export asks a chunk's sphere only how its images wrap, and whether it has tangents.
_AS_EXPORTED = Octasphere(uv_layout="OCTAHEDRAL", tangents=True)


class ChunkFiles:
    """This class writes all levels of one planet's chunks, so that a chunk has the same origin in each."""

    def __init__(
        self,
        levels: list[Sphere],
        name: str,
        files: Files,
        *,
        is_numbered: bool,
        ramps: Mapping[str, Stops] | None = None,
    ) -> None:
        self._levels = [replace(each, applied=()) for each in levels]
        self._name, self._files, self._is_numbered, self._ramps = name, files, is_numbered, ramps
        self._origins: dict[str, Floats] = {}

    def write(
        self, template: Path, numbers: list[int], export: Callable[[list[Level], str, Path], None]
    ) -> list[dict[str, Any]]:
        """Write a file with these levels for each chunk. Return a report's `chunks`."""
        finest = self._levels[0]
        if others := [
            key.lower() for key, part in parts_by_key(finest).items() if key and not part.role.is_chunk
        ]:
            warn(f"a chunk's own file has no {' or '.join(others)}")
        makers = {
            number: Chunks(self._levels[number], self._files, number, self._ramps) for number in numbers
        }
        paths, messages = chunk_files(template, finest), list[str]()
        written: list[dict[str, Any]] = []
        for key, path in paths.items():
            advance(f"writing {len(paths)} chunks", len(written) / len(paths))
            name = with_ending(self._name, f"_{key}")
            with warnings_to(messages.append):
                export([self._level(each, key, name, number) for number, each in makers.items()], name, path)
            written.append({"key": key, "file": str(path), "origin": self._origins[key].tolist()})
        for message in dict.fromkeys(messages):
            warn(message)
        return written

    def _level(self, chunks: Chunks, key: str, name: str, number: int) -> Level:
        part, self._origins[key] = chunks.part(key, self._origins.get(key))
        piece = Piece(part, f"{name}_LOD{number}" if self._is_numbered else name, np.eye(4), part.surface())
        shown = _AS_EXPORTED if part.look else Octasphere(uv_layout=_AS_EXPORTED.uv_layout)
        return Level(Inputs(shown, self._files), number, {ROOT_KEY: piece})
