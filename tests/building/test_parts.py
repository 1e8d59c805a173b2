import pytest

from spheres_addon import Icosphere, Panorama, Planet
from spheres_addon.building.inputs import NO_INPUTS
from spheres_addon.building.parts import Role, parts_of
from spheres_addon.looks import recipes


def test_parts_are_listed_without_building_anything():
    holder, *chunks = parts_of(Planet(chunks=3, resolution=700, material="RIPPLE"), NO_INPUTS)
    assert (holder.key, holder.role, holder.surface) == ("", Role.HOLDER, None)
    assert (
        len({part.key for part in chunks}) == 54
        and len({(part.role, part.look, part.ripple) for part in chunks}) == 1
    )
    assert [part.role for part in parts_of(Panorama(camera=True), NO_INPUTS)] == [Role.BODY, Role.CAMERA]


def test_the_written_form_of_a_recipe():
    (body,) = parts_of(Icosphere(material="FLAT", color=(1, 0, 0.5)), NO_INPUTS)
    assert recipes.of_material(body.look, "shader", []) == (
        '{"bump_distance": 0.0, "color": [1.0, 0.0, 0.5], "image_sizes": [], "images": {}, "inside": false, '
        '"kind": "FLAT", "mask": [0.0, 0.0, 1.0, 1.0], "per_pixel": false, "scroll": [0.0, 0.0], '
        '"shader": "shader", "version": 2, "what": "material"}'
    )


@pytest.mark.parametrize("text", ["", "(1, 2", "__import__('os').abort()", "(Look(kind=1), 'shader', [])"])
def test_a_recipe_that_cannot_be_read_is_not_run_and_matches_nothing(text):
    assert recipes.current(text) == text
