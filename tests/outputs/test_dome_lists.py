"""A dome stands level, and can be built from its lists."""

import csv
from collections import Counter
from itertools import compress, repeat
from xml.etree import ElementTree

import checks
import numpy as np
import pytest
from commands import spheres
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist, pdist

from spheres_addon import CubeSphere, Icosphere, SphereError, build, save

FILES = {"struts": "struts.csv", "hubs": "hubs.csv", "panels": "panels.csv", "plan": "plan.svg"}
DOMES = (2, 0.5), (3, 0.4), (3, 0.6), (4, 0.37), (4, 0.5), (4, 0.63)
each_dome = pytest.mark.parametrize(("resolution", "base"), DOMES)
SVG = "{http://www.w3.org/2000/svg}"


def dome(resolution, base, **settings):
    return Icosphere(resolution=resolution, base=base, base_fit="LEVEL", cap=False, **settings)


def written(sphere, folder):
    """Return the rows of the three lists, and the plan."""
    save(sphere, folder / "dome.obj", **{key: str(folder / name) for key, name in FILES.items()})
    *lists, plan = ((folder / name).read_text(encoding="utf-8") for name in FILES.values())
    return *(list(csv.DictReader(each.splitlines())) for each in lists), ElementTree.fromstring(plan)


def numbers(rows, key):
    return np.array([row[key] for row in rows], float)


def spaced(row, key):
    return np.array(row[key].split(), float)


@each_dome
def test_the_base_is_level_and_on_the_sphere(resolution, base):
    surface = build(dome(resolution, base, radius=3))
    rim = surface.positions[surface.edges[np.bincount(surface.corner_edges) == 1]]
    assert len(rim) == 5 * resolution
    assert (rim[..., 2] == surface.positions[:, 2].min()).all()
    assert np.allclose(np.linalg.norm(surface.positions, axis=1), 3, rtol=3e-7)
    checks.check_facing(surface)
    checks.check_closed(build(dome(resolution, base, thickness=0.05)))


@pytest.mark.parametrize(("base", "counts"), [(0.6, [30, 30, 50, 10]), (0.4, [30, 35, 80, 20])])
def test_3v_has_kruschke_s_four_lengths(tmp_path, base, counts):
    struts = written(dome(3, base), tmp_path)[0]
    assert np.allclose(numbers(struts, "length"), [0.32971, 0.38229, 0.42149, 0.44106], atol=1e-5)
    assert numbers(struts, "count").tolist() == counts


@pytest.mark.parametrize("base", [0.37, 0.5, 0.63])
def test_4v_keeps_six_lengths(tmp_path, base):
    assert len(written(dome(4, base), tmp_path)[0]) == 6


def test_a_strut_has_its_end_angle_and_cut_length(tmp_path):
    struts = written(dome(3, 0.4, radius=2500, hub_allowance=40), tmp_path)[0]
    lengths = numbers(struts, "length")
    assert np.allclose(numbers(struts, "angle"), np.degrees(np.arcsin(lengths / 5000)), atol=0.006)
    assert np.allclose(numbers(struts, "cut_length"), lengths - 80, atol=0.01)


@each_dome
def test_the_lists_agree_with_each_other(tmp_path, resolution, base):
    struts, hubs, panels, _ = written(dome(resolution, base), tmp_path)
    lengths, ends = {row["strut"]: float(row["length"]) for row in struts}, Counter()
    for row in hubs:
        ends.update(row["struts"].split() * int(row["count"]))
    assert ends == {row["strut"]: 2 * int(row["count"]) for row in struts}
    assert numbers(hubs, "count").sum() - numbers(struts, "count").sum() + numbers(panels, "count").sum() == 1
    area = 0
    for row in panels:
        a = spaced(row, "sides")
        b, c = np.roll(a, -1), np.roll(a, -2)
        assert a.tolist() == [lengths[each] for each in row["struts"].split()]
        angles = np.arccos((a * a + b * b - c * c) / (2 * a * b))
        assert np.allclose(spaced(row, "angles"), np.degrees(angles), atol=0.01)
        area += int(row["count"]) * a[0] * b[0] * np.sin(angles[0]) / 2
    faces = checks.face_vectors(build(dome(resolution, base)))
    assert area == pytest.approx(np.linalg.norm(faces, axis=1).sum(), rel=1e-5)


def assembled(struts, hubs):
    """Return the places of the hubs, which are joined one by one wherever they fit."""
    lengths = {row["strut"]: float(row["length"]) for row in struts}
    bends = dict(zip(lengths, np.radians(numbers(struts, "angle")), strict=True))
    radius = np.mean([lengths[each] / 2 / np.sin(bends[each]) for each in lengths])
    near = min(lengths.values()) / 100
    kinds = [(row["struts"].split(), np.radians(np.cumsum([0, *spaced(row, "angles")]))) for row in hubs]

    def far_ends(kind, first, axes):
        names, turns = kinds[kind]
        turns, (sizes, drops) = (
            turns[: len(names)] - turns[first],
            np.transpose([(lengths[each], bends[each]) for each in names]),
        )
        local = np.stack([np.cos(turns) * np.cos(drops), np.sin(turns) * np.cos(drops), -np.sin(drops)])
        return (local * sizes).T @ axes

    def joined(placed, loose, stock):
        """Each loose strut has its name, the hub that holds it, and its free end."""
        if not loose:
            return None if any(stock.values()) else placed
        held, starts, free = map(np.array, zip(*loose, strict=True))
        meetings = cdist(free, free) < near
        is_here = meetings[meetings.sum(axis=1).argmax()]
        held, starts, place = held[is_here], starts[is_here], free[is_here].mean(axis=0)
        up = checks.unit(place)
        left = checks.unit(np.cross(up, starts[0]))
        axes, tried = np.array([np.cross(left, up), left, up]), set()
        is_on_floor = abs((place - placed[0]) @ floor) < 5 * near
        for kind, (names, turns) in enumerate(kinds):
            if not stock[kind] or is_on_floor != (len(names) == len(turns)):
                continue
            for first in np.flatnonzero(np.array(names) == held[0]):
                ends = place + far_ends(kind, first, axes)
                is_old = ((cdist(ends, starts) < near) & (np.array(names)[:, None] == held)).any(axis=1)
                gaps = cdist(ends[~is_old], free[~is_here])
                spokes = (kind, *np.roll(names, -first), *np.roll(ends, -first, 0).round(1).flat)
                if is_old.sum() < len(held) or ((gaps > near) & (gaps < 50 * near)).any() or spokes in tried:
                    continue
                tried.add(spokes)
                new = compress(zip(names, repeat(place), ends), ~is_old)
                if found := joined(
                    [*placed, place], [*compress(loose, ~is_here), *new], stock - Counter([kind])
                ):
                    return found
        return None

    first = next(kind for kind, (names, turns) in enumerate(kinds) if len(names) == len(turns))
    place, ways = np.array([0, 0, radius]), far_ends(first, 0, np.eye(3))
    floor = checks.unit(np.cross(ways[0], ways[-1]))
    stock = Counter({kind: int(row["count"]) - (kind == first) for kind, row in enumerate(hubs)})
    return np.array(joined([place], list(zip(kinds[first][0], repeat(place), place + ways)), stock))


@each_dome
def test_the_lists_alone_rebuild_the_vertices(tmp_path, resolution, base):
    sphere = dome(resolution, base, radius=3)
    found, expected = assembled(*written(sphere, tmp_path)[:2]), build(sphere).positions
    assert found.shape == expected.shape
    assert np.abs(np.sort(pdist(found)) - np.sort(pdist(expected))).max() < 0.006


@each_dome
def test_the_plan_letters_every_part_as_the_lists_do(tmp_path, resolution, base):
    sphere = dome(resolution, base)
    struts, hubs, panels, plan = written(sphere, tmp_path)
    words = Counter(each.text for each in plan.iter(f"{SVG}text"))
    for rows, key in (struts, "strut"), (hubs, "hub"), (panels, "panel"):
        assert all(words[row[key]] == int(row["count"]) for row in rows)

    # From above, Y runs up the page, and the distance from the middle is the angle from the top.
    points = build(sphere).positions
    latitude, longitude = np.radians(checks.lat_lon(points))
    flat = (np.pi / 2 - latitude)[:, None] * np.stack([np.cos(longitude), -np.sin(longitude)], axis=1)
    tree = KDTree(105 + 96 * flat / np.linalg.norm(flat, axis=1).max())
    lengths = {row["strut"]: float(row["length"]) for row in struts}
    for group in plan.iterfind(f"{SVG}g[@class='strut']"):
        misses, (a, b) = tree.query([[float(group[0].get(axis + end)) for axis in "xy"] for end in "12"])
        assert misses.max() < 0.01
        assert np.linalg.norm(points[a] - points[b]) == pytest.approx(lengths[group[-1].text], abs=1e-5)


def test_the_command_writes_what_python_does(tmp_path, monkeypatch):
    written(dome(3, 0.4, hub_allowance=0.02), tmp_path)
    (tmp_path / "command").mkdir()
    monkeypatch.chdir(tmp_path / "command")
    flags = " ".join(f"--{key} {name}" for key, name in FILES.items())
    line = f"icosphere --resolution 3 --base 0.4 --base-fit level --hub-allowance 0.02 {flags}"
    assert spheres(line, "dome.obj") == 0
    for name in FILES.values():
        assert (tmp_path / "command" / name).read_bytes() == (tmp_path / name).read_bytes()


@pytest.mark.parametrize(
    "line",
    [
        "icosphere --resolution 5 --base 0.45",
        "icosphere --resolution 3 --base 0.4 --base-fit snap --inside",
        "goldberg --resolution 2 --base 0.5",
        "uv_sphere --lat-min 0",
        "cube_sphere --resolution 4 --base 0.5 --thickness 0.1",
    ],
)
def test_other_domes_have_lists_with_plain_names(tmp_path, monkeypatch, line):
    monkeypatch.chdir(tmp_path)
    assert spheres(line + "".join(f" --{key} {name}" for key, name in FILES.items()), "a.obj") == 0
    struts, hubs, panels = (
        list(csv.DictReader((tmp_path / FILES[key]).read_text().splitlines())) for key in list(FILES)[:3]
    )
    assert all(row["strut"].isalpha() for row in struts)
    assert all(set(row["struts"].split()) <= {each["strut"] for each in struts} for row in hubs + panels)
    assert all(spaced(row, "angles").sum() < 360.3 for row in hubs)
    assert all(spaced(row, "angles").max(initial=0) < 181 for row in hubs)
    assert "nan" not in (tmp_path / "plan.svg").read_text(encoding="utf-8")


def test_what_cannot_be_built_is_refused(tmp_path):
    with pytest.raises(SphereError, match=r"keep it below 0\.164"):
        written(dome(3, 0.4, hub_allowance=0.2), tmp_path)
    with pytest.raises(SphereError, match="give the sphere a base"):
        written(Icosphere(), tmp_path)
    with pytest.raises(SphereError, match="5,000 struts"):
        written(Icosphere(resolution=30, base=0.5), tmp_path)
    with pytest.raises(SphereError, match="needs an icosphere"):
        CubeSphere(base=0.5, base_fit="LEVEL")
    with pytest.raises(SphereError, match="at most 8"):
        build(dome(9, 0.5))
