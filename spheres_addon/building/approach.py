"""An approach is a camera's way from orbit to eye level. It is in the site's space: east, north and up."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..fields.noise import smoothstep
from ..mesh.arrays import Floats, normalised

EYE_LEVEL = 1.7  # metres
FIELD = 60.0  # degrees across the frame
_STANDING_BACK = 11.0  # metres from the site, at the end
_ORBIT = 2.9  # radii above the ground, at the start
_GLIDE = 3.2  # the way over the ground, for each unit of height

# This takes directions, and gives the ground's distance from the centre.
Radii = Callable[[Floats], Floats]


class Approach(NamedTuple):
    heading: float  # in degrees
    eyes: Floats  # (frames, 3) from the site
    turns: Floats  # (frames, 3, 3) each with the camera's X, Y and Z as its rows

    def tilted(self, rows: Floats) -> "Approach":
        """Return it in a space in which its own axes are these rows."""
        return Approach(self.heading, self.eyes @ rows, self.turns @ rows)


def _over(angles: Floats, headings: Floats) -> Floats:
    """Return the directions that lie these radians from the site."""
    angles, headings = np.broadcast_arrays(angles, np.radians(headings))
    return np.stack(
        [np.sin(angles) * np.sin(headings), np.sin(angles) * np.cos(headings), np.cos(angles)], axis=-1
    )


def _best_heading(radii: Radii, ground: float) -> float:
    """Return the heading with an open view ahead, and no hill behind for the camera to climb."""
    headings, distances = np.arange(0.0, 360, 30), np.geomspace(_STANDING_BACK, 2500, 6)
    up = _over(distances / ground, headings[:, None])
    slopes = (radii(up.reshape(-1, 3)).reshape(up.shape[:2]) - ground) / distances
    ahead, behind = slopes.max(axis=1), np.roll(slopes, len(headings) // 2, axis=0).max(axis=1)
    return float(
        headings[
            np.argmin(np.abs(ahead - 0.01) + 2 * np.maximum(behind - 0.2, 0) + 0.5 * np.abs(slopes[:, 0]))
        ]
    )


def approach_to(radii: Radii, frames: int) -> Approach:
    """Return a way that slows all the time, keeps clear of the ground, and ends looking at the site."""
    ground = float(radii(np.array([[0.0, 0, 1]]))[0])
    heading, left = (
        _best_heading(radii, ground),
        np.linspace(0, 1, frames)[::-1] if frames > 1 else np.zeros(1),
    )
    # Each frame keeps the same share of the height, until the last ones ease out.
    altitudes = EYE_LEVEL * (_ORBIT * ground / EYE_LEVEL) ** (left * left / (left + 0.08) * 1.08)
    back = _STANDING_BACK + _GLIDE * (altitudes - EYE_LEVEL)
    up = _over(back / np.hypot(ground, back / 0.45), np.array(heading + 180))
    # It never sinks and rises again, so it stays above the highest ground that is still to come.
    floors = np.maximum.accumulate(radii(up)[::-1])[::-1]
    eyes = up * (floors + altitudes)[:, None] - (0, 0, ground)
    to_site = normalised((0, 0, 1.0) - eyes)
    to_centre = normalised((0, 0, -ground) - eyes)
    looks = normalised(to_site + (to_centre - to_site) * smoothstep(altitudes / ground, 0.3, 1.6)[:, None])
    pitches = np.arctan2(looks[:, 2], looks @ _over(np.array(np.pi / 2), np.array(heading)))
    # The site lies below the frame's middle, which leaves room for the horizon.
    from_zenith = np.pi / 2 - pitches - np.radians(7) * smoothstep(altitudes / ground, 1, 0.1)
    forward, above = _over(from_zenith, np.array(heading)), _over(from_zenith - np.pi / 2, np.array(heading))
    return Approach(heading, eyes, np.stack([np.cross(forward, above), above, -forward], axis=1))
