"""Writing so that an old file is only ever replaced by a finished one."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import SphereError

_PREFIX = ".spheres-"


def check_writable(path: Path) -> None:
    """Tries the write in a throw-away folder, since permissions alone do not tell."""
    try:
        if path.is_dir():
            raise SphereError(f"cannot write {str(path)!r}: it is a folder")
        if path.exists() and not os.access(path, os.W_OK):
            raise SphereError(f"cannot write {str(path)!r}: it is read-only")
        existing = next(folder for folder in path.parents if folder.exists())
        with tempfile.TemporaryDirectory(prefix=_PREFIX, dir=existing) as folder:
            Path(folder, path.name).touch()
    except (OSError, ValueError) as error:
        if isinstance(error, SphereError):
            raise
        raise SphereError(f"cannot write {str(path)!r}: {getattr(error, 'strerror', error)}") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A stand-in to write to. It, and any file written beside it, moves into place when all went well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=_PREFIX, dir=path.parent) as folder:
        draft = Path(folder, path.stem + path.suffix.lower())
        yield draft
        if not draft.is_file():
            raise RuntimeError(f"Blender wrote no {path.name}")
        for companion in [each for each in Path(folder).rglob("*") if each.is_file() and each != draft]:
            target = path.parent / companion.relative_to(folder)
            target.parent.mkdir(exist_ok=True)
            companion.replace(target)
        draft.replace(path)
