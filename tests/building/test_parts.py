from spheres_addon import Icosphere, Panorama, Planet
from spheres_addon.building.inputs import Inputs
from spheres_addon.building.parts import parts_of
from spheres_addon.looks import recipes
from spheres_addon.part import BODY, CAMERA, HOLDER


def test_parts_are_listed_without_building_anything():
    holder, *chunks = parts_of(Inputs(Planet(chunks=3, resolution=700, material="RIPPLE")))
    assert (holder.key, holder.role, holder.geometry) == ("", HOLDER, None)
    assert len({part.key for part in chunks}) == 54
    assert len({(part.role, part.look, part.modifiers) for part in chunks}) == 1


def test_a_camera_is_a_part():
    assert [part.role for part in parts_of(Inputs(Panorama(camera=True)))] == [BODY, CAMERA]


def test_a_recipe_holds_only_what_its_look_uses():
    (body,) = parts_of(Inputs(Icosphere(material="FLAT", color=(1, 0, 0.5))))
    assert recipes.to_json("material", **body.look.recipe()) == (
        '{"color": [1.0, 0.0, 0.5], "kind": "FLAT", "version": 3, "what": "material"}'
    )
