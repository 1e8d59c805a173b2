import csv
import random
import warnings
from dataclasses import replace
from importlib import import_module

import numpy as np
import pytest
import trimesh
from cases import WITH_SHELLS, by_name, mixtures
from checks import check_edges, check_seams, corner_points, fans, following, lat_lon, per_face, volume

from spheres_addon import (
    CubeSphere,
    Fibonacci,
    Goldberg,
    Healpix,
    Icosphere,
    Octasphere,
    Planet,
    SphereError,
    SphereWarning,
    UVSphere,
    build,
    position_to_uv,
    tile_at,
)
from spheres_addon.building.inputs import Inputs
from spheres_addon.building.parts import parts_of
from spheres_addon.layers.site import Files
from spheres_addon.outputs.dome_lists import dome_text


def as_trimesh(surface):
    return trimesh.Trimesh(surface.positions, fans(surface, surface.corner_verts), process=False)


def check_solid(surface, sphere):
    """Watertight, flat at its base, and with a cap whose triangles all face one way."""
    check_edges(surface)
    mesh, level = (
        as_trimesh(surface),
        np.float32(sphere.radius * sphere.axis_scale[2] * (2 * sphere.base - 1)),
    )
    assert surface.closed
    assert mesh.is_watertight
    assert mesh.is_winding_consistent
    assert surface.positions[:, 2].min() == level or not (surface.positions[:, 2] <= level).any()
    facing = mesh.triangles_cross[(mesh.triangles[..., 2] == level).all(axis=1), 2] * (
        -1 if sphere.inside else 1
    )
    assert (facing < 0).all()
    assert (mesh.volume > 0) != sphere.inside
    # Each vertex has one fan of faces: walking round it visits all its corners.
    onward = following(surface)
    twins = np.bincount(surface.corner_edges, np.arange(len(onward))).astype(int)[
        surface.corner_edges
    ] - np.arange(len(onward))
    steps = import_module("scipy.sparse").coo_array(
        (np.ones(len(onward)), (np.arange(len(onward)), onward[twins]))
    )
    assert import_module("scipy.sparse.csgraph").connected_components(steps)[0] == len(surface.positions)
    return mesh


@pytest.mark.parametrize("cls", [*WITH_SHELLS, Planet], ids=by_name)
def test_any_cut_is_a_closed_solid(cls):
    chance = random.Random(2)
    for sphere in mixtures(cls, 40):
        lumpy = {
            "terrain": chance.choice(["MOUNTAINS", "CRATERS"]),
            "relief": 0.15,
            "seed": chance.randrange(9),
            "material": "NONE",
        }
        sphere = replace(sphere, split_seams=False, **chance.choice([{}, lumpy]))
        heights = build(sphere).positions[:, 2] / sphere.radius / sphere.axis_scale[2]
        level = chance.choice(
            [0, chance.choice(heights), chance.uniform(-0.9, 0.7), np.sort(heights)[len(heights) // 30]]
        )
        if -0.999 < level < heights.max() - 0.1:
            shell = {"thickness": sphere.radius * 0.2, "wall": chance.choice(["SMOOTH", "EVEN"])}
            sphere = replace(
                sphere,
                base=(min(level, 0.9) + 1) / 2,
                **chance.choice([{}, shell]) if len(heights) > 12 else {},
            )
            with warnings.catch_warnings(action="ignore", category=SphereWarning):
                check_solid(build(sphere), sphere)


@pytest.mark.parametrize("base", [0.02, 0.06, 0.5, 0.93])
@pytest.mark.parametrize("thickness", [0, 0.1])
def test_the_volume_is_that_of_the_segment(base, thickness):
    def segment(radius):
        height = np.clip(radius - (2 * base - 1), 0, 2 * radius)
        return np.pi * height**2 * (radius - height / 3)

    surface = build(sphere := Icosphere(resolution=48, base=base, thickness=thickness))
    assert check_solid(surface, sphere).volume == pytest.approx(
        segment(1) - bool(thickness) * segment(1 - thickness), rel=4e-3
    )
    assert (
        np.linalg.norm(np.diff(surface.positions[surface.edges], axis=1), axis=2).min()
        > 0.005 * sphere.steps()[0]
    )


@pytest.mark.parametrize("seed", range(6))
def test_islands_and_holes_are_capped_exactly(seed):
    sphere = CubeSphere(
        resolution=48, terrain="MOUNTAINS", seed=seed, terrain_scale=0.3, relief=0.1, base=0.03
    )
    mesh = check_solid(build(sphere), sphere)
    is_cap = (mesh.triangles[..., 2] == mesh.bounds[0, 2]).all(axis=1)
    cap = mesh.submesh([is_cap], append=True)
    assert cap.body_count > 1
    assert cap.area == pytest.approx(mesh.triangles_cross[~is_cap, 2].sum() / 2)


def test_uvs_and_tiles_carry_over():
    sphere = Healpix(nside=16, uv_layout="EQUIRECT", base=0.31, cap=False)
    surface = build(sphere)
    check_seams(surface)
    off = (surface.uvs - position_to_uv(corner_points(surface)) + 0.5) % 1 - 0.5
    assert np.abs(off[corner_points(surface)[:, 2] < 0.9]).max() < 1e-3
    middles = per_face(surface, corner_points(surface))
    assert np.mean(tile_at(sphere, *lat_lon(middles)) == surface.tile_ids) > 0.995
    assert build(replace(sphere, cap=True)).tile_ids.min() == -1


@pytest.mark.parametrize(
    "settings", [{}, {"thickness": 0.1}, {"thickness": 0.1, "wall": "EVEN", "seam": "CUT", "map_center": 7}]
)
def test_a_planet_s_chunks_and_base_are_one_solid(settings):
    planet = Planet(resolution=6, terrain="MOUNTAINS", base=0.35, **settings)
    meshes = [
        as_trimesh(each)
        for part in parts_of(Inputs(planet, Files()))[1:]
        if (each := part.surface()).face_count
    ]
    whole = trimesh.util.concatenate(meshes)
    whole.merge_vertices()
    assert whole.is_watertight
    assert whole.volume == pytest.approx(volume(build(planet)), rel=1e-3)


def strut_rows(sphere):
    return list(csv.DictReader(dome_text("struts", Inputs(sphere)).splitlines()))


def test_the_3v_sphere_and_its_dome_have_the_builders_struts():
    sphere = Icosphere(resolution=3, spacing="LINEAR")
    rows = [(row["strut"], round(float(row["length"]), 4), int(row["count"])) for row in strut_rows(sphere)]
    assert rows == [("A", 0.3486, 60), ("B", 0.4035, 90), ("C", 0.4124, 120)]
    dome = replace(sphere, base=0.41, base_fit="SNAP")
    surface, rows = build(dome), strut_rows(dome)
    check_solid(surface, dome)
    assert sum(int(row["count"]) for row in rows) == 165 == len(surface.edges)
    assert np.allclose(np.linalg.norm(surface.positions, axis=1), 1)
    assert surface.face_count == 105 + 1
    sizes = np.linalg.norm(np.diff(surface.positions[surface.edges], axis=1), axis=2)[:, 0]
    assert np.allclose(sizes, [float(rows[kind]["length"]) for kind in surface.struts], atol=1e-4)
    assert np.count_nonzero(build(replace(dome, thickness=0.02)).struts >= 0) == 165


@pytest.mark.parametrize(
    "cls", [UVSphere, Icosphere, Octasphere, CubeSphere, Healpix, Goldberg, Fibonacci], ids=by_name
)
def test_snap_gives_a_sound_dome_or_says_that_it_has_no_ring(cls):
    chance, made = random.Random(1), 0
    for sphere in mixtures(cls, 16):
        sphere = replace(sphere, split_seams=False, base=chance.choice([0.5, 0.3, 0.62]), base_fit="SNAP")
        try:
            surface = build(sphere := replace(sphere, thickness=chance.choice([0, sphere.radius / 50])))
        except SphereError as error:
            assert "SNAP" in str(error)
        else:
            made += check_solid(surface, sphere).is_watertight
    assert made or cls in (Fibonacci, Healpix, Goldberg)


@pytest.mark.parametrize("wall", ["SMOOTH", "EVEN"])
@pytest.mark.parametrize("resolution", [3, 14])
def test_the_thinnest_wall_is_the_true_one(wall, resolution):
    sphere = Icosphere(resolution=resolution, terrain="MOUNTAINS", relief=0.12, thickness=0.2, wall=wall)
    surface = build(sphere)
    outer, inner = np.split(corner_points(surface).reshape(-1, 3, 3), 2)
    points = np.unique(inner.reshape(-1, 3), axis=0)
    near = import_module("scipy.spatial").cKDTree(outer.mean(axis=1)).query(points, 40)[1]
    feet = trimesh.triangles.closest_point(outer[near.ravel()], np.repeat(points, 40, axis=0))
    gaps = np.linalg.norm(feet.reshape(-1, 40, 3) - points[:, None], axis=2).min(axis=1)
    assert surface.hints.thinnest_wall == pytest.approx(gaps.min(), rel=0.03)
    assert wall == "SMOOTH" or (gaps.min() > 0.19 and np.median(gaps) < 0.22)


def test_only_what_is_built_is_refused_or_warned_of():
    heights = np.repeat([[0.0], [0], [0], [-1]], 8, axis=1)
    shell = {"thickness": 0.04, "relief": 0.05}
    for sphere in (
        UVSphere(lat_min=-20, **shell),
        Icosphere(base=0.45, **shell),
        UVSphere(wall="EVEN", **shell),
    ):
        assert build(sphere, heights).hints.thinnest_wall == pytest.approx(0.04, rel=0.05)
    with pytest.raises(SphereError, match="inner wall"):
        build(UVSphere(**shell), heights)
    with pytest.warns(SphereWarning, match=r"only 0\.00[12]"):
        build(UVSphere(thickness=0.052, relief=0.05), heights)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Icosphere(base=1.2), "base must be"),
        (lambda: UVSphere(lat_max=0, base=0.7), "leaves nothing"),
        (lambda: Icosphere(base=0.6, halves=True), "southern half"),
        (lambda: Goldberg(gap=0.1, base=0.5, base_fit="SNAP"), "no ring"),
        (lambda: Icosphere(terrain="ROCK", relief=0.6, thickness=0.9, wall="EVEN"), "cross itself"),
    ],
)
def test_refusals(make, cause):
    with pytest.raises(SphereError, match=cause):
        build(make())
