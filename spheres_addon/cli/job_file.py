"""This module reads a TOML file of jobs. The file is data: nothing in it is run."""

import tomllib
from pathlib import Path
from typing import Any

from ..errors import SphereError, about
from ..files.paths import check_readable
from ..form.declaration import Declared, as_word, unknown
from ..layers import KINDS
from ..settings.presets import preset_named
from ..settings.types.catalogue import SPHERE_TYPES, check_not_foreign, sphere_type
from .job import Job, Outputs, keys_of

VERSION = 1

_ANY_KEY = list(dict.fromkeys(["type", *(key for cls in SPHERE_TYPES.values() for key in keys_of(cls))]))
_DECLARED: list[type[Declared]] = [Outputs, *SPHERE_TYPES.values(), *KINDS.values()]
_PATH_KEYS = {key for cls in _DECLARED for key, each in cls.settings().items() if each.is_path}


def read_jobs(path: Path, overrides: dict[str, Any]) -> list[Job]:
    check_readable("job file", path)
    with about(path.name):
        document = _keyed(_parsed(path))
        _check_version(document.get("version", VERSION))
        _check_keys(document, ["version", "defaults", "sphere"])
        with about("[defaults]"):
            defaults = _keyed(document.get("defaults", {}))
            _check_keys(defaults, _ANY_KEY)
        tables = document.get("sphere")
        if not (tables and isinstance(tables, list)):
            raise SphereError("there is no job: each starts with the line [[sphere]]")
        return [
            _job(number, table, defaults, overrides, path.parent) for number, table in enumerate(tables, 1)
        ]


def _parsed(path: Path) -> dict[str, Any]:
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        repr(document)  # as any message about a value will
    except UnicodeDecodeError:
        raise SphereError("TOML must be saved as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise SphereError(f"not valid TOML: {error}") from None
    except RecursionError:
        raise SphereError("its tables or lists are nested too deeply") from None
    except ValueError:
        raise SphereError("it holds a number with thousands of digits") from None
    return document


def _check_version(version: Any) -> None:
    if type(version) is not int or version < 1:
        raise SphereError(f"version must be a whole number from 1, not {version!r}")
    if version > VERSION:
        raise SphereError(f"version {version} needs a newer Spheres: this one reads up to {VERSION}")


def _keyed(table: Any) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise SphereError(f"expected a table of keys, not {table!r}")
    result: dict[str, Any] = {}
    for key, value in table.items():
        if (word := as_word(key)) in result:
            raise SphereError(f"{word} is given twice")
        if word == "layers" and isinstance(value, list):
            value = [_keyed(each) for each in value]
        result[word] = _as_path(word, value) if word in _PATH_KEYS and isinstance(value, str) else value
    return result


def _as_path(key: str, text: str) -> str:
    """Return a path with / between its folders, and refuse one with a control character.

    Between double quotes, TOML reads the \\t of maps\\terrain.png as a tab.
    """
    if any(letter < " " for letter in text):
        raise SphereError(f"{key} {text!r} holds a control character: write / between folders")
    return text if text.startswith("\\\\") else text.replace("\\", "/")  # with //, a share would be a folder


def _check_keys(table: dict[str, Any], known: list[str]) -> None:
    for key in table:
        if key not in known:
            raise unknown("key", key, known)


def _job(number: int, table: Any, defaults: dict[str, Any], overrides: dict[str, Any], folder: Path) -> Job:
    name = table.get("name") if isinstance(table, dict) else None
    with about(f"job {name!r}" if name else f"job {number}"):
        own = _keyed(table)
        given = defaults | own
        preset_type = preset_named(given["preset"]).sphere_type.type_name if "preset" in given else None
        default_type = preset_type if "preset" in own else given.get("type", preset_type)
        if not isinstance(type_name := own.get("type", default_type), str):
            _check_keys(own, _ANY_KEY)
            raise SphereError("type must be one of " + ", ".join(SPHERE_TYPES))
        cls = sphere_type(type_name)
        for key in own:
            check_not_foreign(cls, key)
        _check_keys(own, ["type", *keys_of(cls)])
        return Job.from_values(cls, defaults | own | overrides, folder)
