"""Work on whole arrays runs in blocks, on a pool of threads.

Blocks stay in the processor's cache, and NumPy releases the interpreter's lock, so threads scale.
"""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from math import ceil
from threading import current_thread, main_thread
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .progress import advance

BLOCK = 1 << 15  # Temporaries of this many elements stay in the processor's cache.

_WORTH_SHARING = 1 << 18  # elements
_MOST_SHARES = 4  # since they wait for memory
_most_threads = 16  # beyond that they mostly wait for the interpreter's lock
_BLOCKS_IN_ROUND = 64

Result = TypeVar("Result")


def core_count() -> int:
    """Return the number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def limit_threads(count: int) -> None:
    """Leave the other cores to other processes."""
    global _most_threads
    _most_threads = min(count, _most_threads)


def each_block(
    count: int, work: Callable[[slice], Result], *, size: int = BLOCK, task: str = ""
) -> Iterator[tuple[slice, Result]]:
    """Yield each slice of `count` items with its result, in order. A named `task` reports its progress."""
    pieces = max(ceil(count / size), 1)
    slices = [slice(count * each // pieces, count * (each + 1) // pieces) for each in range(pieces)]
    if pieces == 1:
        yield slices[0], work(slices[0])
        return
    with ThreadPoolExecutor(min(core_count(), _most_threads)) as pool:
        try:
            # Blender's progress may be told only while no thread works, so a long task runs in rounds.
            per_round = _BLOCKS_IN_ROUND if task else pieces
            for start in range(0, pieces, per_round):
                blocks = slices[start : start + per_round]
                yield from zip(blocks, pool.map(work, blocks), strict=True)
                if pieces > per_round:
                    advance(task, blocks[-1].stop / count)
        finally:
            pool.shutdown(cancel_futures=True)


def in_shares(count: int, work: Callable[[slice], Result], elements_each: int = 1) -> list[Result]:
    """Return the results of quick work on a few long slices of `count` items, one for each thread."""
    if count * elements_each < _WORTH_SHARING or current_thread() is not main_thread():
        return [work(slice(0, count))]
    shares = min(core_count(), _most_threads, _MOST_SHARES, count)
    first, *others = (slice(count * each // shares, count * (each + 1) // shares) for each in range(shares))
    with ThreadPoolExecutor(shares) as pool:
        running = pool.map(work, others)
        return [work(first), *running]


def in_blocks(
    count: int, work: Callable[[slice], NDArray[Any]], *, size: int = BLOCK, task: str = ""
) -> NDArray[Any]:
    """Return the results of `work` on slices of `count` items, joined into one array."""
    if count <= size:
        return work(slice(0, count))
    result: NDArray[Any] | None = None
    for block, values in each_block(count, work, size=size, task=task):
        if result is None:
            result = np.empty((count, *values.shape[1:]), values.dtype)
        result[block] = values
    assert result is not None
    return result
