"""This module reports the progress of long work to the innermost listener."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

NOTICEABLE_FACES = 500_000

Listener = Callable[[str, float], object]  # what is being done, and the fraction of it that is done

_listeners: list[Listener] = []


def advance(task: str, fraction: float) -> None:
    if _listeners:
        _listeners[-1](task, fraction)


@contextmanager
def progress_to(listener: Listener) -> Iterator[None]:
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.pop()
