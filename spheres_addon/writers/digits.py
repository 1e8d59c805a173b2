"""Whole arrays of numbers become text at once. Each is a row of bytes, where a zero is no letter."""

from collections.abc import Iterator
from math import floor, log10

import numpy as np

from ..mesh.arrays import Array, Floats, Ints, blocks

_SIGNIFICANT = 8  # digits in the largest number, which is what single precision holds
_MOST_DIGITS = 18  # that fit 64 bits


def integers(values: Ints, least_digits: int = 1) -> Array:
    """Return the text of numbers that are not negative, with one more axis for their letters."""
    largest = int(values.max(initial=0))
    width = max(len(str(largest)), least_digits)
    rest: Array = values.astype(np.uint32 if largest >> 32 == 0 else np.uint64)
    text = []
    for place in range(width):
        tens = rest // 10
        letters = (rest - tens * 10).astype(np.uint8) + ord("0")
        text.append(letters if place < least_digits else letters * (rest > 0))
        rest = tens
    return np.stack(text[::-1], axis=-1)


def decimals(values: Floats) -> Array:
    """Return the text of numbers, with six decimals, or more if all are small."""
    whole_digits = floor(log10(float(np.abs(values).max(initial=0)) or 1)) + 1
    places = min(max(_SIGNIFICANT - whole_digits, 6), _MOST_DIGITS - whole_digits)
    scaled = np.rint(values.astype(float) * 10.0**places).astype(np.int64)
    signs = (scaled < 0)[..., None] * np.uint8(ord("-"))
    if not 0 < places < _MOST_DIGITS:
        return joined(signs, integers(np.abs(scaled)), b"e%d" % -places)
    digits = integers(np.abs(scaled), places + 1)
    return joined(signs, digits[..., :-places], b".", digits[..., -places:])


def joined(*pieces: Array | bytes) -> Array:
    """Return the pieces side by side. Bytes are the same in every row."""
    shape = next(each.shape[:-1] for each in pieces if not isinstance(each, bytes))
    return np.concatenate(
        [
            np.broadcast_to(np.frombuffer(each, np.uint8), (*shape, len(each)))
            if isinstance(each, bytes)
            else each
            for each in pieces
        ],
        axis=-1,
    )


def as_bytes(text: Array) -> bytes:
    return text.tobytes().replace(b"\0", b"")


def lines(template: bytes, numbers: Array) -> Iterator[bytes]:
    """Yield the template for each row of numbers, which take the places of its `{}`, a block at a time."""
    first, *others = template.split(b"{}")
    for block in blocks(len(numbers)):
        text = (decimals if numbers.dtype.kind == "f" else integers)(numbers[block])
        pieces = (piece for column, after in enumerate(others) for piece in (text[:, column], after))
        yield as_bytes(joined(first, *pieces))
