"""A sphere's maps are written as image files."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from ...files.writing import replacing
from ...looks.ramps import Stops
from ...outputs.world_maps import MapOptions, draw_maps
from ...settings.sphere import Sphere
from ..images.datablocks import save_pixels
from ..images.inputs import images_of, inputs_for


def write_maps(
    sphere: Sphere,
    pattern: Path,
    options: MapOptions,
    check: Callable[[Iterable[Path]], object] = list,
    ramps: Mapping[str, Stops] | None = None,
) -> list[str]:
    """Write the maps, and return lines that say what was written. `check` may refuse the files first."""
    files = options.map_files(pattern)
    check(path for each in files.values() for path in each)
    inputs, as_floats = inputs_for(sphere, (options.map_step(),) * 2), pattern.suffix.lower() == ".exr"
    maps = draw_maps(sphere, inputs, images_of, options, ramps or {}, as_floats=as_floats)
    with ExitStack() as drafts:  # No file is replaced until all are written.
        for name, pixels in maps.items():
            for path, sheet in zip(files[name], np.split(pixels, len(files[name]), axis=1), strict=True):
                save_pixels(drafts.enter_context(replacing(path)), sheet)
    lines = [f"Wrote {path}" for name in maps for path in files[name]]
    if relief := inputs.relief:
        scale = "" if as_floats else "height_zero 0.5, height_span 0.5, "
        sea = " and flat_sea" if relief.flat_sea else ""
        lines.append(f"As a height_map, the heights need {scale}relief {relief.gain * relief.unit:.6g}{sea}")
    return lines
