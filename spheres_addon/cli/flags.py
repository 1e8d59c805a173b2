"""The command line's flags are made from the declared settings."""

import argparse
import re
from contextlib import suppress
from typing import Any, NoReturn

from ..errors import SphereError
from ..form.declaration import Declared, Kind, Setting, ValueType, as_word, unknown
from ..layers import Layer, kind_named

_TRUTHS = dict.fromkeys(("true", "on", "yes", "1"), True) | dict.fromkeys(("false", "off", "no", "0"), False)


class Parser(argparse.ArgumentParser):
    def __init__(self, usage: str, description: str | None, epilog: str | None = None) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__("spheres", usage, description, epilog, formatter_class=formatter, allow_abbrev=False)
        self._negative_number_matcher = re.compile(r"-(\.?\d|inf|nan)")  # argparse's own misses -1e3

    def error(self, message: str) -> NoReturn:
        raise SphereError(re.sub(r"(\w{40})\w+", r"\1…", message))

    def parse(self, arguments: list[str]) -> dict[str, Any]:
        arguments = [re.sub(r"^--[\w-]+", lambda flag: as_flag(flag[0][2:]), each) for each in arguments]
        flags = list(self._option_string_actions)
        for flag in (each.split("=")[0] for each in arguments if each.startswith("--")):
            if flag not in flags:
                raise unknown("flag", flag, flags)
        return vars(self.parse_args(arguments))


def as_flag(name: str) -> str:
    return "--" + name.lower().replace("_", "-")


def add_setting(
    group: "argparse._ArgumentGroup", setting: Setting, flag: str | None = None, *, repeats: bool = False
) -> None:
    flags = [*["-o"] * (setting.name == "output"), flag or as_flag(setting.flag_name)]
    details: dict[str, Any] = _flag_details(setting) | ({"action": "append"} if repeats else {})
    text = meaning_of(setting, " ").replace("%", "%%")
    group.add_argument(*flags, dest=setting.name, default=argparse.SUPPRESS, help=text, **details)


def _flag_details(setting: Setting) -> dict[str, Any]:
    """Return how argparse is to read a setting."""
    match setting.value_type:
        case ValueType.BOOL:
            return {"action": argparse.BooleanOptionalAction}
        case ValueType.VECTOR:
            return {"nargs": len(setting.default), "type": float, "metavar": "X"}
        case ValueType.TEXT if setting.kind is Kind.WORDS:
            return {"nargs": "+", "metavar": "X"}
        case ValueType.RECORDS:
            return {"action": _AppendRecord, "nargs": "+", "const": setting.record}
    return {"type": type(setting.default), "metavar": placeholder(setting, " ")}


def placeholder(setting: Setting, separator: str) -> str:
    if setting.record:
        required = setting.record.required()
        optional = "".join(
            f"[{separator}{name}]" for name in setting.record.settings() if name not in required
        )
        return (separator.join(required) + optional.replace("[ ", " [")).upper()
    if setting.value_type is ValueType.VECTOR:
        return separator.join("X" * len(setting.default))
    words = {ValueType.INT: "N", ValueType.FLOAT: "X", ValueType.PATH: "FILE", ValueType.BOOL: "on|off"}
    return "|".join(as_flag(each.key)[2:] for each in setting.choices) or words.get(
        setting.value_type, "NAME"
    )


def meaning_of(setting: Setting, separator: str) -> str:
    default = setting.default
    if setting.is_optional or default in ("", ()):
        return setting.tooltip
    if isinstance(default, bool):
        default = "on" if default else "off"
    elif setting.choices:
        default = as_flag(default)[2:]
    else:
        default = separator.join(
            f"{each:g}" for each in (default if isinstance(default, tuple) else [default])
        )
    return f"{setting.tooltip} (default: {default})"


class _AppendRecord(argparse.Action):
    """Each use of its flag gives one record's fields, in order. `const` is the record's class."""

    def __call__(self, parser: Any, namespace: Any, words: Any, flag: str | None = None) -> None:
        vars(namespace).setdefault(self.dest, []).append(_record_from_words(self.const, words))


def _record_from_words(record: type[Declared], words: list[str]) -> list[Any]:
    """Return a record's values in order. The record itself refuses a word that is no number."""
    values: list[Any] = list(words)
    for index, setting in enumerate(list(record.settings().values())[: len(values)]):
        values[index] = _from_word(setting, words[index])
    return values


def layer_from_words(kind_name: str, words: list[str]) -> Layer:
    """Return the layer for words such as `file=a.csv`. A list's setting is repeated, once for each record."""
    kind, values = kind_named(kind_name), dict[str, Any]()
    for word in words:
        key, is_pair, text = word.partition("=")
        if not is_pair:
            raise SphereError(f"give each setting as NAME=VALUE, with commas between numbers, not {word!r}")
        kind.check_names([name := as_word(key)])
        setting = kind.settings()[name]
        if setting.record:
            values.setdefault(name, []).append(_record_from_words(setting.record, _items(text)))
        elif name in values:
            raise SphereError(f"{name} is given twice: each layer starts with its own --layer")
        else:
            values[name] = _from_word(setting, text)
    return kind(**values)


def _items(text: str) -> list[str]:
    return text.strip("[]() ").replace(",", " ").split()


def _from_word(setting: Setting, text: str) -> Any:
    """Return a value in its setting's type, or else the text, which the setting then refuses."""
    with suppress(ValueError):
        match setting.value_type:
            case ValueType.INT | ValueType.FLOAT:
                return float(text)
            case ValueType.VECTOR:
                return tuple(map(float, _items(text)))
            case ValueType.BOOL:
                return _TRUTHS.get(text.lower(), text)
    return text
