"""Arrows show winds or currents. They are evenly spread, and each is as long as its speed."""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import Incomplete, SphereError
from ..files.contents import names_in
from ..files.decoding import Reading
from ..files.grids.reading import open_steps
from ..files.grids.slices import Slice
from ..files.tabular.properties import RowTimes
from ..files.vector.features import POINT_FILES, read_markers
from ..mesh.arrays import Floats, Ints, normalised
from ..mesh.surface import Surface, empty_surface
from ..mesh.topology import from_faces, repeated
from ..projection.coordinates import directions, east_and_north
from .ground import Ground, above_base, check_faces, for_dials
from .regions import closed
from .rows import RowValues, with_row_values

# Its tip comes first, so that a fan from there fills it.
_OUTLINE = np.array(
    [(0.5, 0), (0.14, 0.15), (0.2, 0.035), (-0.5, 0.02), (-0.5, -0.02), (0.2, -0.035), (0.14, -0.15)]
)
_TRIANGLES = np.array([(0, each, each + 1) for each in range(1, 6)])
_EASTWARD = re.compile(r"(?i)(.*?)(east|zonal|^u|(?<=_)u)(.*)")
_NORTHWARD = {"east": "north", "zonal": "meridional", "u": "v"}
_SQUARE_DEGREES = 41_253
_MOST_ARROWS = 4_000_000


class Flow(NamedTuple):
    """Each array has an item for each arrow of each step."""

    up: Floats
    velocities: Floats  # to the east and to the north
    unit: str = ""
    row_times: RowTimes | None = None

    @property
    def speeds(self) -> Floats:
        return np.hypot(*self.velocities.T)

    @property
    def high_speed(self) -> float:
        """Return the speed of a full-sized arrow. A few gusts are longer."""
        return float(np.quantile(self.speeds, 0.95))


def flow_from(file: Path, east: Slice, north_field: str, spacing: float, reading: Reading) -> Flow:
    what = f"arrows {str(file)!r}"
    fields = east.field, north_field
    if not all(fields):
        fields = _usual_fields(what, names_in("arrows", file, reading), "".join(fields))
    if angles := [
        each for each in fields if re.search(r"(?i)(?<![a-z])w?dir(ection)?(?![a-z])|bearing", each)
    ]:
        raise SphereError(
            f"{what} has a direction as {angles[0]!r}: arrows need speeds to the east and the north"
        )
    slices = [east._replace(field=each) for each in fields]
    if file.suffix.lower() in POINT_FILES:
        flow = _from_table(file, slices, spacing, reading)
    else:
        flow = _from_grids(what, file, slices, spacing)
    if not len(flow.up):
        raise SphereError(f"{what} has no speed above 0 at this spacing")
    return flow


def _usual_fields(what: str, names: list[str], given: str) -> tuple[str, str]:
    """Return the first two names that differ as u and v do. If one is given, it is one of them."""
    by_letters = {each.casefold(): each for each in names}
    for found in filter(None, map(_EASTWARD.fullmatch, names)):
        other = by_letters.get((found[1] + _NORTHWARD[found[2].lower()] + found[3]).casefold())
        if other and given.casefold() in ("", found[0].casefold(), other.casefold()):
            return found[0], other
    choices = ", ".join(names) or "the variables of a NetCDF file, or the columns of a table"
    raise Incomplete(f"{what} needs an east_field and a north_field: they can be {choices}")


def _from_grids(what: str, file: Path, slices: list[Slice], spacing: float) -> Flow:
    turns = np.arange(count := round(_SQUARE_DEGREES / spacing**2))
    places = directions(np.degrees(np.arcsin((2 * turns + 1) / count - 1)), turns * 137.50776405 % 360)
    found: list[tuple[Ints, Floats]] = []
    with (
        open_steps("arrows", file, slices[0], spacing / 2) as (times, eastward),
        open_steps("arrows", file, slices[1], spacing / 2) as (_, northward),
    ):
        for east, north in zip(eastward, northward, strict=False):
            velocities = np.stack([each.interpolated(places) for each in (east, north)], axis=1)
            shown = np.flatnonzero((np.hypot(*velocities.T) > 0) & ~np.isnan(east.nearest(places)))
            found.append((shown, velocities[shown]))
            if sum(len(each) for each, _ in found) > _MOST_ARROWS:
                raise SphereError(
                    f"{what} gives over {_MOST_ARROWS:,} arrows: widen the spacing, or set time_step"
                )
    indices, velocities = map(np.concatenate, zip(*found, strict=True))
    steps = np.repeat(np.arange(len(found)), [len(each) for each, _ in found])
    return Flow(places[indices], velocities, east.quantity.unit, RowTimes(steps, times) if times else None)


def _from_table(file: Path, slices: list[Slice], spacing: float, reading: Reading) -> Flow:
    """Return the mean of the rows in each cell of about the spacing, at their mean place."""
    places, _, properties = read_markers("arrows", file, reading)
    east, north = (
        properties.numbers(name, at.field)
        for name, at in zip(("east_field", "north_field"), slices, strict=True)
    )
    steps, times = properties.row_times(slices[0].timing) or (np.zeros(len(places), int), None)
    rows = np.floor(places[:, 0] / spacing)
    columns = np.floor(places[:, 1] % 360 * np.cos(np.radians((rows + 0.5) * spacing)) / spacing)
    is_used = ~np.isnan(east + north) & (steps >= 0)
    cells, owners = np.unique(np.stack([steps, rows, columns], axis=1)[is_used], axis=0, return_inverse=True)
    values = np.column_stack([directions(*places.T), east, north, np.ones(len(places))])[is_used]
    sums = np.stack([np.bincount(owners.ravel(), each, len(cells)) for each in values.T], axis=1)
    moves = sums[:, 3:5].any(axis=1)
    row_times = RowTimes(cells[moves, 0].astype(int), times) if times else None
    return Flow(normalised(sums[moves, :3]), sums[moves, 3:5] / sums[moves, 5:], "", row_times)


def arrow_outlines(lengths: Floats, size: float) -> Floats:
    """Return the corners of arrows that point along x. A short one is stouter, so that it still shows."""
    return _OUTLINE * np.stack([lengths, np.sqrt(lengths * size)], axis=1)[:, None]


def arrows_on(ground: Ground, flow: Flow, size: float, lift: float, values: RowValues) -> Surface:
    triangles = closed(_TRIANGLES, len(_OUTLINE)) if ground.is_embedded else _TRIANGLES
    if not len(shown := np.flatnonzero(ground.exists(flow.up))):
        return empty_surface()
    check_faces(ground.sphere, "arrows", len(triangles) * len(shown))
    centres, speeds = flow.up[shown], flow.speeds[shown]
    lengths, (a, b) = (
        size * np.minimum(speeds / flow.high_speed, 3),
        (flow.velocities[shown].T / speeds)[..., None],
    )
    east, north = east_and_north(centres)
    axes = np.stack([a * east + b * north, a * north - b * east], axis=1)
    up = normalised((centres[:, None] + arrow_outlines(lengths, size) @ axes).reshape(-1, 3))
    grounds = (ground.front * ground.radii(up)).reshape(len(shown), -1)
    # An arrow is level above its highest corner, and its straight shaft clears the curve of the globe.
    tops = np.broadcast_to((grounds.max(axis=1) + lengths**2 / 8 + lift)[:, None], grounds.shape)
    radii = np.hstack([tops, grounds - 0.004]) if ground.is_embedded else tops
    up = np.tile(up.reshape(len(shown), -1, 3), (1, radii.shape[1] // len(_OUTLINE), 1)).reshape(-1, 3)
    arrow = from_faces(np.zeros((radii.shape[1], 3), np.float32), triangles)
    surface = repeated(arrow, ground.placed(up, ground.front * radii.ravel()).astype(np.float32))
    surface = with_row_values(surface, values, np.repeat(shown, radii.shape[1]))
    surface = replace(surface, flat_faces=np.ones(surface.face_count, bool))
    middles = ground.placed(centres, ground.front * tops[:, 0])
    return above_base(for_dials(surface, ground, centres, middles), ground)
