"""Sweeps over every declared type, so that a new type joins the shared tests by being declared."""

import itertools
import random

from spheres_addon.settings.types.catalogue import SPHERE_TYPES

# The types that are one whole sphere in one mesh.
WHOLE = [cls for name, cls in SPHERE_TYPES.items() if cls.is_round and name not in ("panorama", "planet")]
WITH_SHELLS = [cls for cls in WHOLE if "thickness" in cls.settings()]  # They have columns and lightmaps too.


def by_name(value):
    return getattr(value, "type_name", None)


def shapes(cls, steps=(0, 1, 2, 3, 4, 7)):
    """Settings from the least density up, for every choice that changes the shape."""
    declared = cls.settings()
    choices = {
        name: [choice.key for choice in setting.choices]
        for name, setting in declared.items()
        if setting.choices and setting.group == "Shape"
    }
    for step, keys in itertools.product(steps, itertools.product(*choices.values())):
        values = {
            name: declared[name].least + step * (1 + place % 2) for place, name in enumerate(cls.density)
        }
        values |= dict(zip(choices, keys, strict=True))
        yield values | ({"nside": 2 ** min(step, 4)} if "NESTED" in keys else {})


def mixtures(cls, count, seed=1):
    """Yield seeded random spheres that are plain and closed. any_settings.py draws from all settings."""
    chance, all_shapes = random.Random(seed), list(shapes(cls))
    layouts = [choice.key for choice in cls.settings()["uv_layout"].choices]
    for _ in range(count):
        layout = chance.choice(["EQUIRECT"] * len(layouts) + layouts)
        yield cls(
            **{name: value for name, value in chance.choice(all_shapes).items() if name != "origin"},
            **{
                name: chance.random() < 0.5
                for name in ("split_seams", "triangulate", "inside")
                if name in cls.settings()
            },
            radius=chance.choice([0.001, 1.0, 2.5, 6_371_000.0]),
            axis_scale=chance.choice([(1, 1, 1), (1, 1, 0.9), (2, 0.5, 1.25)]),
            uv_layout=layout,
            seam=chance.choice(["WRAP", "CUT"]),
            map_center=chance.choice([0, 180, -90, 45, 400, round(chance.uniform(-180, 180), 3)]),
            normals=chance.choice(["SMOOTH", "EXACT", "FLAT"]),
            tangents=layout != "NONE" and chance.random() < 0.5,
        )
