"""Each look is made twice: as nodes, and as maps painted in NumPy for bakes and exports. The two must agree.

A bound is on the mean difference over a view: in sRGB, roughness or opacity from 0 to 1, or in degrees.
"""

import bpy
import numpy as np
import pytest
from checks import unit
from gltf_reader import degrees_between
from in_blender import add
from pictures import directions_in, saved_in, tilted_in
from PIL import Image
from rendering import centres, map_directions, save
from scenes import parts_of, settings_of
from surfaces import exported, rendered

pytestmark = pytest.mark.usefixtures("scene", "files")
ABOVE = (-1, 0.4, 0.6)  # The view takes in the seam, and edges of a cube.
LAND = {"terrain": "CONTINENTS", "seed": 4, "ocean": 0.5, "relief": 0.08, "terrain_detail": 4}
TILES = {"type": "goldberg", "resolution": 3, "gap": 0.02, "thickness": 0.1, "uv_layout": "EQUIRECT", **LAND}
MAPS = {"texture": "colors.png", "normal_map": "normals.png", "roughness_map": "grey.png"}
BUMPS = {"bump_map": "waves_4x2.tif", "bump_depth": 0.15}
# Before 4.5 a Bump node takes its slope over a whole pixel of the render, which costs some degrees.
COARSE_BUMPS = 0 if bpy.app.version >= (4, 5) else 2.5
CLEAR = {"texture": "clear.png", "alpha": True}
FLAT = {"material": "FLAT", "color": (0.1, 0.4, 0.7)}
SPECULAR = {"specular_map": "grey.png", "roughness_range": (0.2, 0.7)}
DATA = {"lit": True, "data": "values.npy", "colormap": "MAGMA"}
PANORAMA = {"type": "panorama", "radius": 1}
PALETTES = "EARTH", "DESERT", "ICE", "MOON", "LAVA"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, up = tmp_path_factory.mktemp("looks"), map_directions(64)
    save(folder / "colors.png", up / 2 + 0.5)
    save(folder / "clear.png", np.dstack([up, np.sin(4 * up[..., 1])]) / 2 + 0.5)
    save(folder / "stereo.png", np.vstack([up, -up]) / 2 + 0.5)
    save(folder / "grey.png", np.sin(4 * up[..., 1]) / 2 + 0.5)
    save(folder / "lights.png", np.roll(up, 1, axis=2) / 4 + 0.3)
    save(folder / "normals.png", tilted_in("EQUIRECT", (0.1, 0.3, -0.2)))
    saved_in("CUBE_CROSS", folder, name="cross")
    saved_in("CUBE_STRIP", folder, tilted_in("CUBE_STRIP", (0.1, 0.3, -0.2)), "strip_normals")
    saved_in(
        "CUBE_STRIP",
        folder,
        unit(directions_in("CUBE_STRIP") + np.array([0.1, 0.3, -0.2])) / 2 + 0.5,
        "leaning",
    )
    saved_in("OCTAHEDRAL", folder, name="octahedral")
    save(folder / "black.png", np.zeros((4, 8, 3)))
    for columns, rows in (4, 2), (6, 1), (4, 3), (3, 2), (3, 3):
        across, down = (np.sin(4 * np.pi * count * centres(96 * count)) for count in (columns, rows))
        waves = across * down[:, None] / 2 + 0.5
        Image.fromarray(waves.astype(np.float32)).save(folder / f"waves_{columns}x{rows}.tif")
    np.save(folder / "values.npy", up[..., 1] + up[..., 2])
    return folder


@pytest.fixture
def files(folder, monkeypatch):
    monkeypatch.chdir(folder)


def added(settings):
    settings = dict(settings)
    if "type" in settings:
        return add(settings.pop("type"), **settings)
    return add("cube_sphere", resolution=32, **settings)


def difference(channel, one, other):
    return degrees_between(one, other).mean() if channel == "normal" else np.abs(one - other).mean()


def check_export(obj, bounds, folder, **options):
    renders = {channel: rendered(obj, channel, folder, ABOVE) for channel in bounds}
    _, points = next(iter(renders.values()))
    file = exported(obj, folder, points, ABOVE, **options)
    for channel, (values, _) in renders.items():
        assert difference(channel, values, getattr(file, channel)) < bounds[channel], channel


def case(name, settings, marks=(), **bounds):
    return pytest.param(settings, bounds, id=name, marks=marks)


@pytest.mark.parametrize(
    ("settings", "bounds"),
    [
        case("flat", FLAT, color=0.005, roughness=0.005),
        case("ripple", {"material": "RIPPLE", "ripple_amplitude": 0, "texture": "colors.png"}, color=0.005),
        case("test grid", {"material": "IMAGE"}, color=0.005),
        case("cube test grid", {"material": "CUBEMAP"}, pytest.mark.slow, color=0.005),
        case("maps", MAPS, color=0.005, roughness=0.005, normal=0.6),
        case("specular map", SPECULAR, roughness=0.005),
        case("alpha", CLEAR, alpha=0.015),
        case("bumps on a normal map", {"normal_map": "normals.png", **BUMPS}, normal=4 + COARSE_BUMPS),
        case(
            "bumps by direction",
            {"image_layout": "EQUIRECT", "uv_layout": "CUBE_ATLAS", **BUMPS},
            normal=2 + COARSE_BUMPS,
        ),
        case(
            "bumps as relief",
            {"bump_map": "grey.png", "height_map": "grey.png", "relief": 0.1},
            pytest.mark.slow,
            normal=1,
        ),
        case("cube map", {"material": "CUBEMAP", "texture": "cross.png"}, color=0.005),
        case("cube map of normals", {"material": "CUBEMAP", "normal_map": "leaning.png"}, normal=1),
        case(
            "projected normals", {"image_layout": "CUBE_STRIP", "normal_map": "strip_normals.png"}, normal=1
        ),
        case(
            "projected maps",
            {"image_layout": "OCTAHEDRAL", "texture": "octahedral.png", "roughness_map": "octahedral.png"},
            color=0.005,
            roughness=0.005,
        ),
        case("data", DATA, color=0.01, roughness=0.005),
        case("panorama", PANORAMA | {"texture": "colors.png"}, emission=0.005),
        case("panorama with alpha", PANORAMA | CLEAR, alpha=0.015),
        case("stereo panorama", PANORAMA | {"texture": "stereo.png", "stereo": "TOP_BOTTOM"}, emission=0.005),
        case(
            "lava",
            LAND | {"palette": "LAVA"},
            pytest.mark.slow,
            color=0.06,
            roughness=0.015,
            emission=0.055,
            normal=3.5,
        ),
    ],
)
def test_an_export_shows_what_the_nodes_show(settings, bounds, tmp_path):
    check_export(added(settings), bounds, tmp_path)


@pytest.mark.parametrize(
    ("layout", "shape"),
    [("CUBE_STRIP", "6x1"), ("CUBE_CROSS", "4x3"), ("CUBE_ATLAS", "3x2"), ("OCTAHEDRAL", "3x3")],
)
def test_exported_bumps_are_as_steep_as_the_nodes_make_them_on_any_layout(layout, shape, tmp_path):
    """An export takes all pixels of these layouts to be of one size, so only the mean slope can agree."""
    kind = "octasphere" if layout == "OCTAHEDRAL" else "cube_sphere"
    obj = add(kind, resolution=32, uv_layout=layout, bump_map=f"waves_{shape}.tif", bump_depth=0.06)
    normals, up = rendered(obj, "normal", tmp_path, ABOVE)
    in_file = exported(obj, tmp_path, up, ABOVE).normal
    tilt = degrees_between(normals, up).mean()
    assert degrees_between(in_file, up).mean() == pytest.approx(tilt, rel=0.25)
    assert degrees_between(in_file, normals).mean() < 0.5 * tilt


@pytest.mark.parametrize("palette", PALETTES)
def test_exported_tiles_have_the_palette_that_the_nodes_show(palette, tmp_path):
    """The nodes add no grain to tiles, so only the tiles' borders differ."""
    bounds = {"color": 0.02, "roughness": 0.006, "emission": 0.006}
    check_export(added(TILES | {"palette": palette}), bounds, tmp_path, bake=512)


@pytest.mark.parametrize(
    ("settings", "bounds"),
    [
        case("seeded, to which the nodes add wisps", {"clouds": 0.4}, pytest.mark.slow, alpha=0.16),
        case("by brightness", {"cloud_map": "grey.png"}, alpha=0.015),
        case("by alpha", {"cloud_map": "clear.png"}, alpha=0.015),
    ],
)
def test_exported_clouds_lie_where_the_nodes_show_them(settings, bounds, tmp_path):
    check_export(parts_of(added(settings))["Clouds"], bounds, tmp_path)


@pytest.mark.parametrize(
    ("settings", "bounds"),
    [
        case("flat", FLAT, color=0.005, roughness=0.005),
        case(
            "maps", MAPS | {"night_map": "lights.png"}, color=0.005, roughness=0.005, normal=1, emission=0.005
        ),
        case("bumps", BUMPS, normal=2 + COARSE_BUMPS),
        case("specular map", SPECULAR, roughness=0.005),
        case("alpha", CLEAR, alpha=0.015),
        case("data", DATA, color=0.01),
        case("matt data", DATA, roughness=0.005),
        case("earth", LAND, color=0.06, roughness=0.02),
        case("craters", LAND | {"terrain": "CRATERS"}, color=0.03, roughness=0.005),
        case("heights", {"material": "TERRAIN", "height_map": "grey.png", "height_zero": 0.5}, color=0.04),
        case("lava tiles", TILES | {"palette": "LAVA"}, color=0.01, roughness=0.006, emission=0.006),
        case(
            "lava with a night map",
            TILES | {"palette": "LAVA", "ocean": 0.9, "night_map": "black.png"},
            emission=0.012,
        ),
    ],
)
def test_a_bake_shows_what_the_nodes_showed(settings, bounds, tmp_path):
    obj = added(settings)
    before = {channel: rendered(obj, channel, tmp_path, ABOVE)[0] for channel in bounds}
    settings_of(obj).bake = 384
    assert any(image.packed_file for image in bpy.data.images)
    for channel, values in before.items():
        baked, _ = rendered(obj, channel, tmp_path, ABOVE)
        assert difference(channel, baked, values) < bounds[channel], channel
