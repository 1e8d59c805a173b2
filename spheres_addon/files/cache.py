"""A file is read once while it stays the same, so that dragging a slider does not read it again."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from ..errors import warn, warnings_to
from .image_sets import files_of
from .paths import check_readable, with_companions

KEPT_FILES = 4  # of one kind, since a sphere may have several layers of it

Result = TypeVar("Result")
_caches: list[Any] = []


def _version_of(setting: str, file: Path) -> str:
    check_readable(setting, file)
    return f"{file.stat().st_size} {file.stat().st_mtime_ns}"


def cached_by_file(count: int) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
    """Cache a reader whose first arguments are a setting's name and a file.

    A cache hit repeats its warnings.
    """

    def decorate(read: Callable[..., Result]) -> Callable[..., Result]:
        @lru_cache(maxsize=count)
        def read_with_warnings(version: str, *arguments: Any) -> tuple[Result, list[str]]:
            messages: list[str] = []
            with warnings_to(messages.append):
                return read(*arguments), messages

        def reader(setting: str, file: Path, *others: Any) -> Result:
            result, messages = read_with_warnings(file_version(setting, file), setting, file, *others)
            for message in messages:
                warn(message)
            return result

        _caches.append(read_with_warnings)
        return reader

    return decorate


def file_version(setting: str, file: Path) -> str:
    """Return a text that changes when the file does, or any other file of its set."""
    return ", ".join(
        _version_of(setting, each) for one in files_of(setting, file) for each in with_companions(one)
    )


def clear_file_caches() -> None:
    for each in _caches:
        each.cache_clear()
