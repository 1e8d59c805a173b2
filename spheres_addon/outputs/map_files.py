"""A sphere's maps are written as image files."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np

from ..building.inputs import Inputs
from ..errors import listed, warnings_to
from ..files import image_files
from ..files.writing import all_together, replacing
from ..layers.site import Files
from ..settings.sphere import Sphere
from .maps import images_of
from .world_maps import AsInScene, MapOptions, draw_maps, left_out


def write_map_files(
    sources: Files,
    sphere: Sphere,
    pattern: Path,
    options: MapOptions,
    check: Callable[[Iterable[Path]], object] = list,
    scene: AsInScene | None = None,
) -> list[str]:
    """Write the maps, and return lines that say what was written. `check` may refuse the files first."""
    files = options.map_files(pattern)
    check(path for each in files.values() for path in each)
    inputs, as_floats = Inputs(sphere, sources, (options.map_step(),) * 2), pattern.suffix.lower() == ".exr"
    maps = draw_maps(
        inputs, partial(images_of, files=sources), options, scene or AsInScene(), as_floats=as_floats
    )
    with all_together():
        for name, pixels in maps.items():
            for path, sheet in zip(files[name], np.split(pixels, len(files[name]), axis=1), strict=True):
                with replacing(path) as draft:
                    image_files.write(draft, sheet)
    lines = [f"Wrote {path}" for name in maps for path in files[name]]
    with warnings_to(lambda message: None):  # Drawing them has warned.
        if lost := left_out(inputs):
            lines.append(f"No map shows the {listed(lost)}")
    if relief := inputs.relief:
        scale = "" if as_floats else "height_zero 0.5, height_span 0.5, "
        sea = " and flat_sea" if relief.flat_sea else ""
        lines.append(f"As a height_map, the heights need {scale}relief {relief.gain * relief.unit:.6g}{sea}")
    return lines
