"""A grid's cells are shared out among the faces or tiles of a sphere, by their true places and areas."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from math import degrees, prod
from typing import NamedTuple

import numpy as np

from ..errors import warn
from ..fields.field import evaluate
from ..files.grids.cells import Cells, Shape
from ..files.grids.grid import Grid
from ..form.form import Form
from ..mesh.arrays import Floats, Ints
from ..parallel import BLOCK, each_block
from .faces import Faces
from .tally import Tally, by_class

MEANS = "MEAN", "AVERAGE"
_SAMPLES_ACROSS = 8  # a face
_MOST_SAMPLES = 16_000_000
# A mean is as good from pieces this many times as wide, since it does not depend on how many a face gets.
_COARSER_FOR_MEANS = 2.5


class _Batch(NamedTuple):
    """This record holds the pieces that have a value, from one block of a grid."""

    faces: Ints  # or tiles
    values: Floats
    weights: Floats
    off_globe: int  # the block's cells that have a value other than 0, but no place


def sample_step(sphere: Form) -> float:
    """Return the degrees between the samples that a face's value is made from."""
    across = min(_SAMPLES_ACROSS, max(np.sqrt(_MOST_SAMPLES / sphere.counts().triangles), 1))
    return degrees(min(min(sphere.steps()) / across, 0.01))


def values_by_face(faces: Faces, what: str, grid: Grid, reduction: str) -> Floats:
    """Return each face's value, or NaN. A cell that is too large to belong to one face is divided."""
    sphere = faces.sphere
    count, division = sphere.counts().faces, _division(grid.cells, sphere, reduction)
    values = _without_repeats(grid)
    blocks = list(_blocks(grid.cells.shape, max(max(2 * BLOCK, count) // prod(division), 1)))
    faces.expect(values.size * prod(division))
    tally, off_globe = Tally(count, reduction), 0

    def batch_of(index: slice) -> _Batch:
        block = blocks[index.start]
        return _batch(faces, grid, values[block], block, division, reduction)

    for _, batch in each_block(len(blocks), batch_of, size=1):
        tally.add(batch.faces, batch.values, batch.weights)
        off_globe += batch.off_globe
    if off_globe and reduction in ("SUM", "COUNT"):
        warn(f"{what}: {off_globe:,} cells have a value but no place on the globe, and are left out")
    result = tally.result()
    if reduction not in ("SUM", "COUNT") and (missed := np.isnan(result)).any():  # as a thin face may be
        lookup = grid.nearest if reduction == "MODE" else grid.interpolated
        result[missed] = evaluate(lookup, faces.bin_centres()[missed])
    return result


def series_by_face(faces: Faces, grids: Iterator[Grid], reduction: str) -> tuple[Floats, Grid]:
    """Return each step's values by face, and the first grid. The cells are shared out only once."""
    first, sphere = next(grids), faces.sphere
    count, division = sphere.counts().faces, _division(first.cells, sphere, reduction)
    # The cells' numbers are shared out as if they were values, which tells each face its cells.
    numbers = np.arange(first.values.size, dtype=float).reshape(first.values.shape)
    blocks = list(_blocks(first.cells.shape, max(max(2 * BLOCK, count) // prod(division), 1)))
    faces.expect(numbers.size * prod(division))

    def shares_of(index: slice) -> tuple[Ints, Floats, Floats]:
        block = blocks[index.start]
        return by_class(
            *_batch(faces, replace(first, coverage=None), numbers[block], block, division, reduction)[:3]
        )

    shares = [each for _, each in each_block(len(blocks), shares_of, size=1)]
    bins, cell_numbers, weights = map(np.concatenate, zip(*shares, strict=True))
    cells, series = cell_numbers.astype(np.intp), []
    for grid in chain([first], grids):
        values, tally = _without_repeats(grid).take(cells), Tally(count, reduction)
        own = weights if grid.coverage is None else weights * grid.coverage.take(cells)
        known = ~np.isnan(values)
        tally.add(bins[known], values[known], own[known])
        series.append(tally.result().astype(np.float32))
    return np.stack(series), first


def _division(cells: Cells, sphere: Form, reduction: str) -> Shape:
    """Return the rows and columns of pieces in each cell."""
    if reduction == "COUNT":
        return 1, 1
    step = sample_step(sphere)
    if cells.is_costly and reduction in MEANS:
        step *= _COARSER_FOR_MEANS
    pieces = np.maximum(np.array(cells.size) / step + 1e-9, 1)
    # An uneven grid's largest cells would ask too much of all the rest.
    pieces /= max(np.sqrt(prod(cells.shape) * pieces.prod() / (4 * _MOST_SAMPLES)), 1)
    rows, columns = np.maximum(pieces, 1).astype(int).tolist()
    return rows, columns


def _without_repeats(grid: Grid) -> Floats:
    if not len(repeats := grid.cells.repeated(grid.values)):
        return grid.values
    values = grid.values.copy()
    values.flat[repeats] = np.nan
    return values


def _blocks(shape: Shape, bins_at_once: int) -> Iterator[tuple[slice, slice]]:
    rows, columns = shape
    width = min(columns, max(bins_at_once // 16, 1))
    height = bins_at_once // width
    for row in range(0, rows, height):
        for column in range(0, columns, width):
            yield slice(row, min(row + height, rows)), slice(column, min(column + width, columns))


def _batch(
    faces: Faces, grid: Grid, values: Floats, block: tuple[slice, slice], division: Shape, reduction: str
) -> _Batch:
    def for_pieces(by_cell: Floats) -> Floats:
        return by_cell if division == (1, 1) else by_cell.repeat(division[0], 0).repeat(division[1], 1)

    if np.isnan(values).all():
        return _Batch(np.empty(0, int), np.empty(0), np.empty(0), 0)
    directions, weights = grid.cells.pieces(*block, division)
    off_globe = 0
    if reduction in ("SUM", "COUNT"):
        areas = weights.reshape(len(values), division[0], -1, division[1]).sum(axis=(1, 3), dtype=float)
        off_globe = int(np.count_nonzero((areas == 0) & (np.abs(values) > 0)))
        weights = weights / for_pieces(np.where(areas > 0, areas, 1))
    elif grid.coverage is not None:
        weights = weights * for_pieces(grid.coverage[block])
    values = for_pieces(values)
    wanted = np.flatnonzero((weights > 0) & ~np.isnan(values))
    found = faces.bins_towards(directions.reshape(3, -1).take(wanted, axis=1).T)
    return _Batch(found, values.take(wanted), weights.take(wanted), off_globe)
