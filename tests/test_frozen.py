"""`frozen` does what a frozen dataclass does."""

from dataclasses import FrozenInstanceError, dataclass, field, replace

import pytest

from spheres_addon.frozen import frozen


@pytest.mark.parametrize("decorate", [frozen(), dataclass(frozen=True)])
def test_it_is_made_compared_and_refused_alike(decorate):
    @decorate
    class Pair:
        first: int
        notes: list = field(default_factory=list, compare=False, repr=False)
        second: int = field(default=2, kw_only=True)

    assert Pair(1) == Pair(first=1, notes=[3]) != replace(Pair(1), second=3)
    assert len({Pair(1), Pair(1, [4])}) == 1
    assert Pair(1).notes is not Pair(1).notes
    assert repr(Pair(1)).endswith("Pair(first=1, second=2)")
    for values, named in ((), {}), ((1, [], 2), {}), ((1,), {"first": 1}), ((1,), {"third": 3}):
        with pytest.raises(TypeError):
            Pair(*values, **named)
    with pytest.raises(FrozenInstanceError):
        Pair(1).first = 2
