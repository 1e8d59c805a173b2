"""This module defines a target, and the ratios that targets are made of."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from measuring import Result

Results = Callable[[str], Result]
Figure = Callable[[Results], float]


class Target(NamedTuple):
    title: str
    sense: str
    limit: float
    figure: Figure

    def row(self, results: Results) -> str:
        value = self.figure(results)
        met = value <= self.limit if self.sense == "≤" else value >= self.limit
        shown = f"{value:,.0f}" if value >= 100 else f"{value:.4g}"
        return f"| {self.title} | {self.sense} {self.limit:,g} | {shown} | {'met' if met else '**missed**'} |"


def times(one: str, other: str) -> Figure:
    return lambda results: results(one).seconds / results(other).seconds


def worst(figures: Iterable[Figure]) -> Figure:
    figures = list(figures)
    return lambda results: max(figure(results) for figure in figures)


def peaks(one: str, other: str) -> Figure:
    return lambda results: results(one).peak / results(other).peak
