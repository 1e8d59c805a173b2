"""A preset is a finished world, as settings to start from."""

import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from .declaration import as_word, unknown
from .sphere import Sphere
from .types.catalogue import sphere_type


class Preset(NamedTuple):
    label: str
    tooltip: str
    sphere_type: type[Sphere]
    values: dict[str, Any]


PRESETS = {
    name: Preset(table.pop("label"), table.pop("tooltip"), sphere_type(table.pop("type")), table)
    for name, table in tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")).items()
}


def preset_named(name: object) -> Preset:
    word = as_word(str(name)).replace(" ", "_")
    if (word := "earth_like" if word in ("earth", "earthlike") else word) not in PRESETS:
        raise unknown("preset", str(name), PRESETS)
    return PRESETS[word]
