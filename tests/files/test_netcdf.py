"""A NetCDF file's masks, packing and slices are heeded, and what cannot be placed is refused."""

import sys

import numpy as np
import pytest
from grid_forms import COLUMNS, EAST, NORTH, ROWS, Affine, R, on_parallels, rotated, write_netcdf, write_tiff

from spheres_addon import Healpix, Icosphere, SphereError, SphereWarning, radius_at, tile_data
from spheres_addon.building.inputs import Inputs
from spheres_addon.layers.site import Files

pytestmark = pytest.mark.filterwarnings("error::spheres_addon.SphereWarning")
f4, i2 = np.float32, np.int16


def values_of(path, **settings):
    return tile_data(Healpix(nside=2, data=path, **settings)).values


@pytest.mark.every_version
@pytest.mark.parametrize(
    ("good", "bad", "attributes"),
    [
        (f4(150), -999, {"_FillValue": f4(-9999), "missing_value": f4(-999)}),
        (f4(150), -998, {"missing_value": f4([-999, -998])}),
        (f4(150), 1e20, {"missing_value": 1e20}),
        (f4(150), -99.9, {"missing_value": "-99.9"}),
        (f4(150), -999, {"valid_min": f4(0)}),
        (f4(150), 999, {"valid_max": f4(200)}),
        (f4(150), 9.969209968386869e36, {}),
        (i2(100), 101, {"scale_factor": f4(0.5), "add_offset": f4(100), "valid_range": i2([0, 100])}),
        (i2(15000), 30000, {"scale_factor": f4(0.01), "valid_range": f4([-20, 220])}),
        (i2(15000), -1, {"scale_factor": f4(0.01), "valid_range": f4([-20, 220]), "_FillValue": i2(-1)}),
        (np.int8(-106), -1, {"_Unsigned": "true", "_FillValue": np.int8(-1)}),
    ],
)
def test_marks_and_ranges_say_what_is_no_data(good, bad, attributes, tmp_path):
    stored = np.full((90, 180), good)
    stored[:45] = bad
    found = values_of(write_netcdf(tmp_path / "a.nc", on_parallels(ROWS, COLUMNS, stored, **attributes)))
    assert found[:28] == pytest.approx(150)
    assert np.isnan(found[28:]).all()


def test_a_depth_lies_below_the_surface(tmp_path):
    path = write_netcdf(
        tmp_path / "a.nc", on_parallels(ROWS, COLUMNS, np.full((90, 180), 4000.0), positive="down")
    )
    assert (radius_at(Icosphere(elevation=path), 10, 20) - 1) * R == pytest.approx(-4000, abs=1)
    assert values_of(path) == pytest.approx(4000)


def test_a_variable_in_a_group_is_found(tmp_path):
    variables = {
        f"Grid/{name}": each for name, each in on_parallels(ROWS, COLUMNS, np.full((90, 180), 3.0)).items()
    }
    assert values_of(write_netcdf(tmp_path / "a.nc", variables), data_field="V") == pytest.approx(3)


@pytest.fixture
def atlas(tmp_path):
    """Each value is 100 times its month, plus its level."""
    values = 100.0 * np.arange(1, 13)[:, None] + np.arange(1, 4)
    variables = on_parallels([-45, 45], [-90, 90]) | {
        "T": ("T", np.arange(12.0), {"units": "months since 2000-01-01"}),
        "ZAX": ("ZAX", [0.0, 50, 100], {"units": "m", "positive": "down"}),
        "v": ("T ZAX lat lon", values[..., None, None] * np.ones((2, 2)), {}),
    }
    return write_netcdf(tmp_path / "a.nc", variables)


@pytest.mark.parametrize("text", ["T=7, ZAX=2", "zax = 2; t=7", "TIME=7 DEPTH=2", " time=7,level=2, "])
def test_a_slice_is_chosen_by_its_steps_and_says_how_deep_that_is(text, atlas):
    with pytest.warns(SphereWarning, match=r"ZAX=2 \(50 m\)"):
        assert values_of(atlas, data_at=text) == pytest.approx(702)


@pytest.mark.parametrize("text", ["T=7, ZAX=50m", "time=2000-07 depth=0.05 km", "depth=50 m; time=2000-7-20"])
def test_a_slice_is_chosen_by_its_coordinates(text, atlas):
    assert values_of(atlas, data_at=text) == pytest.approx(702)


def test_time_picks_one_step(atlas):
    assert values_of(atlas, data_at="depth=100m", time="2000-03") == pytest.approx(303)
    with pytest.raises(SphereError, match="no step in 2001: its steps go from January 2000 to December 2000"):
        values_of(atlas, data_at="depth=100m", time=2001)


def in_time(path, times, **attributes):
    """Each step's value is its place in the file."""
    variables = on_parallels([-45, 45], [-90, 90]) | {
        "time": ("time", np.array(times, float), attributes),
        "v": ("time lat lon", np.arange(len(times))[:, None, None] * np.ones((2, 2)), {}),
    }
    return write_netcdf(path / "a.nc", variables)


@pytest.mark.parametrize(
    ("times", "units", "calendar", "step", "labels", "values"),
    [
        (
            [31, 0, 60],
            "days since 2000-01-01",
            "standard",
            "AUTO",
            "January 2000|February 2000|March 2000",
            [1, 0, 2],
        ),
        ([58, 59], "days since 2000-01-01", "noleap", "AUTO", "28 Feb 2000|1 Mar 2000", [0, 1]),
        (
            [57, 59, 60, 61],
            "days since 2001-01-01",
            "360_day",
            "AUTO",
            "28 Feb 2001|30 Feb 2001|1 Mar 2001|2 Mar 2001",
            [0, 1, 2, 3],
        ),
        ([366, 1096], "hour since 0000-01-01", "standard", "AUTO", "January|February", [0, 1]),
        ([0, 6], "hours since 2020-05-01", "standard", "AUTO", "1 May 2020 00:00|1 May 2020 06:00", [0, 1]),
        ([0, 6, 24], "hours since 2020-05-01", "standard", "DAY", "1 May 2020|2 May 2020", [0.5, 2]),
    ],
)
def test_times_are_decoded_and_put_in_order(times, units, calendar, step, labels, values, tmp_path):
    path = in_time(tmp_path, times, units=units, calendar=calendar)
    inputs = Inputs(Healpix(nside=1, data=path, data_frames=True, time_step=step), Files())
    assert ("|".join(inputs.timeline.labels), inputs.data.series[:, 0].tolist()) == (labels, values)


def test_era5_s_two_versions_are_one_series(tmp_path):
    values = np.array([[280, np.nan], [np.nan, 281]])[..., None, None] * np.ones((2, 2))
    variables = on_parallels([-45, 45], [-90, 90]) | {
        "time": ("time", [0.0, 24], {"units": "hours since 2020-01-01"}),
        "v": ("time expver lat lon", values, {}),
    }
    sphere = Healpix(nside=1, data=write_netcdf(tmp_path / "a.nc", variables), data_frames=True)
    assert Inputs(sphere, Files()).data.series[:, 0].tolist() == [280, 281]


def test_declared_classes_are_not_averaged(tmp_path):
    codes = np.where(np.arange(180) % 3, i2(30), i2(10)) * np.ones((90, 1), i2)
    grid = on_parallels(ROWS, COLUMNS, codes, flag_values=i2([30, 10]), flag_meanings="open_sea land")
    data = Inputs(Healpix(nside=1, data=write_netcdf(tmp_path / "a.nc", grid)), Files()).data
    assert (set(data.values), data.scale.classes) == ({30}, ("land", "open sea"))
    assert data.scale.fractions(data.values[:1]) == 3


@pytest.mark.parametrize(
    ("attributes", "metres"), [({"units": "m**2 s**-2"}, 9000 / 9.80665), ({"standard_name": "depth"}, -9000)]
)
def test_an_elevation_s_quantity_is_heeded(attributes, metres, tmp_path):
    path = write_netcdf(
        tmp_path / "a.nc", on_parallels(ROWS, COLUMNS, np.full((90, 180), 9000.0), **attributes)
    )
    assert radius_at(Icosphere(elevation=path, exaggeration=1), 0, 0) == pytest.approx(1 + metres / 6_371_000)


def test_another_prime_meridian_moves_the_grid(tmp_path):
    grid = on_parallels(ROWS, COLUMNS, np.ones((90, 1)) * (np.abs(COLUMNS) < 30), grid_mapping="crs")
    grid["crs"] = "", i2(0), {"grid_mapping_name": "latitude_longitude", "longitude_of_prime_meridian": 90.0}
    tiles = tile_data(Healpix(nside=4, data=write_netcdf(tmp_path / "a.nc", grid)))
    assert tiles.longitudes[tiles.values > 0.9].mean() == pytest.approx(90, abs=1)


@pytest.mark.parametrize(
    ("settings", "value", "named"),
    [
        ({}, 101, r"T=1 \(January 2000\), ZAX=1 \(0 m\)"),
        ({"data_band": 6}, 203, r"T=2 .*ZAX=3 \(100 m\)"),
        ({"data_at": "depth=2", "data_band": 7}, 702, "T=7 .*ZAX=2"),
    ],
)
def test_a_slice_that_was_not_named_in_full_is_named_in_a_warning(settings, value, named, atlas):
    with pytest.warns(SphereWarning, match=f"{named}.*data_at"):
        assert values_of(atlas, **settings) == pytest.approx(value)


def test_an_elevation_names_its_slice_too(atlas):
    with pytest.warns(SphereWarning, match="only the first is used: T=1 .*ZAX=1"):
        radius_at(Icosphere(elevation=atlas), 0, 0)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"data_at": "T=13"}, "from 1 to 12"),
        ({"data_at": "T=0"}, "steps from 1"),
        ({"data_at": "T=1.5"}, "steps from 1"),
        ({"data_at": "July"}, "TIME=7"),
        ({"data_at": "month=1"}, r"no dimension 'month'.*T \(1 to 12\), ZAX"),
        ({"data_at": "T=1, time=2"}, "twice"),
        ({"data_at": "T=1, ZAX=1", "data_band": 2}, "no band 2"),
        ({"data_band": 37}, "from 1 to 36"),
    ],
)
def test_a_bad_slice_is_refused(settings, cause, atlas):
    with pytest.raises(SphereError, match=cause):
        values_of(atlas, **settings)


def test_only_netcdf_has_slices(tmp_path):
    np.save(tmp_path / "a.npy", np.ones((4, 8)))
    (tmp_path / "a.csv").write_text("lat,lon,v\n1,2,3")
    write_tiff(tmp_path / "a.tif", np.ones((4, 8)), Affine(45, 0, -180, 0, -45, 90))
    for name in "a.npy", "a.csv", "a.tif":
        with pytest.raises(SphereError, match="leave data_at out"):
            values_of(tmp_path / name, data_at="time=1")


ONES, STEPS = np.ones((3, 3)), [10.0, 20, 30]
UNPLACED = {
    "no latitudes and longitudes": {"v": ("a b", ONES, {})},
    "names no projection": {
        "y": ("y", STEPS, {"units": "m"}),
        "x": ("x", STEPS, {"units": "m"}),
        "v": ("y x", ONES, {}),
    },
    "where its pole is": {
        key: each for key, each in rotated(np.arange(3.0), np.arange(3.0)).items() if key != "pole"
    },
    "one by one": {"lat": ("n", STEPS, NORTH), "lon": ("n", STEPS, EAST), "v": ("t n", ONES, {})},
    "no variable with rows and columns": {"lat": ("n", STEPS, NORTH), "v": ("n", STEPS, {})},
    "latitudes past 90": on_parallels([100, 110, 120], STEPS),
    "disorder in its coordinate lat": on_parallels([10, 30, 20], STEPS),
    "only one lat": on_parallels([10], STEPS),
    "marked as missing": on_parallels(STEPS, STEPS, ONES * np.nan),
    "'cassini', which is not known": {
        "y": ("y", STEPS, {}),
        "x": ("x", STEPS, {}),
        "v": ("y x", ONES, {}),
        "crs": ("", 0, {"grid_mapping_name": "cassini"}),
    },
}


@pytest.mark.parametrize("cause", UNPLACED)
def test_what_cannot_be_placed_is_refused_by_cause(cause, tmp_path):
    with pytest.raises(SphereError, match=cause):
        values_of(write_netcdf(tmp_path / "a.nc", UNPLACED[cause]))


def test_bare_x_and_y_are_taken_for_degrees_with_a_warning(tmp_path):
    variables = {"y": ("y", ROWS, {}), "x": ("x", COLUMNS, {}), "v": ("x y", ROWS * np.ones((180, 1)), {})}
    with pytest.warns(SphereWarning, match="taken for longitude and latitude"):
        assert values_of(write_netcdf(tmp_path / "a.nc", variables))[0] > 60


def test_a_cut_file_and_a_missing_library_are_named(tmp_path, monkeypatch):
    write_netcdf(path := tmp_path / "a.nc", on_parallels(ROWS, COLUMNS))
    path.write_bytes(path.read_bytes()[:-2000])
    with pytest.raises(SphereError, match="cut short"):
        values_of(path)
    monkeypatch.setitem(sys.modules, "netCDF4", None)
    with pytest.raises(SphereError, match=r"needs netCDF4.*\[gis\]"):
        values_of(path)


def places_with_values(path):
    tiles = tile_data(Healpix(nside=16, data=path))
    return tiles.latitudes[~np.isnan(tiles.values)], tiles.longitudes[~np.isnan(tiles.values)]


def test_the_coordinates_that_a_variable_names_come_before_its_nominal_axes(tmp_path):
    y, x = np.arange(0.5, 40)[:, None], np.arange(0.5, 40)
    variables = on_parallels(y[:, 0], x, coordinates="geolon geolat")
    variables |= {"geolat": ("lat lon", y + 30 + x / 10, NORTH), "geolon": ("lat lon", x + y / 2, EAST)}
    latitudes, _ = places_with_values(write_netcdf(tmp_path / "a.nc", variables))
    assert (latitudes.min(), latitudes.max()) == pytest.approx((30, 74), abs=3)


def test_the_pacific_cut_from_a_world_map_stays_there(tmp_path):
    columns = np.r_[np.arange(-179.5, -70), np.arange(100.5, 180)]
    _, longitudes = places_with_values(write_netcdf(tmp_path / "a.nc", on_parallels(ROWS, columns)))
    assert ((longitudes % 360).min(), (longitudes % 360).max()) == pytest.approx((100, 290), abs=25)
    assert not (np.abs(longitudes - 15) < 50).any()


def test_a_projection_in_feet_lies_where_it_does_in_metres(tmp_path):
    mapping = {"grid_mapping_name": "orthographic", "latitude_of_projection_origin": 50.0}
    found = []
    for unit, metres in ("m", 1), ("ft", 0.3048):
        axis = np.linspace(-1e6, 1e6, 40) / metres
        variables = {name: (name, axis, {"units": unit}) for name in "yx"}
        variables |= {"crs": ("", 0, mapping), "v": ("y x", np.ones((40, 40)), {"grid_mapping": "crs"})}
        found.append(places_with_values(write_netcdf(tmp_path / f"{unit}.nc", variables))[0])
    assert np.array_equal(*found)


SMALL = np.arange(0.5, 40)
MOVING = np.array([0, 30])[:, None, None] + SMALL[:, None] + SMALL / 10


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        (on_parallels(np.r_[-60:-40, 40:60], SMALL), "gaps"),
        (on_parallels(SMALL, SMALL, scale_factor="0.01"), "text as the scale_factor"),
        (on_parallels([], SMALL), "is empty"),
        (
            {
                "lat": ("lat", SMALL, NORTH),
                "depth": ("depth", SMALL, {"units": "m"}),
                "v": ("lat depth", MOVING[0], {}),
            },
            "a section",
        ),
        (
            {
                "XLAT": ("t y x", MOVING, NORTH),
                "XLONG": ("t y x", MOVING.swapaxes(1, 2), EAST),
                "v": ("t y x", MOVING, {}),
            },
            "moves with time",
        ),
    ],
)
def test_what_would_land_in_a_wrong_place_is_refused(variables, cause, tmp_path):
    with pytest.raises(SphereError, match=cause):
        values_of(write_netcdf(tmp_path / "a.nc", variables))
