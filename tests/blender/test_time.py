"""Layers share one timeline, which their colours, heights, markers, arrows and date all follow."""

import json
from pathlib import Path

import bpy
import numpy as np
import pytest
from commands import spheres as command
from gltf_reader import Glb
from grid_forms import COLUMNS, ROWS, on_parallels, write_netcdf
from in_blender import add
from PIL import Image
from scenes import parts_of

from spheres_addon.blender.mesh import attributes
from spheres_addon.cli.main import main
from spheres_addon.files.times import DAY, Times
from spheres_addon.outputs.films import steps_by_frame

pytestmark = pytest.mark.usefixtures("scene")
JOIN = {"regions": "r.json", "region_table": "t.csv", "region_key": "code", "data_frames": True}


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    features = [
        {
            "type": "Feature",
            "properties": {"code": code},
            "geometry": {
                "type": "Polygon",
                "coordinates": [[[x, -30], [x + 30, -30], [x + 30, 30], [x, 30]]],
            },
        }
        for code, x in (("A", -30), ("B", 10))
    ]
    Path("r.json").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    Path("t.csv").write_text("code,year,v\nA,2001,10\nA,2000,0\nB,2000,5\n")
    Path("m.csv").write_text("lat,lon,year,n\n0,0,2001-03,1\n0,50,2000-01,2\n0,90,2003-01,3\n")


def shown(root, step, key=None):
    root["data_step"] = float(step)
    root.update_tag()
    return (parts_of(root)[key] if key else root).evaluated_get(bpy.context.evaluated_depsgraph_get()).data


def distinct(mesh, name):
    return sorted(set(attributes.read(mesh, name).tolist())) if mesh.polygons else []


@pytest.mark.every_version
def test_layers_meet_by_date():
    root = add("icosphere", markers="m.csv", data_time_field="year", label_field="n", **JOIN)
    # The steps are January 2000, January 2001, March 2001 and January 2003.
    assert [distinct(shown(root, each, "Markers"), "n") for each in (1, 2, 3, 4, 9)] == [
        [2],
        [],
        [1],
        [3],
        [3],
    ]
    shares = [distinct(shown(root, each, "Regions"), "value_share") for each in (1, 2, 3, 4)]
    assert shares == [[0, 0.5], [-1, 1], [-1, 1], [-1]]
    assert distinct(shown(root, 3, "Labels"), "label") == [0]


def test_time_picks_one_step_of_markers():
    assert distinct(parts_of(add("icosphere", markers="m.csv", time="2001"))["Markers"].data, "n") == [1]


def test_heights_follow():
    def top(mesh):
        return np.linalg.norm(attributes.read(mesh, "position"), axis=1).max()

    root = add("icosphere", region_height=0.2, **JOIN)
    assert [top(shown(root, each, "Regions")) for each in (1, 2)] == pytest.approx([1.1, 1.2], abs=1e-3)
    Path("d.csv").write_text("tile_id,2000,2001\n3,0,10\n")
    root = add("healpix", nside=1, data="d.csv", data_frames=True, data_height=0.4)
    assert [top(shown(root, each)) for each in (1, 1.5, 2)] == pytest.approx([1, 1.2, 1.4], abs=1e-3)


@pytest.mark.every_version
def test_years_of_days_are_packed_and_still_play():
    days = np.arange("2000-01-01", "2008-01-01", dtype="datetime64[D]")
    rows = (
        f"{code},{day},{sign * index}\n"
        for index, day in enumerate(days)
        for code, sign in (("A", 1), ("B", -1))
    )
    Path("t.csv").write_text("code,date,v\n" + "".join(rows))
    root = add("icosphere", **JOIN)
    assert len(parts_of(root)["Regions"].data.attributes) < 20
    for step in 1.5, 1500, len(days):
        assert distinct(shown(root, step, "Regions"), "value") == [1 - step, step - 1]


def test_an_export_has_just_the_step_that_shows():
    assert command("icosphere --markers m.csv --data-frames", "a.glb") == 0
    assert set(Glb("a.glb").corners("a_Markers")["_N"].ravel()) == {2}
    root = add("icosphere", markers="m.csv", data_frames=True)
    shown(root, 3)
    bpy.ops.spheres.export(filepath=str(Path("b.glb").resolve()))
    assert set(Glb("b.glb").corners(f"{root.name}_Markers")["_N"].ravel()) == {3}


def test_the_figure_shows_one_date_at_a_time():
    Path("t.csv").write_text("code,year,v\nA,1111,1\nA,1888,2\n")
    root = add("icosphere", title="A", **JOIN)
    ones, eights = (len(shown(root, each, "Legend").polygons) for each in (1, 2))
    assert ones < eights < len(parts_of(root)["Legend"].data.polygons)


def test_arrows_point_with_the_wind_at_each_step():
    east = np.array([3.0, 0])[:, None, None] * np.ones((90, 180))
    variables = on_parallels(ROWS, COLUMNS) | {
        "time": ("time", [0.0, 1], {"units": "days since 2020-01-01"}),
        "u10": ("time lat lon", east, {}),
        "v10": ("time lat lon", east[::-1] * -2, {}),
    }
    root = add("icosphere", arrows=write_netcdf("w.nc", variables), data_frames=True)
    for step, (eastward, northward) in (1, (0.5, 0)), (2, (0, -1)):
        points = attributes.read(shown(root, step, "Arrows"), "position").reshape(-1, 7, 3)
        arrow = points[points[:, 0, 0].argmax()]
        along = (arrow[0] - arrow[3:5].mean(axis=0)) / np.radians(4.5)
        assert along[1:] == pytest.approx([eastward, northward], abs=0.02)


def test_time_runs_evenly_in_a_film():
    steps = steps_by_frame(Times(np.array([0, 1, 2, 10.0]) * DAY, "abcd", "D"), 11)
    assert steps == pytest.approx([1, 2, *np.linspace(3, 4, 9)])


@pytest.mark.every_version
def test_a_film_plays_the_steps():
    flags = "icosphere --regions r.json --region-table t.csv --region-key code --no-show-legend --view 0 -15"
    flags += " --preview-size 16 16 --film-seconds 0.1 --film"
    assert main([*flags.split(), "{frame}.png"]) == main([*flags.split(), "a#.mp4"]) == 0
    middles = [bytes(np.asarray(Image.open(f"000{each}.png"))[8, 8, :3]).hex() for each in (1, 2)]
    assert middles == ["440154", "fde725"]
    clip = bpy.data.movieclips.load(str(Path("a#.mp4").resolve()))
    assert (clip.frame_duration, tuple(clip.size)) == (2, (16, 16))
