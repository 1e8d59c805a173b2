"""This module resolves paths as people type them."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from ..errors import SphereError

SHAPEFILE_PARTS = ".shx", ".dbf", ".prj", ".cpg"


def resolve_path(text: str, folder: Path, words: Mapping[str, str] | None = None) -> Path:
    """Resolve a path as typed, which starts at `~` or else at the folder.

    `words` fill its `{placeholders}`.
    """
    try:
        if b"\0" in os.fsencode(text):
            raise SphereError(f"the path {text!r} holds a NUL character")
        text = os.path.expanduser(text)  # noqa: PTH111  pathlib's raises at an unknown user
        text = filled(text, words or {})
        os.fsencode(text)
    except UnicodeEncodeError:
        raise SphereError(
            f"the path {text!r} cannot be written in this system's encoding: use a UTF-8 locale"
        ) from None
    if re.match(r"(?i)[a-z]{2,}(\+[a-z]+)?://|/vsi[a-z0-9_]+[/?]", text):
        raise SphereError(f"the path {text!r} is a URL, and only local files are read: download it first")
    if text.startswith("\\\\") and os.name != "nt":
        raise SphereError(
            f"the path {text!r} is a Windows network path: mount the share, and give its folder"
        )
    return folder / text


def filled(text: str, words: Mapping[str, str]) -> str:
    return re.sub(r"\{(\w+)\}", lambda gap: _as_name(words[gap[1]]) if gap[1] in words else gap[0], text)


def _as_name(text: str) -> str:
    """Replace whatever would make this name a path."""
    text = re.sub(r'[\\/:*?"<>|]' if os.name == "nt" else r"[\\/]", "_", text)
    return text if text.strip(". ") else "_" * len(text)


def with_companions(path: Path) -> list[Path]:
    """Return the file, and for a shapefile those of its other parts that exist."""
    if path.suffix.lower() != ".shp":
        return [path]
    others = (path.with_suffix(each if path.suffix.islower() else each.upper()) for each in SHAPEFILE_PARTS)
    return [path, *filter(Path.is_file, others)]


def identity(path: Path) -> str:
    """Return a key that is the same for two paths to one file. Letter case is ignored, as on some systems."""
    return os.path.realpath(path).casefold()


def as_text(name: str) -> str:
    """Replace the bytes of a file's name that are not text, which Blender refuses in an object's name."""
    return name.encode(errors="surrogateescape").decode(errors="replace")


def on_one_line(name: str) -> str:
    return "_".join(name.splitlines())


def check_readable(setting: str, path: Path) -> None:
    try:
        if path.exists() and not (path.is_file() or path.is_dir()):  # opening a pipe would wait for ever
            raise OSError(0, "it is not an ordinary file")
        path.open("rb").close()
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise SphereError(f"{setting} {str(path)!r} cannot be read: {reason}") from None
