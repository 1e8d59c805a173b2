from dataclasses import replace

import numpy as np
import pytest
from cases import WITH_SHELLS, by_name, mixtures
from checks import corner_points, fans, unit, uv_areas

from spheres_addon import Planet, build
from spheres_addon.building.inputs import Inputs
from spheres_addon.building.parts import parts_of
from spheres_addon.layers.site import Files


@pytest.mark.parametrize("cls", WITH_SHELLS, ids=by_name)
def test_a_lightmap_has_margins_and_no_overlap(cls):
    for number, sphere in enumerate(each for each in mixtures(cls, 8) if each.uv_layout != "NONE"):
        surface = build(replace(sphere, lightmap=True, thickness=sphere.radius / 10 * (number % 2)))
        assert surface.lightmap_uvs.min() > 0.01
        assert surface.lightmap_uvs.max() < 0.99
        assert (uv_areas(replace(surface, uvs=surface.lightmap_uvs)) > 0).all()
        corners = fans(surface, surface.lightmap_uvs.astype(float))[:, :, None]
        towards, sides = (
            np.random.default_rng(1).random((400, 2)) - corners,
            np.roll(corners, -1, axis=1) - corners,
        )
        covers = (sides[..., 0] * towards[..., 1] > sides[..., 1] * towards[..., 0]).all(axis=1).sum(axis=0)
        assert covers.max() == 1
        assert covers.mean() > 0.2


def is_hit(triangles, origins, ways):
    """From the front, within a short way."""
    a, one, other = (
        triangles[:, :1],
        triangles[:, 1:2] - triangles[:, :1],
        triangles[:, 2:] - triangles[:, :1],
    )
    normal, offset = np.cross(one, other), origins - a
    facing, turn = -np.sum(ways * normal, axis=2), np.cross(offset, ways)
    u, v, t = np.sum(other * turn, axis=2), -np.sum(one * turn, axis=2), np.sum(offset * normal, axis=2)
    return ((facing > 0) & (u >= 0) & (v >= 0) & (u + v <= facing) & (t > 0) & (t < 1.9 * facing)).any(axis=0)


@pytest.mark.parametrize(("chunks", "relief"), [(1, 0.1), (2, 0), (3, 0.1), (5, 0)])
def test_no_ray_passes_between_chunks_of_any_two_levels(chunks, relief):
    def leaks(skirts):
        planets = [
            Planet(chunks=chunks, resolution=n, terrain="MOUNTAINS", relief=relief, skirts=skirts)
            for n in (1, 2, 6)
        ]
        levels = [parts_of(Inputs(each, Files()))[1:] for each in planets]
        chance = np.random.default_rng(chunks)
        surfaces = [parts[chance.integers(3)].surface() for parts in zip(*levels, strict=True)]
        triangles = np.concatenate([fans(each, corner_points(each)) for each in surfaces])
        # Aimed at the rims, where a crack would be, from above and aslant.
        rims = np.concatenate(
            [
                each.positions[each.edges[np.bincount(each.corner_edges) == 1]]
                for each in (
                    part.surface() for part in parts_of(Inputs(replace(planets[2], skirts=False)))[1:]
                )
            ]
        )
        targets = rims[chance.integers(len(rims), size=500)].mean(axis=1) + chance.normal(
            0, 0.004 / chunks, (500, 3)
        )
        ways = unit(-unit(targets) + chance.normal(0, 0.15, (500, 3)))
        return np.count_nonzero(~is_hit(triangles, targets - ways, ways))

    assert leaks(True) == 0 < leaks(False)
