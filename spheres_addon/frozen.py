"""`frozen` makes a frozen dataclass whose methods are shared, and not compiled for each class.

Compiling them for some 160 classes would take half of a small job's time.
"""

from collections.abc import Callable
from dataclasses import MISSING, Field, FrozenInstanceError, dataclass, field, fields
from functools import cache
from typing import Any, NamedTuple, TypeVar, dataclass_transform

Class = TypeVar("Class", bound=type)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(*, kw_only: bool = False, eq: bool = True) -> Callable[[Class], Class]:
    """Return a decorator that does what `dataclass(frozen=True)` does."""
    methods: dict[str, Any] = {
        "__init__": _init,
        "__repr__": _repr,
        "__setattr__": _refuse,
        "__delattr__": _refuse,
    }
    if eq:
        methods |= {"__eq__": _eq, "__hash__": _hash}

    def decorate(cls: Class) -> Class:
        dataclass(cls, init=False, repr=False, eq=False, kw_only=kw_only)
        for name, method in methods.items():
            setattr(cls, name, method)
        return cls

    return decorate


class _Layout(NamedTuple):
    defaults: dict[str, Any]  # of every field, in order
    without_default: tuple[Field, ...]
    positional: tuple[str, ...]
    compared: tuple[str, ...]
    hashed: tuple[str, ...]


@cache
def _layout_of(cls: Any) -> _Layout:
    found = fields(cls)
    return _Layout(
        {each.name: each.default for each in found},
        tuple(each for each in found if each.default is MISSING),
        tuple(each.name for each in found if not each.kw_only),
        tuple(each.name for each in found if each.compare),
        tuple(each.name for each in found if (each.compare if each.hash is None else each.hash)),
    )


def _init(self: Any, /, *values: Any, **named: Any) -> None:
    layout, own, name = _layout_of(self.__class__), vars(self), type(self).__name__
    given = dict(zip(layout.positional, values, strict=False))
    if len(given) < len(values) or not given.keys().isdisjoint(named):
        raise TypeError(f"{name}() got too many positional arguments")
    own.update(layout.defaults | given | named)
    if len(own) > len(layout.defaults):
        raise TypeError(f"{name}() got an unexpected keyword argument {min(own.keys() - layout.defaults)!r}")
    for each in layout.without_default:
        if own[each.name] is MISSING:
            factory: Any = each.default_factory
            if factory is MISSING:
                raise TypeError(f"{name}() is missing the argument {each.name!r}")
            own[each.name] = factory()
    if finish := getattr(self, "__post_init__", None):
        finish()


def _values(self: Any, names: tuple[str, ...]) -> tuple:
    return tuple(map(vars(self).__getitem__, names))


def _eq(self: Any, other: Any) -> Any:
    if type(other) is not type(self):
        return NotImplemented
    names = _layout_of(self.__class__).compared
    return _values(self, names) == _values(other, names)


def _hash(self: Any) -> int:
    return hash(_values(self, _layout_of(self.__class__).hashed))


def _repr(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({', '.join(shown)})"


def _refuse(self: Any, name: str, *value: Any) -> None:
    raise FrozenInstanceError(f"cannot change {name!r}")
