import json

import pytest

from spheres_addon.blender import old_files
from spheres_addon.blender.materials.library import material_recipe
from spheres_addon.looks.catalogue import look_of
from spheres_addon.looks.flat import FlatLook
from spheres_addon.settings.types.solid_types import Icosphere


@pytest.mark.parametrize("text", ["", "(1, 2", "__import__('os').abort()", "(Look(kind=1), 'shader', [])"])
def test_a_recipe_that_cannot_be_read_is_not_run_and_matches_nothing(text):
    assert old_files.upgraded_recipe(text) == text


def test_a_recipe_of_version_2_loses_the_keys_that_its_look_does_not_use():
    saved = (
        '{"bump_distance": 0.0, "color": [1.0, 0.0, 0.5], "image_sizes": [], "images": {}, "inside": false, '
        '"kind": "FLAT", "mask": [0.0, 0.0, 1.0, 1.0], "per_pixel": false, "scroll": [0.0, 0.0], '
        '"shader": "shader", "version": 2, "what": "material"}'
    )
    assert old_files.upgraded_recipe(saved) == material_recipe(FlatLook(color=(1.0, 0.0, 0.5)), [])


@pytest.mark.parametrize(
    ("paths", "settings"),
    [
        ({"data": "a.csv"}, {"colormap": "MAGMA", "bump_depth": 0.5}),
        ({"bump_map": "a.png"}, {"colormap": "MAGMA", "bump_depth": 0.5}),
        ({"bump_map": "a.png", "data": "a.csv"}, {"material": "FLAT", "colormap": "GREY", "bump_depth": 0.5}),
        ({"markers": "a.csv"}, {"seed": 3, "clouds": 0.5, "palette": "ICE", "axis_scale": (1.0, 2.0, 1.0)}),
    ],
)
@pytest.mark.filterwarnings("ignore::spheres_addon.SphereWarning")
def test_a_bake_of_version_2_keeps_just_the_settings_that_it_reads(paths, settings):
    """That version listed every setting that was changed, but no path."""
    wanted = material_recipe(look_of(Icosphere(bake=16, **paths, **settings)), [])
    saved = json.loads(wanted) | {"version": 2, "baked": ["icosphere", {"bake": 16, **settings}]}
    assert old_files.upgraded_recipe(json.dumps(saved)) == wanted
