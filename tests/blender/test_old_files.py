import pytest

from spheres_addon.blender.materials.library import material_recipe
from spheres_addon.blender.state import old_recipes
from spheres_addon.looks.bodies.flat import FlatLook


@pytest.mark.parametrize("text", ["", "(1, 2", "__import__('os').abort()", "(Look(kind=1), 'shader', [])"])
def test_a_recipe_that_cannot_be_read_is_not_run_and_matches_nothing(text):
    assert old_recipes.upgraded_recipe(text) == text


def test_a_recipe_of_version_2_loses_the_keys_that_its_look_does_not_use():
    saved = (
        '{"bump_distance": 0.0, "color": [1.0, 0.0, 0.5], "image_sizes": [], "images": {}, "inside": false, '
        '"kind": "FLAT", "mask": [0.0, 0.0, 1.0, 1.0], "per_pixel": false, "scroll": [0.0, 0.0], '
        '"shader": "shader", "version": 2, "what": "material"}'
    )
    assert old_recipes.upgraded_recipe(saved) == material_recipe(FlatLook(color=(1.0, 0.0, 0.5)), [])
