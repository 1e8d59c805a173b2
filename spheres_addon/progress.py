"""How far long work has come, for whoever listens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

NOTICEABLE_FACES = 500_000

Listener = Callable[[str, float], object]  # what is being done, and the share of it that is done

_listeners: list[Listener] = []


def advance(task: str, share: float) -> None:
    for listener in _listeners[-1:]:
        listener(task, share)


@contextmanager
def progress_to(listener: Listener) -> Iterator[None]:
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.pop()
