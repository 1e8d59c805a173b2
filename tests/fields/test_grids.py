import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from cases import WHOLE, by_name
from checks import corner_points, lat_lon, per_face, unit
from rendering import centres, direction

from spheres_addon import (
    Healpix,
    Icosphere,
    Planet,
    PolarSolid,
    SphereError,
    SphereWarning,
    build,
    radius_at,
    tile_data,
)

rasterio = pytest.importorskip("rasterio")
pytestmark = pytest.mark.every_version

PLACES = np.meshgrid(np.linspace(-80, 80, 33), np.linspace(-180, 180, 73))


def from_origin(west, north, across, down):
    return rasterio.Affine(across, 0, west, 0, -down, north)


def metres(latitude, longitude):
    up = direction(latitude, longitude)
    return 4000 * up[..., 2] + 2000 * up[..., 1]


def cells(west=-180, north=90, columns=60, rows=30, size=6):
    return metres(north - size * (np.arange(rows)[:, None] + 0.5), west + size * (np.arange(columns) + 0.5))


def write(path, values, transform=None, crs="EPSG:4326", dtype="float32", **more):
    values, later = (
        np.array(values, ndmin=3),
        {key: more.pop(key) for key in ("scales", "offsets", "units") if key in more},
    )
    size = dict(zip(("count", "height", "width"), values.shape, strict=True))
    transform = transform or from_origin(-180, 90, 360 / size["width"], 180 / size["height"])
    with rasterio.open(
        path, "w", more.pop("driver", "GTiff"), **size, dtype=dtype, crs=crs, transform=transform, **more
    ) as file:
        file.write(values.astype(dtype))
        for key, value in later.items():
            setattr(file, key, [value])
    return str(path)


def found(path, places=PLACES, body=6_371_000, **settings):
    return (radius_at(Icosphere(**{"resolution": 32} | settings, elevation=path), *places) - 1) * body


MOON = "+proj=longlat +R=1737400"
WHOLE_GRIDS = {
    "whole numbers": (cells(), {"dtype": "int32", "compress": "zstd"}),
    "south first": (cells()[::-1], {"transform": from_origin(-180, -90, 6, -6)}),
    "on grid lines": (cells(-183, 93, 61, 31), {"transform": from_origin(-183, 93, 6, 6)}),
    "from 20 to 380": (cells(20), {"transform": from_origin(20, 90, 6, 6)}),
    "scaled": ((cells() - 100) * 2, {"dtype": "int16", "scales": 0.5, "offsets": 100}),
    "kilometres": (cells() / 1000, {"units": "km"}),
    "moon, from its centre": (cells(0) + 1737400, {"crs": MOON, "transform": from_origin(0, 90, 6, 6)}),
    "moon, as ISIS in metres": (
        cells(0),
        {
            "driver": "ISIS3",
            "crs": "+proj=eqc +lon_0=180 +R=1737400",
            "transform": from_origin(*np.radians([-180, 90, 6, 6]) * 1737400),
        },
    ),
    "fine": (
        cells(columns=3600, rows=1800, size=0.1) + 3000 * (-1) ** np.indices((1800, 3600)).sum(axis=0),
        {},
    ),
}


@pytest.mark.parametrize("name", WHOLE_GRIDS)
def test_a_whole_grid_is_within_40_metres(name, tmp_path):
    path = write(tmp_path / "a.img", WHOLE_GRIDS[name][0], **WHOLE_GRIDS[name][1])
    for resolution in 3, 32:
        errors = found(path, body=1737400 if "moon" in name else 6371000, resolution=resolution) - metres(
            *PLACES
        )
        assert np.abs(errors).max() < 40


def test_where_a_grid_has_nothing_the_height_is_zero(tmp_path):
    part = cells(150, 60, 20, 10)
    part[4:6, 8:12] = -32768
    path = write(tmp_path / "a.tif", part, from_origin(150, 60, 6, 6), dtype="int16", nodata=-32768)
    places = [45, 10, 30, -10, 30], [170, -100, -150, 170, 100]
    assert np.allclose(found(path, places), metres(*places) * [1, 1, 0, 0, 0], atol=15)
    assert np.allclose(
        found(path, places, exaggeration=3, body_radius=10**5, body=10**5), 3 * found(path, places)
    )


@pytest.mark.parametrize(
    ("crs", "corner", "size", "places"),
    [
        ("EPSG:3031", (-2e6, 2e6), 2e4, ([-89.5, -80, -75, -85], [0, 179, -60, 100])),
        ("EPSG:32660", (3e5, 5.2e6), 4e3, ([45, 42, 44], [176, 179.9, -178])),
    ],
)
def test_a_projected_grid_lands_in_its_place(crs, corner, size, places, tmp_path):
    x, y = np.meshgrid(corner[0] + size * 200 * centres(200), corner[1] - size * 200 * centres(200))
    east, north = import_module("rasterio.warp").transform(crs, "EPSG:4326", x.ravel(), y.ravel())
    path = write(
        tmp_path / "a.tif", metres(north, east).reshape(200, 200), from_origin(*corner, size, size), crs
    )
    assert np.abs(found(path, places) - metres(*places)).max() < 15
    assert found(path, (-20, 0)) == 0


def netcdf(path):
    with import_module("scipy.io").netcdf_file(path, "w") as file:
        for name, values, units in (
            ("lat", np.arange(-89, 90, 2), "degrees_north"),
            ("lon", np.arange(1, 360, 2), "degrees_east"),
        ):
            file.createDimension(name, len(values))
            file.createVariable(name, "d", (name,))[:] = values
            file.variables[name].units = units
        for name, sign in ("height", 1), ("depth", -1):
            file.createVariable(name, "f", ("lat", "lon"))[:] = sign * cells(0, 90, 180, 90, 2)[::-1]
            file.variables[name].units = "metres"
    return str(path)


def test_netcdf_needs_its_variable_named(tmp_path):
    path = netcdf(tmp_path / "a.nc")
    assert np.abs(found(path, elevation_field="DEPTH") + metres(*PLACES)).max() < 10
    for field in "", "sst":
        with pytest.raises(SphereError, match=r"elevation_field can be (height, depth|depth, height)"):
            found(path, elevation_field=field)


@pytest.mark.filterwarnings("ignore:.*geotransform", "ignore:.*identity")
def test_bad_grids_are_refused_by_cause(tmp_path, monkeypatch):
    good = write(tmp_path / "good.tif", cells())
    (tmp_path / "link.tif").write_text(
        '<VRTDataset rasterXSize="60" rasterYSize="30"><VRTRasterBand band="1"><SimpleSource>'
        f"<SourceFilename>{good}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>"
    )
    for path in map(Path, (write(tmp_path / "cut.tif", cells()), netcdf(tmp_path / "cut.nc"))):
        path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    write(tmp_path / "bare.tif", cells(), rasterio.Affine.identity(), None)
    cases = {
        "cut.tif": "cut short",
        "cut.nc": "cut short",
        "bare.tif": "no georeference",
        "link.tif": "no GeoTIFF",
    }
    for name, cause in cases.items():
        with pytest.raises(SphereError, match=cause):
            found(str(tmp_path / name))
    with pytest.raises(SphereError, match="only local files"):
        found("https://example.invalid/a.tif")
    monkeypatch.setitem(sys.modules, "rasterio.warp", None)
    with pytest.raises(SphereError, match=r"\[gis\]"):
        found(good)


@pytest.mark.parametrize("cls", [*WHOLE, Planet], ids=by_name)
def test_a_grid_s_mean_is_by_area_on_every_type(cls, tmp_path):
    path = write(
        tmp_path / "a.tif", [0 * cells(size=2, columns=180, rows=90), cells(size=2, columns=180, rows=90)]
    )
    surface = build(cls(data=path, data_band=2, uv_layout="NONE"))
    middles = unit(per_face(surface, unit(corner_points(surface))))
    assert np.abs(surface.values - metres(*lat_lon(middles))).max() < (200 if cls is PolarSolid else 110)


def test_a_grid_s_sum_is_kept_and_a_mask_is_no_data(tmp_path):
    values = np.random.default_rng(1).random((90, 180))
    np.save(tmp_path / "a.npy", values)
    for path in write(tmp_path / "a.tif", values), tmp_path / "a.npy":
        total, most = (tile_data(Healpix(data=path, data_reduce=each)).values for each in ("SUM", "MAX"))
        assert (total.sum(), most.max()) == pytest.approx((values.sum(), values.max()))
    with pytest.warns(SphereWarning, match="NaN"):
        assert np.allclose(np.linalg.norm(build(Icosphere(), np.ma.masked_all((4, 8))).positions, axis=1), 1)


def test_a_pds_label_finds_its_data_beside_it(tmp_path):
    (tmp_path / "moon.img").write_bytes((cells(0) * 2).astype("<i2").tobytes())
    (tmp_path / "moon.lbl").write_text(
        """PDS_VERSION_ID = PDS3
        RECORD_TYPE = FIXED_LENGTH
        RECORD_BYTES = 120
        ^IMAGE = "moon.img"
        TARGET_NAME = MOON
        OBJECT = IMAGE
          LINES = 30
          LINE_SAMPLES = 60
          SAMPLE_TYPE = LSB_INTEGER
          SAMPLE_BITS = 16
          SCALING_FACTOR = 0.5
          OFFSET = 1737400
        END_OBJECT = IMAGE
        OBJECT = IMAGE_MAP_PROJECTION
          MAP_PROJECTION_TYPE = "SIMPLE CYLINDRICAL"
          A_AXIS_RADIUS = 1737.4 <km>
          B_AXIS_RADIUS = 1737.4 <km>
          C_AXIS_RADIUS = 1737.4 <km>
          CENTER_LATITUDE = 0
          CENTER_LONGITUDE = 180
          MAP_SCALE = 181.940103 <km/pix>
          LINE_PROJECTION_OFFSET = 14.5
          SAMPLE_PROJECTION_OFFSET = 29.5
        END_OBJECT = IMAGE_MAP_PROJECTION
        END
        """
    )
    assert np.abs(found(str(tmp_path / "moon.lbl"), body=1737400) - metres(*PLACES)).max() < 40
