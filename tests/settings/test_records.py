"""A setting can be a list of records: in Python, as a repeated flag, and in a job file."""

import pytest
from spotted_sphere import Spot, Spotted

from spheres_addon import SphereError
from spheres_addon.cli.arguments import parse
from spheres_addon.settings.types.catalogue import SPHERE_TYPES

WANTED = Spot("DENT", 3, 0.25), Spot("BUMP", 7)


@pytest.fixture(autouse=True)
def listed_type(monkeypatch, tmp_path):
    monkeypatch.setitem(SPHERE_TYPES, "spotted", Spotted)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "spots",
    [
        list(WANTED),
        [("dent", 3, 0.25), ["Bump", 7.0]],
        [{"Kind": "dent", "height": 0.25, "vertex": 3}, {"kind": "BUMP", "vertex": 7}],
    ],
)
def test_records_tuples_and_tables_give_the_same_sphere(spots):
    assert {Spotted(spots=spots)} == {Spotted(spots=WANTED)}


@pytest.mark.parametrize(
    ("spots", "message"),
    [
        ("dent", "spots must be a list of records, each with kind, vertex, height"),
        ({"kind": "dent"}, "spots must be a list of records"),
        (Spot("BUMP", 1), "spots must be a list of records"),
        ([("dent", 1), ("dent", 12)], "spots, number 2: vertex must be a whole number from 0 to 11"),
        ([("dent",)], "spots, number 1: vertex is missing"),
        ([("dent", 1, 0.5, 9)], "number 1: give kind, vertex, height"),
        ([{"kind": "dent", "vertx": 1}], "did you mean vertex"),
        (["dent", 1], "number 1: give kind, vertex, height"),
    ],
)
def test_a_bad_record_is_refused_by_its_number_and_field(spots, message):
    with pytest.raises(SphereError, match=message):
        Spotted(spots=spots)


def test_a_repeated_flag_gives_the_records_in_order():
    (job,) = parse(["spotted", "--spot", "dent", "3", ".25", "-o", "a.stl", "--spot", "bump", "7"]).jobs
    assert job.sphere.spots == WANTED


def test_a_word_in_place_of_a_number_is_refused_by_its_field():
    with pytest.raises(SphereError, match=r"number 1: height must be .* not 'high'"):
        parse(["spotted", "--spot", "dent", "3", "high", "-o", "a.stl"])


def test_help_names_the_fields_of_a_record(capsys):
    with pytest.raises(SystemExit):
        parse(["spotted", "--help"])
    assert "--spot KIND VERTEX [HEIGHT]" in capsys.readouterr().out


def test_a_job_file_gives_records_as_an_array_of_tables(tmp_path):
    (tmp_path / "a.toml").write_text(
        '[[sphere]]\ntype = "spotted"\noutput = "a.stl"\n'
        '[[sphere.spots]]\nkind = "dent"\nvertex = 3\nheight = 0.25\n'
        '[[sphere.spots]]\nkind = "bump"\nvertex = 7\n'
    )
    (job,) = parse(["--jobs", "a.toml"]).jobs
    assert job.sphere.spots == WANTED
