"""A stack is a sphere's layers in their order, with the values of the short names that no layer stores."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import field
from functools import cached_property
from itertools import count
from typing import Any, Self

from ..errors import SphereError, about
from ..form.declaration import as_word
from ..frozen import frozen
from ..layers import KINDS, Layer, kind_named
from ..part import OWN_KEYS
from .short_names import (
    SHORT_NAMES,
    SHORT_SETTINGS,
    Reach,
    shared_names_of,
    short_names_of,
    unshared_names_of,
)

_RANKS = {kind: rank for rank, kind in enumerate(KINDS.values())}


@frozen()
class Stack:
    """Each value is in one place: in its layer, or in `loose`."""

    layers: tuple[Layer, ...] = ()
    # These are the shared values, and those that wait for their layer. Defaults are left out.
    loose: Mapping[str, Any] = field(default_factory=dict, hash=False)

    # Reading

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Return each layer's name. One without gets its kind's, with a number from the second on."""
        taken, names = {layer.name.casefold() for layer in self.layers}, []
        for layer in self.layers:
            numbered = (f"{layer.default_name()}{number if number > 1 else ''}" for number in count(1))
            names.append(layer.name or next(each for each in numbered if each.casefold() not in taken))
            taken.add(names[-1].casefold())
        return tuple(names)

    def first(self, kind: type[Layer]) -> int | None:
        return next((index for index, layer in enumerate(self.layers) if type(layer) is kind), None)

    def value(self, name: str) -> Any:
        """Return the value of a short name."""
        short = SHORT_NAMES[name]
        if short.is_shared or (index := self.first(short.kinds[0])) is None:
            return self.loose.get(name, SHORT_SETTINGS[name].default)
        return getattr(self.layers[index], short.target)

    def reached_by(self, name: str) -> list[int]:
        """Return the indices of the layers that a shared name goes to, unless they have their own."""
        short = SHORT_NAMES[name]
        if short.reach is Reach.EVERY:
            return [index for index, layer in enumerate(self.layers) if type(layer) in short.kinds]
        firsts = [index for kind in short.kinds if (index := self.first(kind)) is not None]
        if short.reach is Reach.FIRST_OF_EACH:
            return firsts
        layers = ((index, self.layers[index]) for index in firsts)
        return [
            index for index, each in layers if not each.needs and each.settings()[short.target].shown(each)
        ][:1]

    def check(self) -> None:
        for name, uses in Counter(name.casefold() for name in self.names).items():
            if uses > 1:
                raise SphereError(f"two layers have the name {name!r}")
            if OWN_KEYS.fullmatch(name):
                raise SphereError(
                    f"one of the sphere's own parts has the name {name!r}: give the layer another"
                )
        for kind, uses in Counter(type(layer) for layer in self.layers if layer.enabled).items():
            if uses > 1 and not kind.may_repeat:
                raise SphereError(f"a sphere has one layer of {kind.kind}: remove the other, or turn it off")

    # Changing

    def with_layers(self, items: Iterable[Any]) -> Self:
        """Return it with these layers in place of its own. The first of a kind takes what waits for it."""
        if isinstance(items, str | Mapping) or not isinstance(items, Iterable):
            raise SphereError(f"layers must be a list of layers, not {items!r}")
        layers, loose = list[Layer](), dict(self.loose)
        for number, item in enumerate(items, 1):
            with about(f"layers, number {number}"):
                layer = layer_from(item)
            layer = layer.after([each for each in layers if type(each) is type(layer)])
            if not self.layers:  # A layer from another sphere keeps the shared values that it had there.
                shared = shared_names_of(type(layer)).items()
                had = {target: getattr(layer, target) for target, name in shared if name not in loose}
                layer = layer.changed(
                    **{key: value for key, value in had.items() if value != layer.settings()[key].default}
                )
            own_names = unshared_names_of(type(layer)).items()
            waiting = {target: loose.pop(name) for target, name in own_names if name in loose}
            taken = {target: value for target, value in waiting.items() if not layer.owns(target)}
            layers.append(layer.changed(**taken) if taken else layer)
        return type(self)(tuple(layers), loose).with_shared_values()

    def with_layer(self, index: int, **values: Any) -> Self:
        """Return it with these values as one layer's own. No other layer loses a shared value by that."""
        changed = self.layers[index].changed(**values)
        return self.rearranged(changed if at == index else at for at in range(len(self.layers)))

    def with_added(self, layer: Layer) -> Self:
        """Return it with one more layer, in its kind's usual place."""
        rank = _RANKS[type(layer)]
        index = max((at + 1 for at, each in enumerate(self.layers) if _RANKS[type(each)] <= rank), default=0)
        return self.with_layers([*self.layers[:index], layer, *self.layers[index:]])

    def with_appended(self, layer: Layer) -> Self:
        """Return it with one more layer: the last, unless some are meant to work on such ground."""
        order: list[int | Layer] = [*range(len(self.layers))]
        later = (
            at
            for at, each in enumerate(self.layers)
            if each.works_on_ground and _RANKS[type(each)] > _RANKS[type(layer)]
        )
        order.insert(next(later, len(order)), layer)
        return self.rearranged(order)

    def rearranged(self, order: Iterable[int | Layer]) -> Self:
        """Return just the layers with these indices, and any new ones, in this order.

        Each old one keeps its name, and the shared values that it had.
        """
        order = list(order)
        moved = self.with_layers([each if isinstance(each, Layer) else self.layers[each] for each in order])
        layers = list(moved.layers)
        for place, index in enumerate(order):
            if isinstance(index, int):
                before = self.layers[index].values() | {"name": self.names[index]}
                now = layers[place].values() | {"name": moved.names[place]}
                layers[place] = layers[place].changed(
                    **{key: value for key, value in before.items() if value != now[key]}
                )
        return moved.with_layers(layers)

    def with_values(self, values: Mapping[str, Any]) -> Self:
        """Return it with these short names set. That may add a layer, or take one away."""
        values = {name: SHORT_SETTINGS[name].checked(value) for name, value in values.items()}
        values = {name: value for name, value in values.items() if value != self.value(name)}
        if not values:
            return self
        stack, loose = self, dict(self.loose)
        own = {name: value for name, value in values.items() if not SHORT_NAMES[name].is_shared}
        for name, value in values.items():
            if name not in own or self.first(SHORT_NAMES[name].kinds[0]) is None:
                loose[name] = value
        stack = type(self)(self.layers, _without_defaults(loose))
        for kind in dict.fromkeys(SHORT_NAMES[name].kinds[0] for name in own):
            changes = {target: own[name] for target, name in short_names_of(kind).items() if name in own}
            stack = stack.with_first_changed(kind, changes)
        return stack.with_shared_values()

    def with_first_changed(self, kind: type[Layer], changes: Mapping[str, Any]) -> Self:
        names = short_names_of(kind)
        off = {
            target: SHORT_NAMES[name].off
            for target, name in names.items()
            if SHORT_NAMES[name].off is not None
        }
        if (index := self.first(kind)) is None:
            if all(self.value(names[target]) == value for target, value in off.items()):
                return self
            return self.with_added(kind(**{target: self.value(names[target]) for target in off}))
        stack = self.with_layers(
            [each.by_short_names(changes) if at == index else each for at, each in enumerate(self.layers)]
        )
        layer = stack.layers[index]
        is_turned_off = changes.keys() & off.keys() and all(getattr(layer, key) == off[key] for key in off)
        return stack.with_values_waiting(index) if is_turned_off and stack.is_all_short(index) else stack

    def is_all_short(self, index: int) -> bool:
        """Return whether the short names alone could bring a layer back as it is."""
        layer = self.layers[index]
        names, shared = short_names_of(type(layer)), shared_names_of(type(layer))
        return (
            sum(type(each) is type(layer) for each in self.layers) == 1
            and not any(map(layer.owns, shared))
            and all(
                name in names or getattr(layer, name) == each.default
                for name, each in layer.settings().items()
            )
        )

    def with_values_waiting(self, index: int) -> Self:
        """Return it without a layer, whose values wait for the next of its kind."""
        layer = self.layers[index]
        own_names = unshared_names_of(type(layer)).items()
        waiting = {name: getattr(layer, target) for target, name in own_names}
        return type(self)(
            (*self.layers[:index], *self.layers[index + 1 :]), _without_defaults({**self.loose, **waiting})
        )

    def with_shared_values(self) -> Self:
        reached = {name: self.reached_by(name) for name in self.loose if SHORT_NAMES[name].is_shared}
        layers = tuple(
            layer.following(
                {
                    target: self.loose[name]
                    if index in reached.get(name, ())
                    else SHORT_SETTINGS[name].default
                    for target, name in shared_names_of(type(layer)).items()
                }
            )
            for index, layer in enumerate(self.layers)
        )
        return type(self)(layers, self.loose)

    # Storing

    def stored_values(self) -> dict[str, Any]:
        """Return the keywords that make it again. Defaults are written, so that a new one changes no file."""
        shared = {name: self.value(name) for name, short in SHORT_NAMES.items() if short.is_shared}
        return {**shared, **self.loose, "layers": list(map(as_table, self.layers))}


def as_table(layer: Layer) -> dict[str, Any]:
    """Return a layer as a job file has it. A shared value that it only follows is left out."""
    shared = shared_names_of(type(layer))
    own = {name: value for name, value in layer.values().items() if name not in shared or layer.owns(name)}
    return {"kind": layer.kind, **own}


def layer_from(item: Any) -> Layer:
    """Return a layer, from itself or from a table with its `kind`."""
    if isinstance(item, Layer):
        return item
    if not isinstance(item, Mapping):
        raise SphereError(f"give a layer, or a table with its kind and its settings, not {item!r}")
    values = {as_word(str(key)): value for key, value in item.items()}
    if "kind" not in values:
        raise SphereError(f"kind is missing: use one of {', '.join(KINDS)}")
    kind = kind_named(values.pop("kind"))
    kind.check_names(values)
    return kind(**values)


def _without_defaults(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in sorted(values.items()) if value != SHORT_SETTINGS[name].default}
