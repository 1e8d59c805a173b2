"""Fit the warps of ROUNDEST, EQUAL_AREA and Goldberg, and print `spheres_addon/shapes/fitted.py`.

It needs SciPy. Released coefficients are frozen, since users' meshes depend on them.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares, linprog

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from spheres_addon.mesh import measures
from spheres_addon.mesh.arrays import Array, lengths
from spheres_addon.mesh.triangulation import triangulated
from spheres_addon.shapes import cube_sphere, geodesic, goldberg, solids, warps

Lattice = tuple[int, int]  # resolution and skew
Measure = Callable[[Array], Array]

TRIANGLE_UNKNOWNS = sum(warps.TRIANGLE_TERMS) - 1
SQUARE_UNKNOWNS = sum(warps.SQUARE_TERMS)
COARSE = [(n, 0) for n in range(3, 8)]
COARSE_SKEWED = [(n, k) for n in range(2, 6) for k in range(1, n + 1) if n + k <= 6]
# Each range of resolutions is keyed by its start, and lists the lattices that stand for it.
RANGES = {
    8: [(8, 0), (11, 0), (15, 0)],
    16: [(16, 0), (22, 0), (31, 0)],
    32: [(32, 0), (63, 0)],
    64: [(64, 0), (128, 0)],
}
COARSE_TILES = [(1, 0), (1, 1), (2, 0), *COARSE, *COARSE_SKEWED]
TILE_RANGES = {
    5: [(8, 0), (5, 2), (6, 1), (3, 3), (4, 4)],
    9: [(9, 0), (15, 0), (5, 5), (9, 9), (11, 3)],
    16: [(16, 0), (31, 0), (10, 10), (18, 18), (12, 9)],
    32: [(32, 0), (128, 0), (19, 19), (64, 64), (30, 11)],
}

HEADER = '''\
"""These coefficients of the fitted spacings come from scripts/fit_warps.py. Released ones never change."""

from typing import NamedTuple


class Fits(NamedTuple):
    own: dict[tuple[int, int], tuple[float, ...]]  # by resolution and skew
    shared: dict[int, tuple[float, ...]]  # by the resolution from which each applies


# fmt: off'''


def triangle_measures(solid: solids.Solid, lattice: Lattice) -> Callable[[Array], tuple[Array, Array]]:
    """Return a function from coefficients to roundness and area, for one of each set of equal triangles."""
    weights, triangles = geodesic.unlike_triangles(*lattice)
    faces = len(solid.faces) * geodesic.triangle_count(*lattice)

    def measure(coefficients: Array) -> tuple[Array, Array]:
        points = geodesic.first_face(solid, weights, partial(warps.fitted_triangle, coefficients))
        a, b, c = points[triangles.T]
        roundness = measures.triangle_departures(a, b, c) * faces / measures.DEPARTURE_BOUND
        return roundness, lengths(np.cross(b - a, c - a)) / 2 * faces / (4 * np.pi)

    return measure


def minimise_worst(groups: Callable[[Array], list[Array]], start: Array) -> Array:
    """Minimise the sum of each group's largest value, by linear programs within a trust region."""

    def cost(point: Array) -> float:
        return sum(group.max() for group in groups(point))

    point, trust_radius = start, 0.05
    for _ in range(120):
        values = groups(point)
        flat = np.concatenate(values)
        owner = np.repeat(np.arange(len(values)), [len(v) for v in values])
        slopes = np.stack(
            [(np.concatenate(groups(point + 1e-5 * axis)) - flat) / 1e-5 for axis in np.eye(len(point))], 1
        )
        # The terms are nearly dependent, so the region is a box along the directions of equal effect.
        _, strengths, axes = np.linalg.svd(slopes / np.sqrt(len(flat)), full_matrices=False)
        basis = axes.T / np.maximum(strengths, 0.003)
        active = flat > np.array([v.max() for v in values])[owner] - 10 * trust_radius
        step = linprog(
            np.r_[np.zeros(basis.shape[1]), np.ones(len(values))],
            np.hstack([slopes @ basis, -np.eye(len(values))[owner]])[active],
            -flat[active],
            bounds=[(-trust_radius, trust_radius)] * basis.shape[1] + [(None, None)] * len(values),
        ).x[: basis.shape[1]]
        if cost(trial := point + basis @ step) < cost(point) - 1e-7:
            point, trust_radius = trial, min(trust_radius * 1.5, 0.05)
        elif (trust_radius := trust_radius / 3) < 1e-6:
            break
    return point


def least_squares_fit(residuals: Measure, unknowns: int, restraint: float) -> Array:
    """Fit by least squares. The restraint picks the mildest warp where many would do."""
    return least_squares(lambda c: np.r_[residuals(c), restraint * c], np.zeros(unknowns), diff_step=1e-6).x


def roundest(solid: solids.Solid, lattices: list[Lattice]) -> Array:
    """Fit for the least departure. The spread of areas also counts a little, to keep the faces even."""
    parts = [triangle_measures(solid, lattice) for lattice in lattices]

    evenness = (0.1 if len(solid.faces) == 20 else 0.01) if len(lattices) > 1 else 0.001

    def groups(coefficients: Array) -> list[Array]:
        measured = [part(coefficients) for part in parts]
        return [
            group
            for roundness, areas in measured
            for group in (roundness, evenness * areas, -evenness * areas)
        ]

    start = least_squares_fit(lambda c: parts[0](c)[0] - parts[0](c)[0].mean(), TRIANGLE_UNKNOWNS, 0.01)
    # A coarse lattice has several valleys. Starting from LINEAR too means never losing to it.
    starts = [start] if len(lattices) > 1 else [start, start / 2, 0 * start]
    ends = [minimise_worst(groups, each) for each in starts]
    return min(ends, key=lambda end: sum(group.max() for group in groups(end)))


def equal_area(lattices: list[Lattice]) -> Array:
    """Fit the roundest warp whose areas agree to a few thousandths. Many warps give equal areas."""

    def quadrants(coefficients: Array) -> Iterator[tuple[Array, Array]]:
        for n, _ in lattices:
            half = range(n // 2, n)
            quadrant = cube_sphere.face_grid(n, partial(warps.fitted_square, coefficients), half, half)
            areas = lengths(measures.area_vectors(quadrant))
            corners = quadrant.positions[triangulated(quadrant).corner_verts.reshape(-1, 3).T]
            roundness = measures.triangle_departures(*corners) * 12 * n * n / measures.DEPARTURE_BOUND
            yield roundness, areas / areas.mean() - 1

    def groups(coefficients: Array) -> list[Array]:
        measured = list(quadrants(coefficients))
        excess = [np.r_[0, 50 * (np.r_[spread, -spread] - 0.002)] for _, spread in measured]
        return [roundness for roundness, _ in measured] + excess

    start = least_squares_fit(
        lambda c: np.concatenate([spread for _, spread in quadrants(c)]), SQUARE_UNKNOWNS, 1e-4
    )
    return minimise_worst(groups, start)


def even_tiles(lattices: list[Lattice]) -> Array:
    """Fit for the least spread of the Goldberg tiles' areas, from the mildest warp that comes near it."""

    def spread_of(lattice: Lattice) -> Measure:
        patch = geodesic.lattice_patch(*lattice)
        tiles = goldberg.goldberg(*lattice, lambda weights: weights)
        areas = lengths(measures.area_vectors(tiles))
        _, unlike, copies = np.unique((areas / areas.mean()).round(10), return_index=True, return_counts=True)
        corners = tiles.face_starts[unlike, None] + np.arange(6) % tiles.face_sizes[unlike, None]
        verts = tiles.corner_verts[corners]

        def spread(coefficients: Array) -> Array:
            warp = partial(warps.fitted_tiles, coefficients)
            points = goldberg.tile_corners(patch, warp)[verts]
            spokes = points[:, 1:] - points[:, :1]
            areas = lengths(np.cross(spokes[:, :-1], spokes[:, 1:]).sum(axis=1))
            return areas / np.average(areas, weights=copies) - 1

        return spread

    spreads = [spread_of(lattice) for lattice in lattices]

    def all_spreads(coefficients: Array) -> Array:
        return np.concatenate([spread(coefficients) for spread in spreads])

    start = least_squares_fit(all_spreads, 1 + TRIANGLE_UNKNOWNS, 0.003)
    if len(lattices) == 1:
        return start
    return minimise_worst(
        lambda c: [each := all_spreads(c), -each, 0.001 * np.r_[c - start, start - c]], start
    )


def print_fits(name: str, fit: Callable[[list[Lattice]], Array], coarse: list[Lattice], ranges: dict) -> None:
    print(f"{name} = Fits(")
    for field, rows in ("own", {lattice: [lattice] for lattice in coarse}), ("shared", ranges):
        print(f"    {field}={{")
        for key, lattices in rows.items():
            numbers = [f"{value:.6f}" for value in fit(lattices)]
            lines = ",\n            ".join(", ".join(numbers[i : i + 8]) for i in range(0, len(numbers), 8))
            print(f"        {key}: (\n            {lines}),", flush=True)
        print("    },")
    print(")")


def main() -> None:
    print(HEADER)
    print_fits("ROUNDEST_OCTAHEDRON", partial(roundest, solids.octahedron()), COARSE, RANGES)
    with_skew = RANGES | {8: [*RANGES[8], (5, 3)]}
    print_fits(
        "ROUNDEST_ICOSAHEDRON", partial(roundest, solids.icosahedron()), COARSE + COARSE_SKEWED, with_skew
    )
    print_fits("EQUAL_AREA_CUBE", equal_area, COARSE, RANGES)
    print_fits("EVEN_TILES", even_tiles, COARSE_TILES, TILE_RANGES)


if __name__ == "__main__":
    main()
