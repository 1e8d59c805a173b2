"""The relief that a sphere's settings ask for, checked against the sphere that it raises."""

from ..errors import SphereError, warn
from ..fields.height_map import HeightGrid, HeightMap
from ..fields.relief import Relief
from ..settings.sphere import Sphere


def relief_from_grid(sphere: Sphere, grid: HeightGrid) -> Relief:
    zero, gain = sphere.height_zero, sphere.relief / sphere.height_span
    _check(sphere, grid.name, grid.extremes + [zero] * bool(grid.missing), gain)
    if grid.missing:
        warn(f"{grid.name} has NaN in {grid.missing:,} pixels, which count as height_zero")
    return Relief(HeightMap(grid, _centre(sphere), zero), sphere.steps(), zero, gain)


def _centre(sphere: Sphere) -> float:
    """A picture that is not lat/lon has no centre to choose."""
    projection = sphere.projection()
    return projection.frame.centre if projection and sphere.height_map else sphere.map_center


def _check(sphere: Sphere, name: str, heights: list[float], gain: float) -> None:
    radii = [1 + gain * (height - sphere.height_zero) for height in heights]
    facts = (
        f"{name} runs from {min(heights):g} to {max(heights):g}, "
        f"with height_zero {sphere.height_zero:g} and height_span {sphere.height_span:g}"
    )
    if min(radii) <= (1 - sphere.thickness / sphere.radius if sphere.thickness else 0) + 1e-6:
        where = "inner wall" if sphere.thickness else "centre"
        raise SphereError(f"relief {sphere.relief:g} reaches the {where}: {facts}")
    if max(radii) > 1e6:
        raise SphereError(f"relief {sphere.relief:g} rises over a million radii: {facts}")
    if 0 < max(radii) - min(radii) < 1e-5:
        warn(f"relief {sphere.relief:g} is too slight to see: {facts}")
