"""A table's numbers are read whole or not at all, and its columns are never guessed."""

import json

import numpy as np
import pytest

from spheres_addon import Goldberg, SphereError, SphereWarning, tile_data
from spheres_addon.files.tabular.numbers import degrees_in, number_in
from spheres_addon.files.vector.features import read_markers

pytestmark = pytest.mark.filterwarnings("error::spheres_addon.SphereWarning")


@pytest.fixture
def values(tmp_path):
    def read(content, name="a.csv", **settings):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        found = tile_data(Goldberg(data=tmp_path / name, **settings)).values
        return sorted(found[~np.isnan(found)])

    return read


@pytest.mark.parametrize(
    "cell",
    [
        "47°22'30\"S", "47° 22′ 30″ S", "S 47°22'30''", "47º22’30”s", "-47°22'30\"", "47 22 30 S",
        "−47:22:30", "47d22m30s S", "47°22.5'S", "47°22,5' S", "S47 22.5", "47.375°S", "-47,375",
        "47.375 S", "-47.375°",
    ],
)  # fmt: skip
def test_degrees_minutes_and_seconds_are_understood(cell):
    assert degrees_in(cell, "NS") == -47.375


def test_a_minus_holds_for_the_minutes_of_zero_degrees():
    assert degrees_in("-0°30'", "EW") == degrees_in("0°30'W", "EW") == -0.5


@pytest.mark.parametrize(
    "cell", ["5°61'N", "5.5°6'N", "-5°S", "N5S", "5 6", "5'6", "5°6'7\"8", "1_0", "5 north-ish", "4'700"]
)
def test_what_is_no_whole_angle_is_none(cell):
    assert np.isnan(degrees_in(cell, "NS"))


@pytest.mark.parametrize(
    "cell", ["1 2", "5'6", "5°6", "12 34 56", "1$2", "5%5", "3-4", "1,2,3", "12kg", "1=2"]
)
def test_the_pieces_of_a_cell_are_not_run_together(cell):
    assert np.isnan(number_in(cell, "."))


@pytest.mark.parametrize(
    "cell", ["-1 234.5", "-1'234.5", "($1,234.50)", "1234.5-", '="-1234.5"', "−1\xa0234.5 €", "'-1234.5"]
)
def test_a_spreadsheet_s_marks_are_read(cell):
    assert number_in(cell, ".") == -1234.5


def test_places_in_degrees_and_minutes_land_rightly(tmp_path):
    (path := tmp_path / "a.csv").write_text(
        'lat,lon\n5°6\'N,3°4\'E\n"47°22\'37""N",8°32\'30"W\n', encoding="utf-8"
    )
    assert read_markers("markers", path).places == pytest.approx(
        np.array([[5.1, 3.0667], [47.3769, -8.5417]]), abs=1e-4
    )


YEARS = "lat,lon,pop (2010),pop (2020),Depth (m)\n10,20,10,50,7\n"


@pytest.mark.parametrize(
    ("field", "value"), [("pop (2020)", 50), ("pop(2020)", 50), ("POP [2010]", 10), ("depth", 7)]
)
def test_a_column_is_chosen_by_a_match_that_is_unique(field, value, values):
    assert values(YEARS, data_field=field) == [value]


@pytest.mark.parametrize(
    ("content", "field", "cause"),
    [
        (YEARS, "pop (2030)", r"no column 'pop \(2030\)'"),
        (YEARS, "pop", r"'pop \(2010\)' and 'pop \(2020\)'"),
        ("lat,lon,v,v\n1,2,3,4\n", "v", "rename one"),
        ("lat (rad),lon (rad),v\n1,2,3\n", "", "radians"),
        ("lat,lon,v\n8°E,47°N,1\n", "", "line 2.*swapped"),
        ('lat,lon,v,name\n1,2,3,a\n3,4,5,"b\n5,6,7,c\n', "v", "line 3: a quotation mark"),
        ('lat,lon,v,name\n1,2,3,"a\n3,4,5,"b"\n', "v", "line 2: a quotation mark"),
    ],
)
def test_a_doubtful_table_is_refused_by_cause(content, field, cause, values):
    with pytest.raises(SphereError, match=cause):
        values(content, data_field=field)


@pytest.mark.parametrize("encoding", ["cp1252", "utf_16"])
def test_excel_s_encodings_are_read_and_named(encoding, values):
    with pytest.warns(SphereWarning, match=f"read as {encoding}"):
        assert values("name,lat,lon,Höhe\nZürich,47.4°,8°,400\n".encode(encoding), data_field="Höhe") == [400]
    assert values("lat,lon,Šíře\n1,2,3\n".encode("cp1250"), data_field="Šíře", encoding="cp1250") == [3]


def test_a_header_may_have_a_line_break(values):
    assert values('lat,lon,"pop\n2020"\n47.4,8.5,3\n1,2,4\n', data_field="pop 2020") == [3, 4]


def test_a_column_may_start_blank(values):
    with pytest.warns(SphereWarning, match="250 of 251 rows"):
        assert values("lat,lon,v\n" + "10,20,\n" * 250 + "10,20,5\n") == [5]


def test_a_place_named_total_is_kept(values):
    assert values("name,lat,lon,v\nShell,52,4,1\nBP,-30,20,2\nTotal,10,100,7\n") == [1, 2, 7]


def test_the_mode_of_rows_is_the_most_common(values):
    assert values("lat,lon,v\n1,2,80\n1,2,10\n1,2,80\n-50,9,3\n-50,9,2\n", data_reduce="MODE") == [2, 80]


def test_geojson_points_are_data(values):
    def point(place, **properties):
        return {
            "type": "Feature",
            "properties": properties,
            "geometry": {"type": "Point", "coordinates": place},
        }

    points = [point([10, 20], mag=3, name="a"), point([10, 20], mag=5), point([-90, 0], mag=None)]
    text = json.dumps({"type": "FeatureCollection", "features": points})
    assert values(text, "a.geojson", data_reduce="COUNT") == [1, 2]
    with pytest.warns(SphereWarning, match="1 of 3 points have no number as 'mag'"):
        assert values(text, "a.geojson") == [4]
    with pytest.raises(SphereError, match="no number as 'name': data_field can be mag"):
        values(text, "a.geojson", data_field="name")


def test_a_capital_s_after_lettered_minutes_is_south():
    assert degrees_in("33d52m30S", "NS") == pytest.approx(-33.875)


@pytest.mark.parametrize(
    ("content", "field", "cause"),
    [
        ("lat (S),lon (W),v\n33,70,1", "", "the other way"),
        ("lat,lon,pop\n1,2,3", "pop (2030)", "pop .2030."),
        ("lat,N/S,lon,E/W,v\n33,S,70,W,1", "", "the hemisphere"),
        ("lat,lon,pop\n1,2,3", "pop %", "pop %"),
        ("shape,lat,lon,v\n" + "x" * 200_000 + ",1,2,3", "", "characters"),
    ],
    ids=["south", "year", "hemisphere", "percent", "long cell"],
)
def test_a_table_that_would_be_misread_is_refused(content, field, cause, values):
    with pytest.raises(SphereError, match=cause):
        values(content, data_field=field)


@pytest.mark.parametrize("mark", ["-9999", "-99.99", "9999.9", "1e20", "-32768"])
def test_a_usual_mark_far_from_the_values_is_no_data(mark, values):
    with pytest.warns(SphereWarning, match="is taken for no data"):
        assert values(f"lat,lon,v\n1,2,12\n1,2,{mark}") == [12]
    assert values(f"lat,lon,v\n1,2,12\n1,2,{mark}", no_data="none") == pytest.approx([6 + float(mark) / 2])
    assert values("lat,lon,v\n1,2,8001\n1,2,9999") == [9000]
    assert values("lat,lon,v\n1,2,12\n1,2,0", no_data=[0]) == [12]


@pytest.mark.parametrize("cell", ["7.3 p", "<7.3", "7.3 [6.1-8.0]", "7.3*"])
def test_a_statistician_s_note_leaves_the_number(cell, values):
    with pytest.warns(SphereWarning, match="without their notes"):
        assert values(f"lat,lon,v\n1,2,{cell}\n1,2,7.3") == [7.3]


def test_decimal_settles_a_doubtful_number(values):
    table = 'lat,lon,v\n1,2,"1,234"\n'
    assert [values(table, decimal=each) for each in ("point", "comma")] == [[1234], [1.234]]


@pytest.mark.parametrize(("last", "expected"), [("0,5", [0.5, 1234]), ("0.5", [0.5, 1.234]), ("5", None)])
def test_data_and_markers_read_a_doubtful_number_alike(last, expected, values, tmp_path):
    content = f"lat;lon;a;b\n10;10;1.234;1\n20;50;{last};1\n"
    (tmp_path / "b.csv").write_text(content)

    def of_markers():
        return sorted(read_markers("markers", tmp_path / "b.csv").properties.numbers("size_field", "a"))

    for read in lambda: values(content, data_field="a"), of_markers:
        if expected:
            assert read() == expected
        else:
            with pytest.raises(SphereError, match="may be a decimal or thousands"):
                read()
