"""Every form of grid lands in its place, with means by area and with its sum kept."""

from pathlib import Path

import numpy as np
import pytest
from grid_forms import (
    COLUMNS,
    FORMS,
    GAUSSIAN,
    ROWS,
    Affine,
    R,
    curvilinear,
    metres,
    netCDF4,
    ocean,
    on_parallels,
    rasterio,
    write_netcdf,
    write_tiff,
)

from spheres_addon import (
    Goldberg,
    Healpix,
    Icosphere,
    SphereWarning,
    UVSphere,
    build,
    radius_at,
    tile_at,
    tile_data,
)

pytestmark = pytest.mark.filterwarnings("error::spheres_addon.SphereWarning")
WHOLE = Affine(0.25, 0, -180, 0, -0.25, 90)


def heights(path, *places, resolution=32):
    return (radius_at(Icosphere(resolution=resolution, elevation=path), *places) - 1) * R


@pytest.fixture(params=FORMS)
def form(request, tmp_path):
    return FORMS[request.param], FORMS[request.param].write(tmp_path / "grid")


@pytest.mark.every_version
def test_heights_land_in_their_place(form):
    (_, latitudes, longitudes, outside), path = form
    places = np.meshgrid(np.linspace(*latitudes, 61), np.linspace(*longitudes, 97))
    for resolution in 2, 64:
        errors = np.abs(heights(path, *places, resolution=resolution) - metres(*places))
        assert errors.max() < 60
        assert np.median(errors) < 3
    if outside:
        assert heights(path, *outside) == 0


@pytest.mark.parametrize("reduction", ["MEAN", "MODE"])
def test_values_land_on_their_tiles(form, reduction):
    (_, (south, north), (west, east), outside), path = form
    sphere = Goldberg(resolution=12, data=path, data_reduce=reduction)
    tiles = tile_data(sphere)
    is_inside = (
        (tiles.latitudes >= south)
        & (tiles.latitudes <= north)
        & ((tiles.longitudes - west) % 360 <= east - west)
    )
    errors = np.abs(tiles.values - metres(tiles.latitudes, tiles.longitudes))[is_inside]
    assert errors.max() < (100 if reduction == "MEAN" else 250)
    if reduction == "MEAN":
        assert np.median(errors) < 8
    if outside:
        assert np.isnan(tiles.values[tile_at(sphere, *outside)])


def test_a_sum_is_kept(form, request):
    _, path = form
    if Path(path).read_bytes().startswith(b"II"):
        with rasterio.open(path) as file:
            values = file.read(1, masked=True)
    else:
        with netCDF4.Dataset(path) as file:
            values = file["v"][:]
    # A column that goes round a second time counts once.
    values = values[
        :, : {"ocean": -2, "on grid lines, 0 to 360": -1}.get(request.node.callspec.params["form"])
    ]
    total, count = (
        np.nansum(tile_data(Healpix(data=path, data_reduce=each)).values) for each in ("SUM", "COUNT")
    )
    assert total == pytest.approx(values.sum(), rel=1e-6)
    assert count == values.count()


@pytest.mark.parametrize("name", ["gaussian", "uneven", "rotated, whole", "ocean"])
def test_a_mean_is_by_area(name, tmp_path):
    """Over HEALPix's twelve equal tiles, the formula's mean is its constant term."""
    path = FORMS[name].write(tmp_path / "grid")
    assert tile_data(Healpix(nside=1, data=path)).values.mean() == pytest.approx(5000, abs=4)
    # A cap north of 30° has the mean z of 3/4, where its rows' plain mean would be 0.83.
    caps = build(UVSphere(segments=3, rings=3, data=path, uv_layout="NONE")).values
    assert np.sort(caps)[-3:].mean() == pytest.approx(5000 + 3000 * 0.75, abs=25)


@pytest.mark.parametrize("reduction", ["SUM", "COUNT"])
@pytest.mark.parametrize("kind", ["moll", "sinu"])
def test_people_who_are_even_on_an_equal_area_map_are_even_on_the_globe(kind, reduction, tmp_path):
    """The map's blank corners hold zeros or ones, which have no place."""
    width, height = (R * 8**0.5, R * 2**0.5) if kind == "moll" else (R * np.pi, R * np.pi / 2)
    y, x = np.indices((120, 240)) / np.array([60, 120])[:, None, None] - 1 + [[[1 / 120]], [[1 / 240]]]
    on_globe = x * x + y * y < 1 if kind == "moll" else np.abs(x) < np.cos(y * np.pi / 2)
    transform = Affine(width / 120, 0, -width, 0, -height / 60, height)
    path = write_tiff(tmp_path / "a.tif", np.ones((120, 240), "f4"), transform, f"+proj={kind} +R={R}")
    with pytest.warns(SphereWarning, match="no place on the globe"):
        people = tile_data(Healpix(nside=2, data=path, data_reduce=reduction)).values
    assert people.sum() == pytest.approx(on_globe.sum(), rel=0.02)  # cells on the outline count whole
    assert people == pytest.approx(people.mean(), rel=0.06)


def test_a_view_of_the_whole_disc_is_read(tmp_path):
    transform = Affine(1e5, 0, -7e6, 0, -1e5, 7e6)
    path = write_tiff(tmp_path / "a.tif", np.full((140, 140), 900.0), transform, f"+proj=ortho +R={R}")
    assert heights(path, [0, 70, 0], [0, 30, 150]) == pytest.approx([900, 900, 0], abs=1)


def test_a_gaussian_grid_reaches_the_poles(tmp_path):
    rows = np.degrees(np.arcsin(np.polynomial.legendre.leggauss(32)[0]))
    values = np.repeat(1000 * np.sin(np.radians(rows))[:, None], 180, axis=1)
    path = write_netcdf(tmp_path / "a.nc", on_parallels(rows, COLUMNS, values))
    assert heights(path, [-90, -45, 89, 90], 0) == pytest.approx([-1000, -707, 1000, 1000], abs=5)


def test_stated_bounds_give_the_cells_their_areas(tmp_path):
    variables = on_parallels([-30, 60], COLUMNS, np.repeat([[0.0], [1.0]], 180, axis=1))
    variables["lat"] = "lat", [-30.0, 60.0], {"units": "degrees_north", "bounds": "edges"}
    path = write_netcdf(tmp_path / "a.nc", variables | {"edges": ("lat two", [[-90.0, 30], [30, 90]], {})})
    assert tile_data(Healpix(data=path)).values.mean() == pytest.approx(0.25, abs=0.003)


def test_an_ocean_s_land_may_have_false_places(tmp_path):
    latitudes, longitudes = ocean()
    values = metres(latitudes, longitudes)
    sea = latitudes[29:51, 39], longitudes[29:51, 39]
    land = latitudes[40, 55], longitudes[40, 55]
    for each, mark in (latitudes, -1), (longitudes, -1), (values, np.nan):
        each[30:50, 40:70] = mark
    path = write_netcdf(tmp_path / "a.nc", curvilinear(latitudes, longitudes, values))
    assert heights(path, *sea) == pytest.approx(metres(*sea), abs=5)
    assert heights(path, *land) == 0
    tiles = tile_data(Goldberg(resolution=20, data=path))
    assert (
        np.nanmax(np.abs(tiles.values - metres(tiles.latitudes, tiles.longitudes))) < 200
    )  # a tile and a half


def test_whole_numbers_are_averaged_as_fractions(tmp_path):
    mask = np.zeros((720, 1440), "u1")
    mask[::2, ::2] = 1
    values = tile_data(Goldberg(data=write_tiff(tmp_path / "a.tif", mask, WHOLE))).values
    assert values == pytest.approx(0.25, abs=0.02)


def test_a_mean_weighs_only_the_area_that_has_data(tmp_path):
    """Of each 8 columns, one half is all 0, and the other has a single 10."""
    values = np.tile(np.array([0, 0, 0, 0, 10, np.nan, np.nan, np.nan], "f4"), (1440, 360))
    path = write_tiff(tmp_path / "a.tif", values, WHOLE * Affine.scale(0.5))
    assert tile_data(Healpix(nside=1, data=path)).values == pytest.approx(2, abs=0.05)


@pytest.mark.parametrize("nodata", [None, -9999])
def test_scattered_holes_do_not_grow(nodata, tmp_path):
    values = np.full((720, 1440), 1000, "f4")
    values[::8, ::8] = np.nan
    path = write_tiff(tmp_path / "a.tif", values, WHOLE, nodata=nodata)
    assert heights(path, GAUSSIAN, 2 * GAUSSIAN, resolution=16) == pytest.approx(1000, abs=1)


def test_gdal_s_own_mask_says_what_is_no_data(tmp_path):
    values = np.full((180, 360), 7, "f4")
    values[:90] = np.finfo("f4").min
    path = write_tiff(tmp_path / "a.tif", values, WHOLE * Affine.scale(4), nodata=-3.40282e38)
    found = tile_data(Goldberg(data=path)).values
    assert (np.nanmin(found), np.nanmax(found)) == pytest.approx((7, 7))
    assert np.isnan(found).sum() > 60


def test_healpix_s_unseen_mark_is_no_data(tmp_path):
    np.save(tmp_path / "a.npy", np.r_[-1.6375e30, np.ones(191)])
    values = tile_data(Healpix(data=tmp_path / "a.npy")).values
    assert np.isnan(values).tolist() == [True] + [False] * 191


def test_the_mode_is_the_class_with_the_most_area(tmp_path):
    classes = np.where(np.arange(180) % 3, 10, 80).astype("u1") * np.ones((90, 1), "u1")
    path = write_netcdf(tmp_path / "a.nc", on_parallels(ROWS, COLUMNS, classes))
    assert set(tile_data(Goldberg(data=path, data_reduce="MODE")).values) == {10}
    assert set(build(UVSphere(segments=400, rings=8, data=path, data_reduce="MODE")).values) == {10, 80}
    # North of 36° lie more of the hemisphere's rows, but less of its area.
    bands = np.where(np.abs(ROWS) > 36, 1, 2)[:, None] * np.ones(180)
    path = write_netcdf(tmp_path / "b.nc", on_parallels(ROWS, COLUMNS, bands))
    assert set(build(UVSphere(segments=3, rings=2, data=path, data_reduce="MODE")).values) == {2}
