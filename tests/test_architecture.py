import ast
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).resolve().parents[1] / "spheres_addon"
LAYERS = ["geometry", "mapping", "model", "blender", "batch"]
BLENDER = {"bpy", "bmesh", "mathutils", "bpy_extras", "gpu", "gpu_extras", "addon_utils"}


def imports(layer):
    """(levels up, first name) for each import in a layer."""
    for path in (PACKAGE / layer).glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((0, alias.name.split(".")[0]) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.level, (node.module or "").split(".")[0]


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_one_way(layer):
    assert not {name for level, name in imports(layer) if level == 2} & set(LAYERS[LAYERS.index(layer) :])


@pytest.mark.parametrize("layer", LAYERS)
def test_only_what_blender_ships_is_imported(layer):
    allowed = {"numpy", *sys.stdlib_module_names} | (BLENDER if layer in ("blender", "batch") else set())
    assert {name for level, name in imports(layer) if level == 0} <= allowed
