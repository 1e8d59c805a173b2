"""A figure's heading and legends become one mesh, which a modifier holds in front of the camera."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...looks.legend import LEGEND_CARD, LEGEND_COLOR, LEGEND_SAMPLE
from ...mesh.arrays import Floats
from ...mesh.surface import Attribute, Surface, empty_surface
from ...mesh.topology import from_faces
from ..series import with_spans
from ..timeline import ALWAYS
from .layout import FRAME, Box, Card, Figure, heading_of, linear, panel_of
from .lettering import Flat, Lettering, together

TOLERANCE = 0.004  # ems, by which a letter's outline may stray
_NEARER = 0.001  # of the distance from the camera, for what lies on a card


class _Piece(NamedTuple):
    shape: Flat  # in pixels, from the card's top
    colors: Floats  # for all its points, or for each
    depth: float = _NEARER
    true_offsets: Floats | float = 0.0  # in radii
    span: tuple[float, float] = ALWAYS


def legend_surface(
    figure: Figure, lettering: Callable[[int], Lettering], size: float, *, is_stacked: bool
) -> Surface:
    """Return each card in widths of a frame, from its lower left corner.

    A panel that is stacked stands under the heading.
    """

    def measure(text: str, weight: int) -> float:
        return lettering(weight).width(text)

    heading, panel, unit = heading_of(figure, measure, size), panel_of(figure, measure), size / FRAME
    pieces: list[_Piece] = []
    cards = []
    for card in filter(None, (heading, panel)):
        above = heading.height if heading and card is panel and is_stacked else 0
        for piece in _pieces(card, lettering):
            points = (piece.shape.points - (0, card.height)) * (unit, -unit)
            pieces.append(piece._replace(shape=Flat(points, piece.shape.triangles)))
            cards.append((card.width * unit, (card.height + above) * unit, card is heading))
    if not pieces:
        return empty_surface()
    points, triangles = together([each.shape for each in pieces])
    counts = [len(each.shape.points) for each in pieces]

    def by_point(values: list, width: int) -> Floats:
        spread = (np.broadcast_to(each, (count, width)) for each, count in zip(values, counts, strict=True))
        return np.concatenate(list(spread), dtype=np.float32)

    positions = np.hstack([points, by_point([each.depth for each in pieces], 1)], dtype=np.float32)
    extras = {
        Attribute(LEGEND_COLOR, "POINT", "FLOAT_COLOR"): by_point(
            [_opaque(each.colors) for each in pieces], 4
        ),
        Attribute(LEGEND_CARD, "POINT", "FLOAT_VECTOR"): by_point(cards, 3),
        Attribute(LEGEND_SAMPLE, "POINT", "FLOAT2"): by_point([each.true_offsets for each in pieces], 2),
    }
    surface = replace(from_faces(positions, triangles), extras=extras)
    owners = np.repeat(np.arange(len(pieces)), [len(each.shape.triangles) for each in pieces])
    return with_spans(
        surface, np.array([each.span for each in pieces]) if len(figure.dates) > 1 else None, owners
    )


def _opaque(colors: Floats) -> Floats:
    return np.column_stack([colors[:, :3], np.ones(len(colors))])


def _pieces(card: Card, lettering: Callable[[int], Lettering]) -> Iterator[_Piece]:
    yield _strip(Box(0, 0, card.width, card.height, linear("ffffff")))._replace(depth=0)
    yield from map(_strip, card.boxes)
    for places, corners, color in card.samples:
        fan = np.array([(0, each, each + 1) for each in range(1, len(corners) - 1)])
        yield _Piece(Flat(places, fan), np.array([color]), true_offsets=corners)
    for text in card.texts:
        font = lettering(text.weight)
        points, triangles = font.letters(text.text)
        points = (points - (text.align * font.width(text.text), 0)) * (text.size, -text.size) + (
            text.x,
            text.y,
        )
        yield _Piece(Flat(points, triangles), linear(text.code), span=text.span or ALWAYS)


def _strip(box: Box) -> _Piece:
    colors = box.colors if len(box.colors) > 1 else np.repeat(box.colors, 2, axis=0)
    across = np.repeat(np.linspace(box.x, box.x + box.width, len(colors)), 2)
    points = np.column_stack([across, np.tile([box.y + box.height, box.y], len(colors))])
    triangles = np.add.outer(2 * np.arange(len(colors) - 1), [0, 2, 3, 0, 3, 1]).reshape(-1, 3)
    return _Piece(Flat(points, triangles), np.repeat(colors, 2, axis=0))
