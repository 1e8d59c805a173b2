"""Draws examples/craters.png, an invented terrain, as a 16-bit height map. Needs Pillow."""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from spheres_addon import lat_lon_to_position  # noqa: E402

ROWS, CRATERS = 256, 260


def main() -> None:
    latitudes, longitudes = ((np.arange(count) + 0.5 - count / 2) * 180 / ROWS for count in (ROWS, 2 * ROWS))
    points, chance = lat_lon_to_position(-latitudes[:, None], longitudes), np.random.default_rng(7)
    heights = sum(0.04 * np.sin(points @ chance.normal(size=3) * 2.5 + phase) for phase in range(8))
    for size in np.sort(0.035 / chance.uniform(0.02, 1, CRATERS) ** 0.55)[::-1]:
        centre = chance.normal(size=3)
        reach = np.linalg.norm(points - centre / np.linalg.norm(centre), axis=-1) / size
        heights += size**0.7 * (0.3 * np.exp(-(((reach - 1) / 0.25) ** 2)) - np.maximum(1 - reach**2, 0))
    levels = np.round((heights - heights.min()) / np.ptp(heights) * 1023).astype(np.uint16)
    Image.fromarray(levels * 64).save(ROOT / "examples" / "craters.png", optimize=True)


if __name__ == "__main__":
    main()
