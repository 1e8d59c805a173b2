"""A film shows the steps in time at an even pace, or one turn of a globe that has none."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from ..building.inputs import Inputs
from ..errors import SphereError, warnings_to
from ..files.paths import filled
from ..files.times import NoTime, Times
from ..layers.site import Files
from ..mesh.arrays import Floats
from ..settings.sphere import Sphere

FRAME_RATE = 24


def for_film(sphere: Sphere, files: Files) -> Sphere:
    """Return the sphere with every step in time, if its files have any."""
    if sphere.traits.has_data and not (sphere.traits.has_steps or sphere.bake):
        timed = sphere.changed({"data_frames": True})
        with suppress(NoTime), warnings_to(lambda message: None):
            if timed.traits.has_steps and len(Inputs(timed, files).timeline or ()) > 1:
                return timed
    return sphere


def frame_count(seconds: float) -> int:
    return max(round(seconds * FRAME_RATE), 2)


def film_files(path: Path, seconds: float) -> list[Path]:
    """Return the film's file, or that of each of its frames."""
    if path.suffix.lower() == ".mp4":
        return [path]
    if path.suffix.lower() != ".png" or "{frame}" not in str(path):
        raise SphereError(f"film {str(path)!r} must end in .mp4, or have {{frame}} in it and end in .png")
    return [Path(filled(str(path), {"frame": f"{each + 1:04}"})) for each in range(frame_count(seconds))]


def steps_by_frame(timeline: Times, frames: int) -> Floats:
    """Return the dial's value at each frame. The first and the last step show for as long as the others."""
    moments = timeline.moments
    margin = np.median(np.diff(moments)) / 2 if len(moments) > 1 else 1
    edges = np.linspace(moments[0] - margin, moments[-1] + margin, frames + 1)
    steps = np.interp((edges[:-1] + edges[1:]) / 2, moments, np.arange(len(moments)) + 1)
    steps[[0, -1]] = 1, len(moments)
    return steps
