import ast
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).resolve().parents[1] / "spheres_addon"
MODULES = [path for path in sorted(PACKAGE.rglob("*.py")) if path != PACKAGE / "__init__.py"]
# Each may import from those before it. The modules directly in `blender` come before its folders.
LAYERS = """errors progress mesh projection shapes files fields settings looks data building outputs blender
blender.mesh blender.images blender.nodes blender.materials blender.state blender.export blender.ui
blender.registration cli""".split()  # noqa: SIM905
BLENDER = {"bpy", "bmesh", "mathutils", "bpy_extras", "gpu", "gpu_extras", "addon_utils"}


def name_of(path):
    return ".".join(path.relative_to(PACKAGE).with_suffix("").parts)


def rank(name):
    return max(place for place, layer in enumerate(LAYERS) if f"{name}.".startswith(f"{layer}."))


def nodes(path, kind):
    return [node for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))) if isinstance(node, kind)]


def own_imports(path):
    for node in nodes(path, ast.ImportFrom):
        if node.level:
            start = [*name_of(path).split(".")[: -node.level], *filter(None, [node.module])]
            yield from (".".join([*start, alias.name]) for alias in node.names)


def test_imports_point_one_way():
    upward = [
        (name_of(path), name)
        for path in MODULES
        for name in own_imports(path)
        if rank(name) > rank(name_of(path))
    ]
    assert upward == [] and len({rank(name_of(path)) for path in MODULES}) == len(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_only_what_blender_ships_is_imported(layer):
    allowed = {"numpy", *sys.stdlib_module_names} | (BLENDER if rank(layer) >= rank("blender") else set())
    for path in (each for each in MODULES if rank(name_of(each)) == rank(layer)):
        names = [alias.name for node in nodes(path, ast.Import) for alias in node.names]
        names += [node.module for node in nodes(path, ast.ImportFrom) if not node.level]
        assert {name.split(".")[0] for name in names} <= allowed, path


def test_no_module_uses_another_s_private_names():
    def private(name):
        return name.startswith("_") and not name.startswith("__")

    fields = {
        path: {node.attr for node in nodes(path, ast.Attribute) if private(node.attr)}
        - {
            node.attr
            for node in nodes(path, ast.Attribute)
            if getattr(node.value, "id", "") in ("self", "argparse", "os")
        }
        | {name for name in own_imports(path) if private(name.split(".")[-1])}
        for path in MODULES
    }
    assert {name_of(path): names for path, names in fields.items() if names} == {}
