"""Work on whole arrays runs in blocks, on a pool of threads.

Blocks stay in the processor's cache, and NumPy releases the interpreter's lock, so threads scale.
"""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from math import ceil
from typing import TypeVar

import numpy as np

from ..mesh.arrays import BLOCK, Array
from ..progress import advance

_MOST_THREADS = 16  # beyond that they mostly wait for the interpreter's lock
_BLOCKS_WORTH_PROGRESS = 64

Result = TypeVar("Result")


def each_block(
    count: int, work: Callable[[slice], Result], *, size: int = BLOCK, task: str = ""
) -> Iterator[tuple[slice, Result]]:
    """Yield each slice of `count` items with its result, in order. A named `task` reports its progress."""
    pieces = max(ceil(count / size), 1)
    slices = [slice(count * each // pieces, count * (each + 1) // pieces) for each in range(pieces)]
    if pieces == 1:
        yield slices[0], work(slices[0])
        return
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        try:
            for block, result in zip(slices, pool.map(work, slices), strict=True):
                yield block, result
                if task and pieces > _BLOCKS_WORTH_PROGRESS:
                    advance(task, block.stop / count)
        finally:
            pool.shutdown(cancel_futures=True)


def in_blocks(count: int, work: Callable[[slice], Array], *, size: int = BLOCK, task: str = "") -> Array:
    """Return the results of `work` on slices of `count` items, joined into one array."""
    if count <= size:
        return work(slice(0, count))
    result: Array | None = None
    for block, values in each_block(count, work, size=size, task=task):
        if result is None:
            result = np.empty((count, *values.shape[1:]), values.dtype)
        result[block] = values
    assert result is not None
    return result
