"""Paths as people type them."""

import os
from pathlib import Path

from ..errors import SphereError


def located(text: str, folder: Path) -> Path:
    """A path as typed, which may start at `~`, or else starts at the folder."""
    return folder / os.path.expanduser(text)  # noqa: PTH111  pathlib's raises at an unknown user


def check_readable(setting: str, path: Path) -> None:
    try:
        path.open("rb").close()
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise SphereError(f"{setting} {str(path)!r} cannot be read: {reason}") from None
