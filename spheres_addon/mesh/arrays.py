"""These whole-array helpers are quicker or leaner than NumPy's general ones."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..parallel import BLOCK, in_shares

Array = NDArray[Any]  # where any dtype will do
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def blocks(count: int | slice) -> Iterator[slice]:
    """Yield the blocks of this many elements, or of a slice of them."""
    whole = count if isinstance(count, slice) else slice(0, count)
    return (slice(start, min(start + BLOCK, whole.stop)) for start in range(whole.start, whole.stop, BLOCK))


def gather(values: Array, indices: Array) -> Array:
    """Return `values[indices]`, without the 64-bit copy of all the indices that NumPy would make."""
    values = np.ascontiguousarray(values)
    result = np.empty((len(indices), *values.shape[1:]), values.dtype)

    def fill(share: slice) -> None:
        for block in blocks(share):
            values.take(indices[block], axis=0, out=result[block], mode="clip")

    in_shares(len(indices), fill)
    return result


def as_items(rows: Array) -> Array:
    """Return a view with one element for each row, which NumPy masks and copies far faster than rows."""
    if rows.ndim == 1:
        return rows
    size = rows.shape[1] * rows.itemsize
    return np.ascontiguousarray(rows).view(np.uint64 if size == 8 else f"V{size}")[:, 0]


def select(rows: Array, which: Array | slice) -> Array:
    """Return `rows[which]`, quickly for a mask too."""
    return as_items(rows)[which].view(rows.dtype).reshape(-1, *rows.shape[1:])


def empty_points(count: int) -> Array:
    """Allocate points with x, y and z each contiguous, so that work on one coordinate is quick."""
    return np.empty((3, count)).T


def dot(a: Array, b: Array) -> Array:
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1] + a[..., 2] * b[..., 2]


def cross(a: Array, b: Array) -> Array:
    """Return the cross products of the rows, in the memory layout of `empty_points`."""
    return np.stack([a[:, i] * b[:, j] - a[:, j] * b[:, i] for i, j in ((1, 2), (2, 0), (0, 1))]).T


def lengths(vectors: Array) -> Array:
    return np.sqrt(dot(vectors, vectors))


def normalised(vectors: Array) -> Array:
    return vectors / lengths(vectors)[..., None]


def unit_or_up(vectors: Any) -> Array:
    """Return the vectors with a length of 1. One that has no length points up, as in Blender."""
    sizes = lengths(vectors)
    if sizes.all():
        return vectors / sizes[..., None]
    return np.where(sizes[..., None] > 0, vectors / np.where(sizes > 0, sizes, 1)[..., None], (0, 0, 1))


def as_float32(vectors: Array, factors: Array | tuple[float, ...] = (1.0, 1.0, 1.0)) -> Array:
    """Return the scaled vectors in single precision, as Blender stores them. They are rounded only once."""
    result = np.empty(vectors.shape, np.float32)

    def fill(share: slice) -> None:
        for block in blocks(share):
            for axis, factor in enumerate(factors):
                np.multiply(vectors[block, axis], factor, out=result[block, axis], casting="same_kind")

    in_shares(len(vectors), fill)
    return result


def starts_of(sizes: Array) -> Array:
    starts = np.zeros(len(sizes) + 1, np.int32)
    np.cumsum(sizes, out=starts[1:])
    return starts


def distinct(values: Array) -> Array:
    """Return the sorted distinct integers.

    NumPy 2.3 and later hash in `unique`, which is much slower here.
    """
    ordered = np.sort(values)
    return ordered[np.diff(ordered, prepend=-1) != 0]


def with_zeros(values: Array, length: int) -> Array:
    """Return the values, padded with zeros to this length."""
    return np.concatenate([values, np.zeros((length - len(values), *values.shape[1:]), values.dtype)])


def runs(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """Concatenate ranges of integers. Return the index of each element's range, and the elements."""
    counts = np.maximum(counts, 0)
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) + (starts + counts - np.cumsum(counts))[owners]


def matching(rows: Array, among: Array) -> Ints:
    """Return, for each row, the index of a row in `among` that is equal to the bit, or −1."""
    if not len(among):
        return np.full(len(rows), -1)
    keys, known = (np.ascontiguousarray(each + 0).view(f"S{among[0].nbytes}")[:, 0] for each in (rows, among))
    order = np.argsort(known)
    places = np.searchsorted(known[order], keys)
    found = order.take(places, mode="clip")
    return np.where(known[found] == keys, found, -1)
