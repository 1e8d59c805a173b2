"""A list of records is an operator's argument and a stored setting, with buttons to add and remove items."""

import json
from pathlib import Path

import pytest
from in_blender import run_script

pytestmark = pytest.mark.every_version


@pytest.fixture(scope="module")
def steps(tmp_path_factory):
    file = tmp_path_factory.mktemp("records") / "a.blend"
    result = run_script(str(Path(__file__).with_name("records_script.py")), file)
    assert file.with_suffix(".json").exists(), result.stderr
    return json.loads(file.with_suffix(".json").read_text())


@pytest.mark.parametrize(
    ("step", "moved"),
    [
        ("added", {"3": 0.75}),
        ("changed", {"3": 0.9}),
        ("grown", {"3": 0.9, "0": 1.5}),
        ("opened", {"3": 0.9, "5": 1.5}),
        ("shrunk", {"5": 1.5}),
    ],
)
def test_the_mesh_follows_the_list(steps, step, moved):
    assert steps[step] == {"moved": moved, "items": len(moved), "error": ""}


def test_a_bad_field_is_refused_and_leaves_the_mesh(steps):
    assert steps["refused"]["error"].startswith("spots, number 2: vertex must be")
    assert steps["refused"]["moved"] == steps["grown"]["moved"]
