"""An entry is a layer at its place in a sphere's stack. Its messages say which layer they are about."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from ..errors import Incomplete, SphereError, warn, warnings_to
from ..form.form import Form
from ..form.traits import Traits
from ..frozen import frozen
from ..layers import Layer
from .short_names import short_names_of
from .stack import Stack

_SUBJECT = "layer "
_NO_TRAITS = Traits()


@frozen()
class Entry:
    layer: Layer
    index: int
    name: str
    number: int  # how many layers of its kind lie before it
    below: Traits  # of the layers before it

    @property
    def is_active(self) -> bool:
        return self.layer.enabled and not self.layer.needs

    def address(self, setting: str) -> str:
        """Return the name by which the sphere knows one of its settings, which must not be shared."""
        short = None if self.number else short_names_of(type(self.layer)).get(setting)
        return short or f"layers[{self.index}].{setting}"

    def in_own_words(self, message: str) -> str:
        """Return a message that has short names, as it must read for a layer that those may not reach."""
        if not (self.number or self.layer.name) or message.startswith(_SUBJECT):
            return message
        targets = {name: target for target, name in short_names_of(type(self.layer)).items()}
        return f"{_SUBJECT}{self.name!r}: {_with_words(message, targets)}"

    def in_panel_words(self, message: str) -> str:
        """Return a message for the layer's own panel, which calls each setting by its label."""
        settings = self.layer.settings()
        labels = {name: settings[target].label for target, name in short_names_of(type(self.layer)).items()}
        labels |= {name: each.label for name, each in settings.items()}
        return _with_words(message.removeprefix(f"{_SUBJECT}{self.name!r}: "), labels)

    @contextmanager
    def speaking(self) -> Iterator[None]:
        """Make the refusals and the warnings within the block name this layer."""
        messages: list[str] = []
        try:
            with warnings_to(messages.append):
                yield
        except SphereError as error:
            error.args = (self.in_own_words(str(error)),)
            if isinstance(error, Incomplete) and error.layer_index is None:
                error.layer_index = self.index
            raise
        for message in messages:
            warn(self.in_own_words(message))


def _with_words(message: str, words: Mapping[str, str]) -> str:
    """Replace the names that have an underscore, which are no plain words.

    What stands in quotes is the user's text, and a name before quotes says what kind of file that is.
    """
    pattern = r"""(?<!\w)(['"]).*?\1|\w+_\w+\b(?! ['"])"""
    return re.sub(pattern, lambda found: words.get(found[0], found[0]), message)


def entries_of(stack: Stack, form: Form) -> tuple[tuple[Entry, ...], Traits]:
    """Return the entries, and the traits of them all."""
    entries: list[Entry] = []
    traits = _NO_TRAITS
    for index, (layer, name) in enumerate(zip(stack.layers, stack.names, strict=True)):
        number = sum(type(each) is type(layer) for each in stack.layers[:index])
        entries.append(Entry(layer, index, name, number, traits))
        if entries[-1].is_active:
            traits = layer.traits(traits, form)
    return tuple(entries), traits
