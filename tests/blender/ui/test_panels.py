"""What the panels say. `tests/window` has them drawn by Blender."""

import bpy
import numpy as np
import pytest
from cases import WHOLE, by_name, mixtures
from in_blender import add
from rendering import save

from spheres_addon import Icosphere, Panorama
from spheres_addon.blender.state.stored import as_built
from spheres_addon.blender.ui.settings_layout import sections_of, summary
from spheres_addon.layers import KINDS
from spheres_addon.settings.types.catalogue import SPHERE_TYPES

pytestmark = pytest.mark.usefixtures("scene")


def lines(kind, **settings):
    obj = add(kind, **settings)
    return summary(as_built(obj))


@pytest.mark.parametrize("cls", WHOLE, ids=by_name)
def test_the_face_count_is_the_mesh_s(cls):
    for sphere in mixtures(cls, 15, seed=3):
        assert (
            lines(cls.type_name, **sphere.values())[0] == f"{len(bpy.context.object.data.polygons):,} faces"
        )


def test_the_distance_from_the_true_sphere_is_not_claimed_for_relief(tmp_path):
    assert "Within" in lines("icosphere")[-1]
    assert len(lines("icosphere", height_map=save(tmp_path / "a.png", np.ones((2, 4))))) == 1


def test_image_nodes_are_labelled(tmp_path):
    path = save(tmp_path / "a.png", np.ones((2, 4)))
    nodes = add("icosphere", texture=path, bump_map=path).active_material.node_tree.nodes
    assert {node.label for node in nodes if node.type == "TEX_IMAGE"} == {"Texture", "Bump Map"}


def test_labels_say_what_a_setting_is():
    settings = Panorama.settings()
    assert settings["thickness"].group == "Shell"
    assert len(settings["mask"].components) == 4
    assert "°/s" in settings["scroll_east"].label
    assert "Height" in settings["height_zero"].label


def test_a_plain_sphere_shows_its_size_its_density_and_few_sections():
    main, *sections = sections_of(Icosphere()).values()
    assert [each.name for each in main] == ["radius", "resolution"]
    assert len(sections) == 4  # The redo panel adds Transform.


@pytest.mark.parametrize("declared", [*SPHERE_TYPES.values(), *KINDS.values()], ids=lambda cls: cls.__name__)
def test_no_two_settings_in_a_panel_share_a_label(declared):
    labels = [each.label for each in declared.own_settings().values()]
    assert len(labels) == len(set(labels))
