import numpy as np
import pytest
from cases import by_name

from spheres_addon import CubeSphere, Icosphere, SphereError, UVSphere
from spheres_addon.settings.types.catalogue import SPHERE_TYPES


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"radius": 0}, "radius"),
        ({"radius": -1}, "radius"),
        ({"radius": float("nan")}, "radius"),
        ({"radius": float("inf")}, "radius"),
        ({"radius": 1e-30}, "radius"),
        ({"radius": "1"}, "radius"),
        ({"radius": True}, "radius"),
        ({"axis_scale": (1, 0, 1)}, "axis_scale"),
        ({"axis_scale": (1, 1)}, "axis_scale"),
        ({"axis_scale": 2}, "axis_scale"),
        ({"resolution": 0}, "resolution must be a whole number of at least 1"),
        ({"resolution": 2.5}, "resolution"),
        ({"resolution": 10**400}, "resolution"),
        ({"resolution": 10**9}, "limit is 32,000,000"),
        ({"spacing": "EQUAL_ANGLE"}, "spacing must be one of LINEAR"),
        ({"inside": "yes"}, "inside"),
        ({"map_center": float("nan")}, "map_center"),
        ({"tangents": True, "uv_layout": "NONE"}, "tangents need UVs"),
    ],
)
def test_bad_values_are_refused_by_name(settings, named):
    with pytest.raises(SphereError, match=named):
        Icosphere(**settings)


def test_both_sides_of_the_face_limit():
    assert UVSphere(segments=8000, rings=4000).face_count() == 32_000_000
    with pytest.raises(SphereError, match="32,004,000 faces"):
        UVSphere(segments=8001, rings=4000)
    CubeSphere(resolution=2000)
    with pytest.raises(SphereError, match="48,000,000 faces"):
        CubeSphere(resolution=2000, triangulate=True)


def test_values_are_read_as_people_write_them():
    typed = CubeSphere(spacing="equal-angle", resolution=np.int64(3), radius=2, axis_scale=np.ones(3))
    assert typed == CubeSphere(spacing="EQUAL_ANGLE", resolution=3, radius=2.0)


@pytest.mark.parametrize("cls", SPHERE_TYPES.values(), ids=by_name)
def test_everything_has_a_tooltip_and_a_choice_has_its_own_number(cls):
    for setting in cls.settings().values():
        assert setting.label
        assert setting.tooltip
        assert all(choice.tooltip for choice in setting.choices)
        assert len({choice.number for choice in setting.choices}) == len(setting.choices)
