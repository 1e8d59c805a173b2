"""Each setting is declared once. Its property, flag, job-file key and reference entry all come from that."""

import dataclasses
import difflib
import json
import numbers
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import field
from enum import Enum, Flag, auto
from functools import cache, cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from ..errors import SphereError, about
from ..frozen import frozen

# Blender turns an infinite value into the largest float32, so anything near that counts as infinite.
_HUGE = 1e37


class Choice(NamedTuple):
    number: int  # Blender saves this, so it never changes
    key: str
    label: str
    tooltip: str


class Kind(Enum):
    """A kind says what a setting holds, where the type of its default does not tell."""

    PLAIN = auto()
    LENGTH = auto()  # in scene units
    HEIGHT = auto()  # in radii
    COLOR = auto()
    PATH = auto()
    COLUMN = auto()  # the name of a column, a property or a variable in a file
    COLLECTION = auto()  # the name of one in the .blend file
    MATERIAL = auto()  # likewise
    WORDS = auto()  # a text that may be given as a number, a date or a list too


class ValueType(Enum):
    CHOICE = auto()
    BOOL = auto()
    PATH = auto()
    TEXT = auto()
    INT = auto()
    FLOAT = auto()
    VECTOR = auto()
    RECORDS = auto()


_BY_DEFAULT = {
    bool: ValueType.BOOL,
    str: ValueType.TEXT,
    int: ValueType.INT,
    float: ValueType.FLOAT,
    tuple: ValueType.VECTOR,
}


class Affects(Flag):
    """A flag says what is made from a setting, so that a change leaves the rest alone."""

    # No cached mesh or bake reads it. It reaches a part through its look, modifiers or own settings.
    NO_CACHE = 0
    MESH = auto()  # of the body, or of a layer's own part
    BAKE = auto()
    CLIMATE = auto()  # and so the rivers too
    RIVERS = auto()
    LABELS = auto()
    LEGEND = auto()


def always(values: Any) -> bool:
    return True


@frozen()
class Setting:
    default: Any
    label: str
    tooltip: str
    group: str = ""  # its panel; by default, that of the class that declares it
    least: float | None = None
    most: float | None = None
    positive: bool = False
    soft: tuple[float, float] | None = None  # the slider's range
    kind: Kind = Kind.PLAIN
    components: tuple[str, ...] = ()  # a label for each number, where X, Y and Z will not do
    choices: tuple[Choice, ...] = ()
    record: type["Declared"] | None = None  # the class of the items, for a list of records
    shown: Callable[[Any], Any] = always
    is_optional: bool = False  # it is None until it is given, and `default` only shows its type
    takes_image: bool = False  # in place of a path, it takes the name of an image in the .blend file
    is_picture: bool = False  # it follows the sphere's `image_layout`, and so may stand for six files
    is_rare: bool = False  # a panel folds it away, or shows it last
    zero_means: str = ""  # the word that a panel adds to its label while it is 0, such as "off"
    affects: Affects = Affects.MESH | Affects.BAKE  # the default can cost time, but is never wrong
    affects_if: Callable[[Any], Any] = always  # while this is false, it affects nothing
    name: str = ""

    @cached_property
    def value_type(self) -> ValueType:
        if self.record:
            return ValueType.RECORDS
        if self.choices:
            return ValueType.CHOICE
        return ValueType.PATH if self.is_path else _BY_DEFAULT[type(self.default)]

    @property
    def _has_whole_numbers(self) -> bool:
        return self.value_type is ValueType.VECTOR and isinstance(self.default[0], int)

    @property
    def is_path(self) -> bool:
        return self.kind is Kind.PATH

    @property
    def flag_name(self) -> str:
        """Return the word of its flag. A list's flag gives one record, and so is in the singular."""
        return self.record.__name__.lower() if self.record else self.name

    @property
    def allowed(self) -> str:
        """Return what the setting takes, in the words of a refusal."""
        match self.value_type:
            case ValueType.RECORDS:
                assert self.record
                return "a list of records, each with " + ", ".join(self.record.settings())
            case ValueType.CHOICE:
                return "one of " + ", ".join(choice.key for choice in self.choices)
            case ValueType.BOOL:
                return "true or false"
            case ValueType.PATH:
                return "a file's path"
            case ValueType.TEXT:
                return "some text"
            case ValueType.INT:
                return self._with_range("a whole number")
            case ValueType.VECTOR:
                return self._with_range(
                    f"{len(self.default)} {'whole' if self._has_whole_numbers else 'finite'} numbers"
                )
        return self._with_range("a finite number")

    def _with_range(self, noun: str) -> str:
        if self.least is not None and self.most is not None:
            return f"{noun} from {self.least:.10g} to {self.most:.10g}"
        if self.least is not None:
            return f"{noun} of at least {self.least:g}"
        return f"{noun} above 0" if self.positive else noun

    def checked(self, value: Any) -> Any:
        """Return the value in the setting's own type, or refuse it."""
        converted = self._converted(value)
        if converted is None:
            raise SphereError(f"{self.name} must be {self.allowed}, not {_shortened(repr(value))}")
        return converted

    def _converted(self, value: Any) -> Any:
        """Return the value in the setting's own type, or None if it is not allowed."""
        match self.value_type:
            case ValueType.RECORDS:
                return self._records(value)
            case ValueType.CHOICE:
                key = as_word(value).upper() if isinstance(value, str) else None
                return key if any(key == choice.key for choice in self.choices) else None
            case ValueType.BOOL:
                return bool(value) if isinstance(value, bool | np.bool_) else None
            case ValueType.PATH:
                return os.fspath(value) if isinstance(value, str | os.PathLike) else None
            case ValueType.TEXT if self.kind is Kind.WORDS and not isinstance(value, str | bool | None):
                return " ".join(map(str, value)) if _is_list(value) else str(value)
            case ValueType.TEXT:
                return value if isinstance(value, str) else None
            case ValueType.VECTOR:
                return self._vector(value)
        return self._number(value)

    def _vector(self, value: Any) -> tuple | None:
        parts = [self._number(part) for part in value] if np.iterable(value) else []
        return tuple(parts) if len(parts) == len(self.default) and None not in parts else None

    def _number(self, value: Any) -> float | None:
        if isinstance(value, bool) or not isinstance(value, numbers.Real):
            return None
        number: Any = value
        if not abs(number) < _HUGE or (self.positive and number <= 0):
            return None
        if (self.least is not None and number < self.least) or (self.most is not None and number > self.most):
            return None
        if self.value_type is ValueType.INT or self._has_whole_numbers:
            return int(number) if number == int(number) else None
        return float(number)

    def _records(self, value: Any) -> tuple | None:
        assert self.record
        if not _is_list(value):
            return None
        records = []
        for number, item in enumerate(value, 1):
            with about(f"{self.name}, number {number}"):
                records.append(self.record.from_item(item))
        return tuple(records)


def _is_list(value: Any) -> bool:
    return np.iterable(value) and not isinstance(value, str | bytes | Mapping)


def _shortened(text: str) -> str:
    return text if len(text) <= 80 else text[:80] + "…"


def declare(setting: Setting, **changes: Any) -> Any:
    """Return a dataclass field for a setting, perhaps with another default or other choices."""
    setting = dataclasses.replace(setting, **changes)
    return field(default=None if setting.is_optional else setting.default, metadata={"setting": setting})


def setting(default: Any, label: str, tooltip: str, **details: Any) -> Any:
    return declare(Setting(default, label, tooltip, **details))


def path_setting(label: str, tooltip: str, **details: Any) -> Any:
    return setting("", label, tooltip, kind=Kind.PATH, **details)


def column_setting(label: str, purpose: str, **details: Any) -> Any:
    return setting("", label, f"The column or property that gives {purpose}", kind=Kind.COLUMN, **details)


def fraction_setting(default: float, label: str, tooltip: str, **details: Any) -> Any:
    return setting(default, label, tooltip, least=0, most=1, soft=(0, 1), **details)


def color_setting(default: tuple[float, float, float], label: str, **details: Any) -> Any:
    return setting(
        default, label, "Linear red, green and blue", least=0, soft=(0, 1), kind=Kind.COLOR, **details
    )


def records_setting(record: type["Declared"], label: str, tooltip: str, **details: Any) -> Any:
    """Return a field for a list of records. Its flag is the name of their class: `Stamp` gives `--stamp`.

    The fields of a record are numbers, choices or text, in the order in which the flag takes them.
    """
    return setting((), label, tooltip, record=record, **details)


def required_setting(start: Any, label: str, tooltip: str, **details: Any) -> Any:
    """Return a record's field that has no default. A new record in the panel has the value `start`."""
    return field(metadata={"setting": Setting(start, label, tooltip, **details)})


def redeclare(base: type["Declared"], name: str, **changes: Any) -> Any:
    """Return a field for an inherited setting, with some of its details changed."""
    return declare(base.settings()[name], **changes)


def as_word(text: str) -> str:
    """Return a type, key or choice in its plain form. Users may write any letter case, and `-` or `_`."""
    return text.strip().lower().replace("-", "_")


def unknown(what: str, word: str, known: Iterable[str], meant: str = "") -> SphereError:
    known = list(known)
    nearest = [meant] if meant else difflib.get_close_matches(word.lower(), known, n=1, cutoff=0.5)
    hint = f"did you mean {nearest[0]}?" if nearest else "use one of " + ", ".join(known)
    return SphereError(f"unknown {what} {word!r}: {hint}")


@frozen(kw_only=True)
class Declared:
    """A subclass is a set of settings, which are checked when it is made."""

    group: ClassVar[str] = "Shape"  # the panel of the settings that this very class declares
    fixed: ClassVar[frozenset[str]] = frozenset()  # inherited settings that have no meaning here

    def __post_init__(self) -> None:
        for name, declared in self.own_settings().items():
            if (value := getattr(self, name)) is not (None if declared.is_optional else declared.default):
                object.__setattr__(self, name, declared.checked(value))
        for name in sorted(self.fixed):
            if getattr(self, name) != getattr(type(self), name):
                raise SphereError(f"{type(self).__name__} has no setting {name}")

    @classmethod
    def own_settings(cls) -> Mapping[str, Setting]:
        """Return the settings that are its fields."""
        declared: Any = cls
        return _settings_of(declared)

    @classmethod
    def settings(cls) -> Mapping[str, Setting]:
        """Return all the settings that it takes."""
        return cls.own_settings()

    @classmethod
    def list_names(cls) -> tuple[str, ...]:
        """Return the names of the settings that are lists of records."""
        declared: Any = cls
        return _list_names_of(declared)

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.settings()}

    def facts(self, affecting: Affects, *, with_paths: bool = True) -> dict[str, Any]:
        """Return its own values that affect something and are not at their defaults.

        Defaults are left out so that the answer stays the same when a later release adds a setting.
        """
        return {
            name: value
            for name, each in self.own_settings().items()
            if (value := getattr(self, name)) != each.default
            and each.affects & affecting
            and each.affects_if(self)
            and (with_paths or not each.is_path)
        }

    @classmethod
    def required(cls) -> list[str]:
        """Return the names of the settings that have no default."""
        return [each.name for each in dataclasses.fields(cls) if each.default is dataclasses.MISSING]

    @classmethod
    def from_item(cls, item: Any) -> Self:
        """Return a list's item as a record. The item is one already, a table, or the values in order."""
        if isinstance(item, cls):
            return item
        names = list(cls.settings())
        if isinstance(item, Mapping):
            values = {as_word(str(key)): value for key, value in item.items()}
        elif _is_list(item) and len(item) <= len(names):
            values = dict(zip(names, item, strict=False))
        else:
            raise SphereError(f"give {', '.join(names)}, not {_shortened(repr(item))}")
        for key in values:
            if key not in names:
                raise unknown("key", key, names)
        for name in cls.required():
            if name not in values:
                raise SphereError(f"{name} is missing")
        return cls(**values)


def as_json(document: Any, **options: Any) -> str:
    """Return the JSON of something that may hold settings. A record becomes an object."""
    return json.dumps(document, default=Declared.values, **options)


@cache
def _list_names_of(cls: type[Declared]) -> tuple[str, ...]:
    return tuple(name for name, each in cls.settings().items() if each.record)


@cache
def _settings_of(cls: type[Declared]) -> dict[str, Setting]:
    """Return the settings by name. A type's own come before those that it inherits."""

    def generation(each: dataclasses.Field) -> int:
        return sum(each.name in getattr(base, "__dataclass_fields__", ()) for base in cls.__mro__)

    def completed(each: dataclasses.Field) -> Setting:
        owner = next(base for base in cls.__mro__ if each.name in vars(base).get("__annotations__", ()))
        declared = each.metadata["setting"]
        group = declared.group or vars(owner).get("group", Declared.group)
        return dataclasses.replace(declared, name=each.name, group=group)

    fields = sorted((each for each in dataclasses.fields(cls) if "setting" in each.metadata), key=generation)
    return {each.name: completed(each) for each in fields if each.name not in cls.fixed}
