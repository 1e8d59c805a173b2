"""A preset is a finished world or ball, as settings to start from."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ..form.declaration import as_word, unknown
from .short_names import SHORT_NAMES
from .sphere import Sphere
from .stack import Stack
from .types.catalogue import sphere_type


class Preset(NamedTuple):
    label: str
    tooltip: str
    sphere_type: type[Sphere]
    values: dict[str, Any]

    def values_under(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Return its values with the given ones on top. A given layer replaces its layer of that kind."""
        layers = Stack().with_layers(given.get("layers", ())).layers
        if not layers:
            return self.values | {name: value for name, value in given.items() if name != "layers"}
        own, replaced = self.sphere_type(**self.values).stack, set(map(type, layers))
        kept = {type(each) for each in own.layers} - replaced

        def stays(name: str) -> bool:
            kinds = set(SHORT_NAMES[name].kinds) if name in SHORT_NAMES else set()
            return bool(kinds & kept) or not kinds & replaced

        stack = Stack(layers)
        for layer in Stack().with_layers(self.values.get("layers", ())).layers:
            stack = stack if type(layer) in replaced else stack.with_added(layer)
        values = {name: value for name, value in self.values.items() if stays(name)}
        return values | dict(given) | {"layers": stack.layers}


def _read(file: str) -> dict[str, Preset]:
    tables = tomllib.loads(Path(__file__).with_name(file).read_text(encoding="utf-8"))
    return {
        name: Preset(table.pop("label"), table.pop("tooltip"), sphere_type(table.pop("type")), table)
        for name, table in tables.items()
    }


PRESETS, BALLS = _read("presets.toml"), _read("balls.toml")


def preset_named(name: object) -> Preset:
    word, known = as_word(str(name)).replace(" ", "_"), PRESETS | BALLS
    if (word := "earth_like" if word in ("earth", "earthlike") else word) not in known:
        raise unknown("preset", str(name), known)
    return known[word]
