"""These need no Blender, and also run on Windows."""

import itertools
import os
import tempfile
from pathlib import Path

import pytest

from spheres_addon import SphereError
from spheres_addon.cli.job_file import read_jobs
from spheres_addon.errors import WriteError
from spheres_addon.files.paths import resolve_path
from spheres_addon.files.writing import all_together, check_writable, protecting, replacing, write_text

posix_only = pytest.mark.skipif(os.name == "nt", reason="modes and links")


def names_in(folder):
    return sorted(each.name for each in folder.iterdir())


def write(path, text="new", side=None):
    with replacing(path) as draft:
        draft.write_text(text)
        if side:
            draft.with_name(side).write_text(text)


def test_a_file_is_replaced_with_its_side_files_and_nothing_is_left(tmp_path):
    for text in "old", "new":
        write(tmp_path / "neu ä" / "a.JSON", text, "a.txt")
    assert names_in(tmp_path / "neu ä") == ["a.JSON", "a.txt"]
    assert (tmp_path / "neu ä/a.txt").read_text() == "new"


@posix_only
def test_links_and_modes_survive(tmp_path):
    (tmp_path / "store").mkdir()
    for name in "a.json", "a.txt":
        (tmp_path / "store" / name).write_text("old")
        (tmp_path / "store" / name).chmod(0o600)
        (tmp_path / name).symlink_to(f"store/{name}")
    write(tmp_path / "a.json", side="a.txt")
    for name in "a.json", "a.txt":
        link = tmp_path / name
        assert link.is_symlink()
        assert link.read_text() == "new"
        assert link.stat().st_mode & 0o777 == 0o600
    assert names_in(tmp_path / "store") == ["a.json", "a.txt"]


@posix_only
def test_what_is_no_ordinary_file_is_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe.json")
    (tmp_path / "loop.json").symlink_to("loop.json")
    for name in "pipe.json", "loop.json":
        with pytest.raises(SphereError, match="cannot write"):
            check_writable(tmp_path / name)


def test_when_one_side_file_cannot_be_replaced_none_is(tmp_path):
    (tmp_path / "a.json").write_text("old")
    (tmp_path / "a.txt").mkdir()
    with pytest.raises(WriteError, match="it is a folder"):
        write(tmp_path / "a.json", side="a.txt")
    assert (tmp_path / "a.json").read_text() == "old"
    assert names_in(tmp_path) == ["a.json", "a.txt"]


def test_a_side_file_never_replaces_an_input(tmp_path):
    (tmp_path / "a.txt").write_text("old")
    with (
        protecting({tmp_path / "a.txt": "the texture"}),
        pytest.raises(SphereError, match="both the texture"),
    ):
        write(tmp_path / "a.json", side="a.txt")
    assert names_in(tmp_path) == ["a.txt"]
    assert (tmp_path / "a.txt").read_text() == "old"


@pytest.mark.parametrize("name", ["../../up", "..", "/etc/x", "a\\b", "~", "~root", "C:\\x", "{lod}"])
@pytest.mark.parametrize("pattern", ["{name}.glb", "{name}/a.glb"])
def test_a_name_is_never_a_path(pattern, name, tmp_path):
    path = resolve_path(pattern, tmp_path, {"name": name, "lod": "0"})
    assert Path(os.path.normpath(path)).parents[pattern.count("/")] == tmp_path


def test_a_network_path_in_a_job_file_keeps_its_start(tmp_path):
    (tmp_path / "j.toml").write_text("[[sphere]]\ntype = 'icosphere'\noutput = '\\\\host\\share\\a.glb'")
    if os.name == "nt":
        assert read_jobs(tmp_path / "j.toml", {})[0].path("output").drive == "\\\\host\\share"
    else:
        with pytest.raises(SphereError, match="Windows network path"):
            read_jobs(tmp_path / "j.toml", {})


def test_the_draft_folder_is_not_mkdtemp_s(tmp_path, monkeypatch):
    """On Windows that hangs in a folder that cannot be written."""
    monkeypatch.delattr(tempfile, "mkdtemp")
    check_writable(tmp_path / "a.json")
    write(tmp_path / "a.json")
    assert names_in(tmp_path) == ["a.json"]


@pytest.mark.parametrize("stop", [KeyboardInterrupt, SystemExit, PermissionError])
@pytest.mark.parametrize("step", range(5))
def test_a_set_of_files_is_replaced_whole_or_not_at_all(stop, step, tmp_path, monkeypatch):
    for name in "ac":
        (tmp_path / name).write_text("old")
    replace, steps = Path.replace, itertools.count()

    def stopping(source, target):
        if next(steps) == step:
            raise stop
        return replace(source, target)

    def write_all():
        with all_together():
            for name in "abcd":
                write_text(tmp_path / name, "new")

    monkeypatch.setattr(Path, "replace", stopping)
    with pytest.raises((stop, WriteError)):
        write_all()
    assert {each.name: each.read_text() for each in tmp_path.iterdir()} == {"a": "old", "c": "old"}
