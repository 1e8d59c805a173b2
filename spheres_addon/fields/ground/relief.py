"""A field's heights give the radii and normals of a surface."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ...frozen import frozen
from ...mesh.arrays import Floats, lengths, normalised
from ...parallel import in_blocks
from ...projection.image_layouts import projection_named
from ..combined import quick_to_sample
from ..field import HEIGHT, ArraySampler, Bounds, Field, Sampler, Steps, evaluate, slopes
from ..images import ImageField, gradient_image
from .nature import Nature


def from_sea_level(palette_height: Any, fraction: Any, sea_level: Any) -> Any:
    """Return a palette's height from another sea level, for arrays or sockets. The top stays at 1."""
    above = fraction - sea_level
    return palette_height - fraction + np.minimum(above, 0) + np.maximum(above, 0) / (1 - sea_level)


@frozen()
class Relief:
    """The radius is 1 + `gain` × (height − `zero`)."""

    field: Field  # with the channel HEIGHT
    steps: Steps
    zero: float
    gain: float
    flat_sea: bool = False
    description: str = ""  # for a refusal: where its heights come from
    # This takes heights to the scale of a palette: from −1 to 1, with the sea below 0.
    to_palette: Callable[[Floats], Floats] = lambda heights: heights
    shore: float = 0.0  # the sea's height, in `unit` from `zero`. It is −1 for a world without any.
    metres: float | None = None  # in one of its heights, if that is known
    find_nature: Callable[[], Nature] | None = None
    sea_rise: float = 0.0  # of a flat sea, above `zero`
    at_rest: "Relief | None" = None  # what it is a pose of
    has_soft_tilts: bool = False  # They may be blurred by half a step, which is quicker.

    @cached_property
    def nature(self) -> Nature:
        assert self.find_nature
        return self.find_nature()

    @property
    def unit(self) -> float:
        """Return the height, from `zero`, that maps show as 1."""
        return max(self.extremes) or 1.0

    @cached_property
    def sampler(self) -> Sampler:
        return self.field.sampler(self.steps)

    @cached_property
    def bounds(self) -> Bounds:
        """Return the least and the greatest radius."""
        return Bounds(*sorted(self.radii_of(np.array(self.field.bounds[HEIGHT])).tolist()))

    @cached_property
    def _reach(self) -> float:
        """Return how far to each side the heights are taken for a slope."""
        return min(max(min(self.steps), self.field.finest) / 2, 0.3)

    @cached_property
    def extremes(self) -> tuple[float, float]:
        """Return how far the heights reach below `zero`, and above it."""
        low, high = self.field.bounds[HEIGHT]
        return max(self.zero - low, 0), max(high - self.zero, 0)

    def fractions_of(self, heights: Floats) -> Floats:
        """Return the heights from −1 at the deepest, through 0 at `zero`, to 1 at the highest."""
        rises, (depth, height) = heights - self.zero, self.extremes
        return rises / np.where(rises > 0, height or 1, depth or 1)

    def posed(self, amount: float, sea_level: float) -> "Relief":
        """Return it as the dials show it: times `amount`, with its sea at this fraction of its heights."""
        depth, height = self.extremes

        def to_palette(heights: Floats) -> Floats:
            return from_sea_level(
                self.to_palette(heights), self.fractions_of(heights), min(sea_level, 0.999999)
            )

        return replace(
            self,
            at_rest=self,
            gain=self.gain * amount,
            sea_rise=sea_level * (height if sea_level > 0 else depth),
            to_palette=to_palette if sea_level else self.to_palette,
        )

    def prepare(self) -> None:
        """Make the sampler now, so that several threads do not each make it."""
        _ = self.sampler, self._drawn_tilts

    def at_step(self, step: float) -> "Relief":
        """Return the same relief for samples this far apart, ready to be read several times at each."""
        return replace(self, field=quick_to_sample(self.field, step), steps=(step, step))

    def radii_of(self, heights: Floats) -> Floats:
        return self._rises(heights.astype(float, copy=False)) * self.gain + 1

    def radii(self, points: Floats) -> Floats:
        self.prepare()
        return evaluate(self._radii, points)

    def normals(self, points: Floats) -> Floats:
        """Return the normals at points of the raised surface, from the heights half a step to each side."""
        self.prepare()
        return in_blocks(len(points), lambda block: self._normals(points[block]))

    def tilts(self, up: Floats) -> Floats:
        """Return the tilts for one block of directions: the normal, scaled to be 1 high, less `up`."""
        if self._drawn_tilts:
            return self._drawn_tilts(up)
        rises, gradient = slopes(lambda at: self._rises(self.sampler(at)[HEIGHT]), up, self._reach)
        return gradient * (-self.gain / (rises * self.gain + 1))[:, None]

    @cached_property
    def _drawn_tilts(self) -> ArraySampler | None:
        """Return what reads the tilts from an image, if the field is one. That spares three reads in four."""
        if not self.has_soft_tilts or (heights := self.field.image_of(HEIGHT)) is None:
            return None
        rises = self._rises(heights)
        tilts = gradient_image(rises)
        tilts *= (-self.gain / (rises * self.gain + 1))[..., None]
        return ImageField([tilts], projection_named("EQUIRECT")).pixel_sampler((0, 0))

    def _rises(self, heights: Floats) -> Floats:
        rises = heights - self.zero
        return np.maximum(rises, self.sea_rise) if self.flat_sea else rises

    def _radii(self, directions: Floats) -> Floats:
        return self.radii_of(self.sampler(directions)[HEIGHT])

    def _normals(self, points: Floats) -> Floats:
        radii = lengths(points)
        up = np.asfortranarray(points) / radii[:, None]
        return normalised(up - slopes(self._radii, up, self._reach)[1] / radii[:, None])
