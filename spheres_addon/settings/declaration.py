"""How a setting is declared. Its property, flag, job-file key and reference entry all come from here."""

import dataclasses
import difflib
import numbers
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ..errors import SphereError

# Blender turns an infinite value into the largest float32, so anything near that counts as infinite.
_HUGE = 1e37


class Choice(NamedTuple):
    number: int  # Blender saves this, so it never changes
    key: str
    label: str
    tooltip: str


class Kind(Enum):
    """What a setting holds, where its default's type does not tell."""

    PLAIN = auto()
    LENGTH = auto()  # in scene units
    COLOR = auto()
    PATH = auto()


@dataclass(frozen=True)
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
    shown: Callable[[Any], Any] = lambda values: True
    name: str = ""

    @property
    def is_path(self) -> bool:
        return self.kind is Kind.PATH

    @property
    def allowed(self) -> str:
        if self.choices:
            return "one of " + ", ".join(choice.key for choice in self.choices)
        if isinstance(self.default, bool):
            return "true or false"
        if self.is_path:
            return "a file's path"
        if isinstance(self.default, str):
            return "some text"
        noun = "a whole number" if isinstance(self.default, int) else "a finite number"
        if isinstance(self.default, tuple):
            noun = f"{len(self.default)} finite numbers"
        if self.least is not None and self.most is not None:
            return f"{noun} from {self.least:.10g} to {self.most:.10g}"
        if self.least is not None:
            return f"{noun} of at least {self.least:g}"
        return f"{noun} above 0" if self.positive else noun

    def checked(self, value: Any) -> Any:
        """The value in the setting's own type, or a refusal."""
        converted = self._converted(value)
        if converted is None:
            raise SphereError(f"{self.name} must be {self.allowed}, not {_shortened(repr(value))}")
        return converted

    def _converted(self, value: Any) -> Any:
        if self.choices:
            key = as_word(value).upper() if isinstance(value, str) else None
            return key if any(key == choice.key for choice in self.choices) else None
        if isinstance(self.default, bool):
            return bool(value) if isinstance(value, bool | np.bool_) else None
        if self.is_path:
            return os.fspath(value) if isinstance(value, str | os.PathLike) else None
        if isinstance(self.default, str):
            return value if isinstance(value, str) else None
        if isinstance(self.default, tuple):
            parts = [self._number(part) for part in value] if np.iterable(value) else []
            return tuple(parts) if len(parts) == len(self.default) and None not in parts else None
        return self._number(value)

    def _number(self, value: Any) -> float | None:
        if isinstance(value, bool) or not isinstance(value, numbers.Real):
            return None
        number: Any = value
        if not abs(number) < _HUGE or (self.positive and number <= 0):
            return None
        if (self.least is not None and number < self.least) or (self.most is not None and number > self.most):
            return None
        if isinstance(self.default, int):
            return int(number) if number == int(number) else None
        return float(number)


def _shortened(text: str) -> str:
    return text if len(text) <= 80 else text[:80] + "…"


def declare(setting: Setting, **changes: Any) -> Any:
    """A dataclass field for a setting, perhaps with another default or other choices."""
    setting = dataclasses.replace(setting, **changes)
    return field(default=setting.default, metadata={"setting": setting})


def setting(default: Any, label: str, tooltip: str, **details: Any) -> Any:
    return declare(Setting(default, label, tooltip, **details))


def path_setting(label: str, tooltip: str, **details: Any) -> Any:
    return setting("", label, tooltip, kind=Kind.PATH, **details)


def redeclare(base: type["Declared"], name: str, **changes: Any) -> Any:
    """A field for an inherited setting, with some of its details changed."""
    return declare(base.settings()[name], **changes)


def as_word(text: str) -> str:
    """Types, keys and choices are read in any letter case, with `-` or `_`."""
    return text.strip().lower().replace("-", "_")


def unknown(what: str, word: str, known: Iterable[str]) -> SphereError:
    known = list(known)
    nearest = difflib.get_close_matches(word.lower(), known, n=1, cutoff=0.5)
    hint = f"did you mean {nearest[0]}?" if nearest else "use one of " + ", ".join(known)
    return SphereError(f"unknown {what} {word!r}: {hint}")


@dataclass(frozen=True, kw_only=True)
class Declared:
    """A set of settings, checked when it is made."""

    group: ClassVar[str] = "Shape"  # the panel of the settings that this very class declares
    fixed: ClassVar[frozenset[str]] = frozenset()  # inherited settings that have no meaning here

    def __post_init__(self) -> None:
        for name, declared in self.settings().items():
            if (value := getattr(self, name)) is not declared.default:
                object.__setattr__(self, name, declared.checked(value))
        for each in dataclasses.fields(self) if self.fixed else ():
            if each.name in self.fixed and getattr(self, each.name) != each.default:
                raise SphereError(f"{type(self).__name__} has no setting {each.name}")

    @classmethod
    def settings(cls) -> Mapping[str, Setting]:
        declared: Any = cls
        return _settings_of(declared)

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.settings()}


@cache
def _settings_of(cls: type[Declared]) -> dict[str, Setting]:
    """A type's own settings come before those it inherits."""

    def generation(each: dataclasses.Field) -> int:
        return sum(each.name in getattr(base, "__dataclass_fields__", ()) for base in cls.__mro__)

    def completed(each: dataclasses.Field) -> Setting:
        owner = next(base for base in cls.__mro__ if each.name in vars(base).get("__annotations__", ()))
        declared = each.metadata["setting"]
        group = declared.group or vars(owner).get("group", Declared.group)
        return dataclasses.replace(declared, name=each.name, group=group)

    fields = sorted(dataclasses.fields(cls), key=generation)
    return {each.name: completed(each) for each in fields if each.name not in cls.fixed}


def fraction_setting(default: float, label: str, tooltip: str, **details: Any) -> Any:
    return setting(default, label, tooltip, least=0, most=1, soft=(0, 1), **details)


def color_setting(default: tuple[float, float, float], label: str, shown: Callable[[Any], Any]) -> Any:
    return setting(
        default, label, "Linear red, green and blue", least=0, soft=(0, 1), kind=Kind.COLOR, shown=shown
    )
