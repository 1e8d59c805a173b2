"""This module defines the error for bad input, the error for a failed write, and the one warning."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any


class SphereError(ValueError):
    """The input is refused. The message is one line that names the cause."""


class Incomplete(SphereError):
    """A layer lacks a choice that only the user can make. In a panel it waits, and is not refused."""

    layer_index: int | None = None


class NotInstalled(SphereError):
    """The work needs a library that is missing. The message has the command that installs it."""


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


def listed(words: Iterable[str]) -> str:
    *others, last = dict.fromkeys(words)
    return f"{', '.join(others)} and {last}" if others else last


@contextmanager
def about(subject: str) -> Iterator[None]:
    try:
        yield
    except SphereError as error:
        raise (NotInstalled if isinstance(error, NotInstalled) else SphereError)(
            f"{subject}: {error}"
        ) from None
