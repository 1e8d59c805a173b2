import re
import runpy
from pathlib import Path

import pytest

import spheres_addon

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_settings_reference_is_current():
    script = runpy.run_path(str(ROOT / "scripts" / "write_settings_reference.py"))
    is_current = script["PAGE"].read_text(encoding="utf-8") == script["page"]()
    assert is_current, "run scripts/write_settings_reference.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)[^)]*\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_python_page_names_all_that_is_public_and_its_examples_run(scene):
    text = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    assert [name for name in spheres_addon.__all__ if f"`{name}" not in text] == []
    names = {}
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example, names)
    assert len(names["ball"].data.polygons) == 20 * 16**2
