"""Draw examples/craters.png, an invented terrain, as a 16-bit height map. This needs Pillow."""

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
    points = lat_lon_to_position(-latitudes[:, None], longitudes)
    random = np.random.default_rng(7)
    heights = sum(0.04 * np.sin(points @ random.normal(size=3) * 2.5 + phase) for phase in range(8))
    for size in np.sort(0.035 / random.uniform(0.02, 1, CRATERS) ** 0.55)[::-1]:
        centre = random.normal(size=3)
        distances = np.linalg.norm(points - centre / np.linalg.norm(centre), axis=-1) / size
        heights += size**0.7 * (
            0.3 * np.exp(-(((distances - 1) / 0.25) ** 2)) - np.maximum(1 - distances**2, 0)
        )
    quantised = np.round((heights - heights.min()) / np.ptp(heights) * 1023).astype(np.uint16)
    Image.fromarray(quantised * 64).save(ROOT / "examples" / "craters.png", optimize=True)


if __name__ == "__main__":
    main()
