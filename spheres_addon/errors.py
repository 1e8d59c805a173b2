"""This module defines the error for bad input, the error for a failed write, and the one warning."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


class SphereError(ValueError):
    """The input is refused. The message is one line that names the cause."""


class SphereWarning(UserWarning):
    """The work was done, but not all as asked."""


def warn(message: str) -> None:
    warnings.warn(message, SphereWarning, stacklevel=2)


@contextmanager
def warnings_to(show: Callable[[str], object]) -> Iterator[None]:
    """Pass each distinct `SphereWarning` to `show`. Other warnings go their usual way."""
    usual = warnings.showwarning
    seen: set[str] = set()

    def route(message: Any, category: type[Warning], *rest: Any, **more: Any) -> None:
        if category is not SphereWarning:
            usual(message, category, *rest, **more)
        elif str(message) not in seen:
            seen.add(str(message))
            show(str(message))

    with warnings.catch_warnings(action="always", category=SphereWarning):
        warnings.showwarning = route
        yield


class WriteError(RuntimeError):
    """A file could not be written, and the old one is as it was. The message is one line."""


@contextmanager
def about(subject: str) -> Iterator[None]:
    try:
        yield
    except SphereError as error:
        raise SphereError(f"{subject}: {error}") from None
