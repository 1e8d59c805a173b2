"""Layers and the short names that stand for them, without Blender."""

import ast
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import spheres_addon as spheres
from spheres_addon import Icosphere, SphereError, layers
from spheres_addon.building.parts import notices_of, parts_by_key
from spheres_addon.form.declaration import as_json
from spheres_addon.settings.presets import Preset
from spheres_addon.settings.short_names import SHORT_NAMES

LATITUDES, LONGITUDES = np.random.default_rng(1).uniform((-90, -180), (90, 180), (300, 2)).T


def kinds(sphere):
    return [each.kind for each in sphere.layers]


def rises(*stack, **settings):
    return spheres.radius_at(Icosphere(layers=stack, seed=3, **settings), LATITUDES, LONGITUDES) - 1


def test_short_names_make_layers_in_the_released_order():
    sphere = Icosphere(
        graticule=30, atmosphere=0.1, rivers=0.5, markers="a.csv", terrain="ROCK", cloud_map="c.png"
    )
    assert kinds(sphere) == ["terrain", "erosion", "clouds", "air", "markers", "graticule"]
    assert (sphere.layers[1].erosion, sphere.layers[2].cover) == (0, 0)
    assert Icosphere(**sphere.values()) == sphere


def test_a_short_name_addresses_only_the_first_layer():
    sphere = Icosphere(
        marker_size=0.5, layers=[layers.Markers(file="a"), layers.Air(), layers.Markers(file="b")]
    )
    assert [sphere.layers[0].size, sphere.layers[2].size] == [0.5, 0.01]
    assert (sphere.markers, sphere.atmosphere) == ("a", 0.025)
    with pytest.warns(spheres.SphereWarning, match="markers replaces 'a'"):
        Icosphere(markers="c", layers=[layers.Markers(file="a")])


def test_a_value_waits_for_its_layer_and_is_stored_once():
    waiting = Icosphere(marker_size=0.75)
    assert (waiting.layers, waiting.marker_size) == ((), 0.75)
    for sphere in replace(waiting, markers="a"), replace(waiting, layers=[layers.Markers(file="a")]):
        assert sphere.layers[0].size == 0.75
        assert as_json(sphere.stored_values()).count("0.75") == 1
        assert replace(sphere, markers="") == waiting


def test_a_layer_that_the_short_names_could_not_bring_back_stays_when_it_is_turned_off():
    for layer in layers.Clouds(name="High"), layers.Graticule(color=(1, 0, 0)):
        assert len(replace(Icosphere(layers=[layer]), clouds=0, graticule=0).layers) == 1


def test_a_shared_name_reaches_the_first_of_each_kind_that_has_none_of_its_own():
    stack = [
        layers.Values(file="a"),
        layers.Markers(file="a", colormap="VIRIDIS"),
        layers.Lines(file="a"),
        layers.Lines(file="b"),
    ]
    sphere = Icosphere(colormap="GREY", layers=stack)
    for each in sphere, Icosphere(**sphere.stored_values()):
        assert [layer.colormap for layer in each.layers] == ["GREY", "VIRIDIS", "GREY", "VIRIDIS"]
        changed = replace(each, colormap="MAGMA")
        assert [layer.colormap for layer in changed.layers] == ["MAGMA", "VIRIDIS", "MAGMA", "VIRIDIS"]


def test_data_reduce_reaches_the_regions_only_without_data():
    regions = Icosphere(regions="a", region_table="b", data_reduce="COUNT")
    assert regions.layers[0].reduce == "COUNT"
    assert [each.reduce for each in replace(regions, data="c").layers] == ["COUNT", "MEAN"]


def test_moving_a_layer_keeps_each_one_s_name_and_values():
    stack = Icosphere(
        colormap="GREY", layers=[layers.Lines(file="a"), layers.Lines(file="b")]
    ).stack.rearranged([1, 0])
    assert stack.names == ("Lines2", "Lines")
    assert [(each.file, each.colormap) for each in stack.layers] == [("b", "VIRIDIS"), ("a", "GREY")]


def test_a_given_layer_replaces_a_preset_s():
    sphere = spheres.preset("earth_like", layers=[layers.Terrain(style="ROCK"), layers.Rings()])
    assert kinds(sphere) == ["terrain", "clouds", "air", "rings"]
    assert sphere.layers[0] == layers.Terrain(style="ROCK")
    assert spheres.preset("earth_like", layers=[layers.Air()]).relief == 0.018


def test_a_preset_holds_records_and_layers():
    tables = [{"kind": "rings"}, {"kind": "rings", "span": [3, 4]}, {"kind": "air"}]
    preset = Preset("", "", Icosphere, {"stamps": [["pad", 0, 0, 5]], "layers": tables})
    sphere = Icosphere(**preset.values_under({"layers": [layers.Air(height=0.5)]}))
    assert (kinds(sphere), sphere.atmosphere) == (["stamps", "air", "rings", "rings"], 0.5)


@pytest.mark.parametrize(
    ("stack", "cause"),
    [
        ([{"kind": "marker"}], "did you mean markers"),
        ([{"kind": "markers", "sise": 1}], "did you mean size"),
        ([{"kind": "markers", "marker_color": (1, 0, 0)}], r"did you mean color\?"),
        ([{"file": "a"}], "kind is missing"),
        ([{"kind": "air", "height": 2}], "height must be"),
        ([{"kind": "air"}, {"kind": "air"}], "one layer of air"),
        ([{"kind": "air", "name": "a"}, {"kind": "rings", "name": "A"}], "two layers have the name"),
        ([{"kind": "air", "name": "Labels"}], "own parts"),
        ([{"kind": "air", "name": "a\nb"}], "one line"),
        ([{"kind": "lines", "name": "Ships", "file": "a", "range": (2, 1)}], "^layer 'Ships': range must go"),
        ("air", "list of layers"),
    ],
)
def test_a_wrong_layer_is_refused_with_its_cause(stack, cause):
    with pytest.raises(SphereError, match=cause):
        Icosphere(layers=stack)


def test_a_fault_in_a_file_names_its_layer_in_its_own_words(tmp_path):
    (file := tmp_path / "marker_size.csv").write_text("lat,lon,size\n1,2,3\n")
    stack = [layers.Markers(file=file), layers.Markers(file=file, color_field="x")]
    with pytest.raises(SphereError, match=r"^layer 'Markers2': .*marker_size.csv.* 'x': color_field can be"):
        spheres.build(Icosphere(layers=stack))


def test_sources_of_relief_add_up(tmp_path):
    np.save(tmp_path / "a.npy", np.random.default_rng(2).uniform(-4000, 6000, (8, 16)))
    real = layers.Elevation(file=tmp_path / "a.npy", exaggeration=30)
    seeded = layers.Terrain(style="MOUNTAINS", relief=0.01)
    total = rises(real) + rises(seeded)
    np.testing.assert_allclose(rises(real, seeded), total, atol=1e-7)
    np.testing.assert_allclose(rises(seeded, real, flat_sea=True), np.maximum(total, 0), atol=1e-7)
    assert np.ptp(rises(seeded, replace(seeded, relief=-0.01))) > 0.005  # The second has a seed of its own.
    world = spheres.world_at(Icosphere(layers=[real, seeded], seed=3), LATITUDES, LONGITUDES)
    np.testing.assert_array_equal(world.is_land, total > 0)


def test_a_layer_works_only_on_what_lies_before_it():
    pad, rough = layers.Stamps(stamps=[("PAD", 0, 0, 40)]), layers.Terrain(style="MOUNTAINS")
    on_pad = np.hypot(LATITUDES, LONGITUDES) < 25
    assert np.ptp(rises(rough, pad)[on_pad]) < 1e-6
    np.testing.assert_allclose(rises(pad, rough), rises(pad) + rises(rough), atol=1e-7)
    np.testing.assert_array_equal(rises(rough, replace(pad, enabled=False)), rises(rough))


@pytest.mark.filterwarnings("ignore::spheres_addon.SphereWarning")
@pytest.mark.parametrize("seed", range(12))
def test_any_order_of_the_ground_builds_within_its_bounds(seed):
    stack = [
        layers.Terrain(detail=3),
        layers.Terrain(style="CRATERS", detail=3, relief=0.01),
        layers.Stamps(stamps=[("MOUNTAIN", 0, 0, 40)]),
        layers.Erosion(),
        layers.Erosion(erosion=0.2, rivers=0.3),
        layers.FineRelief(),
    ]
    found = rises(*(stack[index] for index in np.random.default_rng(seed).permutation(6)))
    assert np.ptp(found) > 0.005
    assert np.abs(found).max() < 0.15


def test_parts_are_named_after_their_layers():
    stack = [layers.Markers(file="a"), layers.Markers(file="a", name="Quakes"), layers.Markers(file="a")]
    stack += [layers.Air(), layers.Clouds(), layers.Clouds(), layers.Rings(enabled=False), layers.Lines()]
    assert list(parts_by_key(Icosphere(layers=stack))) == [
        "",
        "Markers",
        "Quakes",
        "Markers2",
        "Atmosphere",
        "Clouds",
        "Clouds2",
    ]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        *(
            ({"data": "a", "material": each}, "does not show the colours")
            for each in ("STAR", "GAS", "TERRAIN")
        ),
        ({"terrain": "PLATES", "rivers": 0.5, "texture": "a"}, "rivers show only"),
        ({"terrain": "PLATES", "rivers": 0.5, "data": "a"}, "rivers show only"),
        ({"atmosphere": 0.1, "material": "NONE"}, "has a material"),
        ({"lines": "a", "label_field": "name"}, "does not reach lines"),
        ({"ring_map": "a"}, "ring_span"),
        ({"night_map": "a", "data": "a"}, "does not use night_map"),
        ({"layers": [layers.Erosion(), layers.Terrain()]}, "needs land before it"),
        ({"layers": [layers.Markers()]}, "needs a file"),
    ],
)
def test_a_layer_says_what_cannot_show(settings, words):
    assert words in str(notices_of(Icosphere(**settings)))


@pytest.mark.parametrize("name", spheres.settings.presets.PRESETS)
def test_no_preset_has_a_notice(name):
    assert not any(notices_of(spheres.preset(name)).values())


def test_code_outside_the_layers_names_no_kind_and_no_short_name():
    """The table, the tools of two layers and the migration have to. `heights` stands for a height map."""
    package = Path(spheres.__file__).parent
    exempt = {
        "settings/short_names.py",
        "blender/ui/tools/world_tools.py",
        "blender/state/old_files.py",
        "__init__.py",
    }
    for path in package.rglob("*.py"):
        if "layers" in path.relative_to(package).parts or path.relative_to(package).as_posix() in exempt:
            continue
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("layers"):
                assert not {each.name for each in node.names} & {
                    kind.__name__ for kind in layers.KINDS.values()
                }, path
            if isinstance(node, ast.Attribute) and ast.unparse(node.value).endswith(("sphere", "form")):
                assert node.attr not in SHORT_NAMES, path


def test_layers_keep_their_values_on_another_sphere():
    assert Icosphere(layers=Icosphere(terrain="ROCK", relief=0.25).layers).layers[0].relief == 0.25
