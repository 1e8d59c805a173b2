"""The capsule and the rounded box agree with their closed forms."""

from itertools import product
from math import pi, prod

import checks
import numpy as np
import pytest
from commands import spheres, welded

from spheres_addon import Capsule, RoundedBox, SphereError, build, layers, radius_at

CAPSULES = (0.5, 2), (1, 2), (1, 2.001), (0.004, 0.021), (30, 75), (0.01, 10)
BOXES = (
    (0.5, (2, 2, 2)),
    (0.1, (3, 1, 0.5)),
    (1, (2, 2, 2)),
    (1, (2, 5, 2)),
    (1, (3, 4, 2)),
    (0.002, (0.07, 0.15, 0.008)),
    (20, (41, 40.01, 300)),
)
SHAPES = [
    *(Capsule(radius=radius, height=height) for radius, height in CAPSULES),
    *(RoundedBox(radius=radius, size=size) for radius, size in BOXES),
]
each_shape = pytest.mark.parametrize("shape", SHAPES, ids=lambda each: f"{each.type_name}-{each.radius}")


def core_of(shape):
    """Return the sides of the box, the line or the point that the shape surrounds."""
    width = 2 * shape.radius
    return np.array(shape.size if isinstance(shape, RoundedBox) else (width, width, shape.height)) - width


def from_core(shape, points):
    return points - np.clip(points, -core_of(shape) / 2, core_of(shape) / 2)


def steiner(core, radius):
    """Return the volume and the area of all that lies within a radius of a box."""
    a, b, c = core
    sides, edges = 2 * (a * b + b * c + c * a), pi * (a + b + c)
    return np.array(
        [
            prod(core) + sides * radius + edges * radius**2 + 4 / 3 * pi * radius**3,
            sides + 2 * edges * radius + 4 * pi * radius**2,
        ]
    )


def areas(surface):
    return np.linalg.norm(checks.face_vectors(surface), axis=1)


def with_steps(shape, quarter):
    """Return the shape with this many faces over a quarter of a turn."""
    is_box = isinstance(shape, RoundedBox)
    return shape.changed(
        {"resolution": quarter} if is_box else {"segments": 4 * quarter, "rings": 2 * quarter}
    )


@each_shape
def test_volume_and_area_near_their_closed_forms_with_the_square_of_the_step(shape):
    for quarter in 2, 4, 8, 16:
        surface, step = build(with_steps(shape, quarter)), pi / 2 / quarter
        lacks = 1 - (checks.volume(surface), areas(surface).sum()) / steiner(core_of(shape), shape.radius)
        assert (lacks > 0).all()
        assert (lacks < np.array([0.45, 0.23]) * step**2).all()


@each_shape
@pytest.mark.parametrize("quarter", [1, 3, 6])
def test_it_is_closed_welded_and_as_large_as_asked(shape, quarter):
    shape = with_steps(shape, quarter)
    surface = build(shape)
    checks.check_edges(surface)
    checks.check_closed(surface)
    checks.check_facing(surface)
    checks.check_seams(surface)
    assert len(np.unique(surface.positions, axis=0)) == len(surface.positions)
    assert np.allclose(np.ptp(surface.positions, axis=0), core_of(shape) + 2 * shape.radius, rtol=1e-6)
    assert shape.counts()[:2] == (surface.face_count, (surface.face_sizes - 2).sum())
    assert isinstance(shape, Capsule) or (surface.face_sizes == 4).all()


@each_shape
@pytest.mark.parametrize("options", [{}, {"triangulate": True, "split_seams": True}, {"inside": True}])
def test_vertices_and_normals_are_exact(shape, options):
    surface = build(shape.changed(options))
    outward = from_core(shape, checks.corner_points(surface)) / shape.radius
    noise = 1e-6 + 1e-7 * core_of(shape).max() / shape.radius
    normals = (
        surface.normals[surface.corner_verts] if surface.corner_normals is None else surface.corner_normals
    )
    assert np.abs(np.linalg.norm(outward, axis=1) - 1).max() < noise
    assert np.abs(normals - outward * (-1 if "inside" in options else 1)).max() < noise
    checks.check_facing(surface, "inside" in options)


@each_shape
def test_uvs_have_one_density_and_fit_the_square(shape):
    surface = build(with_steps(shape, 8))
    density = checks.uv_areas(surface) / areas(surface)
    assert density.min() > 0
    assert np.sqrt(density.max() / density.min()) < (1.02 if isinstance(shape, Capsule) else 1.16)
    assert 0 <= surface.uvs.min() < surface.uvs.max() <= 1

    onward, points = checks.following(surface), checks.corner_points(surface)
    stretch = np.linalg.norm(surface.uvs[onward] - surface.uvs, axis=1) / np.linalg.norm(
        points[onward] - points, axis=1
    )
    assert stretch.max() / stretch.min() < 2.01


@pytest.mark.parametrize("shape", [Capsule(), Capsule(height=9), RoundedBox(), RoundedBox(size=(1, 4, 9))])
def test_uv_islands_do_not_overlap(shape):
    surface = build(shape)
    a, b, c = checks.fans(surface, surface.uvs.astype(float) @ [1, 1j]).T
    samples = np.random.default_rng(0).random((2000, 2)) @ [[1], [1j]]
    is_left = [((samples - p) * (q - p).conj()).imag > 0 for p, q in ((a, b), (b, c), (c, a))]
    assert np.all(is_left, axis=0).sum(axis=1).max() == 1


def test_a_straight_part_of_no_length_leaves_no_faces():
    assert build(Capsule(radius=1, height=2, segments=10, rings=6)).face_count == 60
    assert build(Capsule(radius=0.15, height=0.1 + 0.2, segments=10, rings=6)).face_count == 60
    assert build(Capsule(radius=float(np.float32(0.1)), height=0.2, segments=10, rings=6)).face_count == 60
    assert build(RoundedBox(radius=1, resolution=4)).face_count == 6 * 16
    for size in product((2, 3), repeat=3):
        faces = areas(build(RoundedBox(radius=1, size=size)))
        assert faces.max() / faces.min() < 1.6


@each_shape
def test_radius_at_finds_the_true_surface(shape):
    up = checks.unit(np.vstack([np.random.default_rng(0).normal(size=(200, 3)), np.eye(3)]))
    points = up * radius_at(shape, *checks.lat_lon(up))[:, None]
    assert np.allclose(np.linalg.norm(from_core(shape, points), axis=1), shape.radius, rtol=1e-6)


def test_bad_sizes_are_refused_with_those_that_fit():
    with pytest.raises(SphereError, match=r"height of at least 3\b.*radius of at most 1\b"):
        Capsule(radius=1.5, height=2)
    with pytest.raises(SphereError, match=r"radius of at most 0\.25\b.*size of at least 1\b"):
        RoundedBox(size=(2, 0.5, 2))
    for bad in 0, -1, np.nan, np.inf, "tall":
        with pytest.raises(SphereError, match="height"):
            Capsule(height=bad)
        with pytest.raises(SphereError, match="size"):
            RoundedBox(size=(2, bad, 2))
    with pytest.raises(SphereError, match="radius"):
        RoundedBox(radius=0)
    with pytest.raises(SphereError, match="single precision"):
        RoundedBox(radius=1e-6)
    with pytest.raises(SphereError, match="faces"):
        build(RoundedBox(resolution=100_000))


def test_the_values_in_a_refusal_do_fit():
    for side in 2.46912, 2.0000099, 2.469129, 2.469131:
        with pytest.raises(SphereError) as refusal:
            RoundedBox(radius=1e-6, size=(side,) * 3)
        RoundedBox(radius=float(str(refusal.value).split()[-1]), size=(side,) * 3)
        with pytest.raises(SphereError) as refusal:
            Capsule(radius=2, height=side)
        Capsule(radius=float(str(refusal.value).split()[-1]), height=side)


@pytest.mark.parametrize("cls", [Capsule, RoundedBox])
def test_what_needs_a_round_body_is_refused(cls):
    with pytest.raises(SphereError, match="terrain"):
        cls(layers=[layers.Terrain()])
    with pytest.raises((SphereError, TypeError), match="thickness"):
        cls(thickness=0.1)


@pytest.mark.parametrize(
    ("line", "core"),
    [
        ("capsule --radius 2 --height 9 --segments 96 --rings 48", (0, 0, 5)),
        ("rounded_box --radius 2 --size 5 6 9 --resolution 24", (1, 2, 5)),
    ],
)
@pytest.mark.parametrize("ending", ["stl", "glb"])
def test_the_command_writes_a_solid(tmp_path, line, core, ending):
    assert spheres(line, tmp_path / f"a.{ending}") == 0
    mesh = welded(tmp_path / f"a.{ending}")
    assert mesh.is_watertight
    assert np.allclose((mesh.volume, mesh.area), steiner(core, 2), rtol=2e-3)
