"""A data file is opened here: as text in any usual encoding, or as an archive of a bounded size."""

import codecs
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import NotInstalled, SphereError, warn

UNPACKED_LIMIT = 1_000_000_000  # bytes
# Left to guess among all encodings, the library takes Excel's for another.
_USUAL_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]  # The last takes any bytes.


class Reading(NamedTuple):
    """This record says what a file means, where it is ambiguous or a guess is wrong."""

    source: str = ""  # the sheet, object or layer within it
    encoding: str = ""
    decimal: str = ""  # "." or ","
    no_data: str = ""
    date_order: str = ""  # "DAY_FIRST" or "MONTH_FIRST"


AS_IT_SEEMS = Reading()


def library(what: str, module: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise NotInstalled(
            f"{what} needs the library {module.split('.')[0]}: install Spheres with pip, or from its zip"
        ) from None


def check_encoding(name: str) -> None:
    try:
        b"a".decode(name or "ascii", "ignore")
    except (LookupError, ValueError):
        raise SphereError(f"encoding must be one such as utf-8, cp1250 or shift_jis, not {name!r}") from None


def as_utf8(what: str, data: bytes, encoding: str) -> bytes:
    if encoding:
        try:
            return data.decode(encoding).encode().removeprefix(codecs.BOM_UTF8)
        except UnicodeError:
            raise SphereError(f"{what} is not text in {encoding}: give another encoding") from None
    matches = library(what, "charset_normalizer").from_bytes(data, cp_isolation=_USUAL_ENCODINGS, threshold=1)
    # The first that fits counts. A short text in UTF-8 may look likelier in another, but is hardly ever that.
    if (found := min(matches, key=lambda each: _USUAL_ENCODINGS.index(each.encoding), default=None)) is None:
        raise SphereError(f"{what} is not text in a usual encoding: give its encoding, or save it as UTF-8")
    if found.encoding != "utf_8":
        warn(f"{what} is not UTF-8, and is read as {found.encoding}: if that is wrong, give its encoding")
    return (data if found.encoding == "utf_8" else str(found).encode()).removeprefix(codecs.BOM_UTF8)


@contextmanager
def unzipped(what: str, file: Path) -> Iterator[Any]:
    """Yield the open archive. Python reads no more of a member than the size that is checked here."""
    zipfile = import_module("zipfile")
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(each.file_size for each in archive.infolist()) > UNPACKED_LIMIT:
                raise SphereError(f"{what} unpacks to more than the limit, {UNPACKED_LIMIT // 10**6:,} MB")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError):
        raise SphereError(f"{what} is cut short, damaged or locked with a password") from None


def chosen_source(what: str, kind: str, names: list[str], wanted: str) -> str:
    """Return the name that is wanted, or else the first, with a warning if there are others."""
    if not names:
        raise SphereError(f"{what} has no {kind}")
    if not wanted:
        if len(names) > 1:
            warn(
                f"{what} has several {kind}s, and {names[0]!r} is read: its source can be {', '.join(names)}"
            )
        return names[0]
    for name in (each for each in names if each.casefold() == wanted.strip().casefold()):
        return name
    raise SphereError(f"{what} has no {kind} {wanted!r}: its source can be {', '.join(names)}")
