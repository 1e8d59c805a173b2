import ast
import re
import sys
from pathlib import Path

import pytest

from spheres_addon.blender.materials.builders import NODE_BUILDERS
from spheres_addon.fields.field import Field
from spheres_addon.looks.look import Look
from spheres_addon.settings.sphere import Sphere

PACKAGE = Path(__file__).resolve().parents[1] / "spheres_addon"
MODULES = [path for path in sorted(PACKAGE.rglob("*.py")) if path != PACKAGE / "__init__.py"]
# Each may import from those before it. The modules directly in `blender` come before its folders.
LAYERS = """version frozen errors progress quiet installed parallel mesh projection shapes files writers
fields form looks data part layers settings building outputs export blender blender.mesh blender.images
blender.nodes blender.primitives blender.shaders blender.layers blender.materials blender.state
blender.export blender.ui blender.registration cli __main__""".split()  # noqa: SIM905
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
    assert upward == []
    assert len({rank(name_of(path)) for path in MODULES}) == len(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_only_what_blender_ships_is_imported(layer):
    allowed = {"numpy", *sys.stdlib_module_names} | (BLENDER if rank(layer) >= rank("blender") else set())
    for path in (each for each in MODULES if rank(name_of(each)) == rank(layer)):
        names = [alias.name for node in nodes(path, ast.Import) for alias in node.names]
        names += [node.module for node in nodes(path, ast.ImportFrom) if not node.level]
        assert {name.split(".")[0] for name in names} <= allowed, path


def test_no_module_uses_another_s_private_names():
    def private(name):
        return name.startswith("_") and not name.startswith("__") and name != "_replace"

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


def subclass_names(base):
    return {base.__name__}.union(*map(subclass_names, base.__subclasses__()))


def test_no_code_asks_for_the_class_of_a_sphere_a_field_or_a_look():
    classes = subclass_names(Sphere) | subclass_names(Field) | subclass_names(Look)
    for path in MODULES:
        for call in nodes(path, ast.Call):
            function = getattr(call.func, "id", "")
            if function == "isinstance":
                assert not classes & {getattr(each, "id", "") for each in ast.walk(call.args[1])}, path
            if function == "hasattr" or (function == "getattr" and len(call.args) == 3):
                assert ast.unparse(call.args[0]).split(".")[-1] not in ("sphere", "look", "values"), path


def test_no_code_compares_a_look_s_kind_or_a_palette_s_name():
    for path in MODULES:
        for comparison in nodes(path, ast.Compare):
            assert not re.search(
                r"look\.(kind|label)|palette(\.name)? (==|!=|in) (?!'AUTO')", ast.unparse(comparison)
            ), path


def test_every_look_has_its_nodes():
    concrete = {
        name
        for name in subclass_names(Look) - {"Look", "SeededLook", "PaintedLook"}
        if not name.startswith("_")
    }
    assert {look.__name__ for look in NODE_BUILDERS} == concrete
