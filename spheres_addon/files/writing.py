"""This module writes so that an old file is only ever replaced by a finished one."""

import errno
import os
import shutil
import stat
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

from ..errors import SphereError, WriteError
from .integrity import check_room, check_whole
from .paths import identity, on_one_line

_LONGEST_STEM = 160  # bytes, which leaves room for the endings of side files
_NO_ROOM = errno.ENOSPC, errno.EDQUOT
_protected: list[Mapping[str, str]] = []


@contextmanager
def protecting(uses: Mapping[Path, str]) -> Iterator[None]:
    """Keep side files from replacing any of these files. Each comes with the words that say what it is."""
    _protected.append({identity(path): use for path, use in uses.items()})
    try:
        yield
    finally:
        _protected.pop()


def check_writable(path: Path) -> None:
    """Try the write in a throw-away folder, since permissions alone do not tell."""
    try:
        target = _real_path(path)
        _check_replaceable(target)
        with _draft_folder(next(folder for folder in target.parents if folder.exists())) as folder:
            (folder / target.name).touch()
    except OSError as error:
        raise _failure(path, error, SphereError if error.errno not in _NO_ROOM else WriteError) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write to. It, and any file written beside it, moves into place once all are whole."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with _draft_folder(path.parent) as folder:
            draft = folder / (safe_stem(path) + path.suffix.lower())
            try:
                yield draft
            except RuntimeError as error:  # Blender's own, which seldom names the cause
                draft.touch()
                for file in _files_in(folder):
                    check_room(file)
                raise OSError(0, f"is there room for it? Blender says: {last_error_line(error)}") from None
            side_files = [each for each in _files_in(folder) if each != draft]
            for file in side_files:
                check_room(file)
            draft.touch()
            check_whole(draft)
            moves = {file: path.parent / file.relative_to(folder) for file in side_files}
            _check_not_protected(path, moves.values())
            with all_together():
                for file, target in (moves | {draft: path}).items():
                    _stagings[0].add(file, _real_path(target))
    except OSError as error:
        raise _failure(path, error, WriteError) from None


def safe_stem(path: Path) -> str:
    """Return a stem for drafts and side files. Blender needs valid text, and makes longer names from it."""
    stem = on_one_line(path.stem).encode(errors="replace")[:_LONGEST_STEM].decode(errors="ignore")
    return stem if stem == path.stem else f"{stem.replace('?', '_')}_{zlib.crc32(os.fsencode(path.stem)):08x}"


def last_error_line(error: Exception) -> str:
    """Return an error's last line, since one from a Blender operator may hold a whole traceback."""
    lines = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location:")]
    return lines[-1].strip().removeprefix("Error: ") if lines else type(error).__name__


def _failure(path: Path, error: OSError, kind: type[Exception]) -> Exception:
    return kind(f"cannot write {str(path)!r}: {error.strerror or error}")


def _real_path(path: Path) -> Path:
    """Follow links, so that what a link leads to is replaced and the link stays."""
    return Path(os.path.realpath(path))


def _check_replaceable(target: Path) -> None:
    if target.is_dir():
        raise OSError(0, "it is a folder")
    if os.path.lexists(target) and not target.is_file():
        raise OSError(0, "it is not an ordinary file")
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError(0, "it is read-only")


def _check_not_protected(path: Path, side_files: Iterable[Path]) -> None:
    for file in side_files:
        if use := next((uses[identity(file)] for uses in _protected if identity(file) in uses), None):
            raise SphereError(f"{str(file)!r} is both {use} and a side file of {path.name!r}")


def _files_in(folder: Path) -> list[Path]:
    return [each for each in folder.rglob("*") if each.is_file()]


@contextmanager
def _draft_folder(parent: Path) -> Iterator[Path]:
    """Yield a temporary folder in `parent`.

    On Windows, `mkdtemp` hangs where it may not write, and its files keep an owner-only access list.
    """
    folder = parent / f".spheres-{os.urandom(6).hex()}"
    try:
        folder.mkdir(mode=0o777 if os.name == "nt" else 0o700)
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


class _Staging:
    """Each finished file waits in a hidden folder beside its target, so that only renaming is left."""

    def __init__(self, folders: ExitStack) -> None:
        self._folders, self._numbers = folders, count()
        self._folder_in: dict[Path, Path] = {}
        self._staged: dict[Path, Path] = {}
        self.announcements: list[str] = []

    def add(self, file: Path, target: Path) -> None:
        try:
            _check_replaceable(target)
        except OSError as error:
            raise OSError(0, f"{target.name}: {error.strerror}") from None
        if target.parent not in self._folder_in:
            target.parent.mkdir(parents=True, exist_ok=True)
            self._folder_in[target.parent] = self._folders.enter_context(_draft_folder(target.parent))
        staged = self._staged[target] = self._folder_in[target.parent] / str(next(self._numbers))
        shutil.move(file, staged)  # a link may lead to another disk
        with staged.open("r+b") as written:
            os.fsync(written.fileno())  # some disks report a failure only now
        if target.exists():
            _copy_owner_and_mode(staged, target.stat())

    def move_into_place(self) -> None:
        """Replace all the targets. If a locked file or a signal stops that, put the old ones back."""
        replaced: list[tuple[Path, Path, bool]] = []
        try:
            for number, (target, staged) in enumerate(self._staged.items(), 1):
                if number < len(self._staged):  # The last needs no way back, so a lone file is never absent.
                    replaced.append((old := staged.with_suffix(".old"), target, target.exists()))
                    if target.exists():
                        target.replace(old)
                staged.replace(target)
        except BaseException as error:
            if any(each.exists() for each in self._staged.values()):  # Else it came just after the last.
                for each in replaced:
                    _put_back(*each)
            if isinstance(error, OSError):
                raise _failure(target, error, WriteError) from None
            raise


def _put_back(old: Path, target: Path, existed: bool) -> None:
    try:
        if not existed:
            target.unlink(missing_ok=True)
        elif old.exists():
            old.replace(target)
    except OSError:  # Its folder is about to be removed.
        with suppress(OSError):
            old.replace(target.with_name(f"{target.name}.old"))


_stagings: list[_Staging] = []


@contextmanager
def all_together() -> Iterator[None]:
    """Replace the files that are written within the block at its end: all of them, or none."""
    if _stagings:
        yield
        return
    with ExitStack() as folders:
        _stagings.append(staging := _Staging(folders))
        try:
            yield
        finally:
            _stagings.pop()
        staging.move_into_place()
    for text in staging.announcements:
        announce(text)


def announce(text: str) -> None:
    """Print that something was written, once that is true."""
    if _stagings:
        _stagings[0].announcements.append(text)
    else:
        print(text, flush=True)


def _copy_owner_and_mode(file: Path, old: os.stat_result) -> None:
    if hasattr(os, "chown"):
        with suppress(OSError):  # only root may give a file away
            os.chown(file, old.st_uid, old.st_gid)
    with suppress(OSError):  # some file systems have no modes
        file.chmod(stat.S_IMODE(old.st_mode))


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")
