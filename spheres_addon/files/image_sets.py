"""Some images are several files: a cube's six faces, or UDIM tiles."""

import glob
import re
from collections.abc import Iterable
from pathlib import Path

from ..errors import SphereError

FACE, UDIM = "{face}", "<UDIM>"
FACE_WORDS = "px", "nx", "py", "ny", "pz", "nz"
_FACE_FILE_NAME = re.compile(r"(?i)(.*)(?<![a-z])([pn][xyz])(?![a-z])(.*)")


def face_files(setting: str, path: Path) -> list[Path]:
    """Return the six files of a cube, from a path with `{face}` or from any one of them."""
    if FACE in str(path):
        return [Path(str(path).replace(FACE, word)) for word in FACE_WORDS]
    if not (found := _FACE_FILE_NAME.fullmatch(path.name)):
        raise SphereError(
            f"{setting} {str(path)!r} names no face: for CUBE_FACES, give the file with px, or write {FACE}"
        )
    words = (word.upper() if found[2].isupper() else word for word in FACE_WORDS)
    return [path.with_name(found[1] + word + found[3]) for word in words]


def udim_files(path: Path) -> dict[int, Path]:
    start, _, end = path.name.partition(UDIM)
    files = sorted(path.parent.glob(f"{glob.escape(start)}1[0-9][0-9][0-9]{glob.escape(end)}"))
    return {number: file for file in files if (number := int(file.name[len(start) :][:4])) > 1000}


def udim_grid(numbers: Iterable[int]) -> tuple[int, int]:
    """Return the numbers of columns and rows that the tiles span."""
    cells = [divmod(number - 1001, 10) for number in numbers]
    return max(column for _, column in cells) + 1, max(row for row, _ in cells) + 1


def files_of(setting: str, path: Path, *, as_faces: bool = False) -> list[Path]:
    if UDIM in path.name:
        return list(udim_files(path).values()) or [path]
    return face_files(setting, path) if as_faces or FACE in str(path) else [path]


def file_exists(path: Path) -> bool:
    return files_of("", path)[0].is_file()
