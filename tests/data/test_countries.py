"""A table of countries finds its regions by any usual code or name."""

import json

import numpy as np
import pytest

from spheres_addon import Icosphere, SphereError, SphereWarning, layers
from spheres_addon.building.inputs import Inputs
from spheres_addon.data.countries import COUNTRIES
from spheres_addon.data.joining import names_of
from spheres_addon.layers.site import Files

pytestmark = pytest.mark.filterwarnings("ignore::spheres_addon.SphereWarning")
NAMES = "Namibia", "South Korea", "DR Congo", "Andorra", "South Sudan"


@pytest.fixture
def joined(tmp_path):
    def join(table, **settings):
        (tmp_path / "t.csv").write_text(table, encoding="utf-8")
        (site,) = Inputs(
            Icosphere(layers=[layers.Regions(table=tmp_path / "t.csv", **settings)]), Files()
        ).sites
        file, values, _ = site.source(site.layer)
        named = zip(names_of(file), values.series.T.tolist(), strict=True)
        return {name: each for name, each in named if not np.isnan(each).all()}, values

    return join


@pytest.mark.parametrize(
    "keys",
    [
        "NA|KR|CD|AD|SS",
        "nam|kor|ZAR|AND|SDS",
        "516|410|180|020|728",
        'Namibia|"Korea, Rep."|"Congo, Dem. Rep."|Andorra|South Sudan',
        "NAMIBIA|Republic of Korea|Democratic Republic of the Congo|Andorra (2019)|S. Sudan",
    ],
)
def test_the_column_of_countries_is_found(keys, joined):
    rows = "".join(f"{index}.5,{key}\n" for index, key in enumerate([*keys.split("|"), "World"]))
    found, values = joined("A title,\nrate,where\n" + rows)
    assert found == {name: [index + 0.5] for index, name in enumerate(NAMES)}
    assert values.unmatched["rows"] == ["World"]
    assert "France" in values.unmatched["regions"]


WIDE = """"Data Source","Statistics",

"Country Name","Country Code","Indicator Name","2001","2002","2003",
"Somalia","SOM","Births","1","2","",
"Kosovo","XKX","Births","3","4","5",
"""


def test_a_column_for_each_year_gives_the_last_full_one_or_any_or_all(joined):
    with pytest.warns(SphereWarning, match="shown for 2002"):
        found, values = joined(WIDE)
    assert (found, values.scale.title) == ({"Somalia": [2], "Somaliland": [2], "Kosovo": [4]}, "Births")
    assert joined(WIDE, time=2001)[0]["Kosovo"] == joined(WIDE, field="2001")[0]["Kosovo"] == [3]
    assert joined(WIDE, frames=True)[0]["Kosovo"] == [3, 4, 5]


@pytest.mark.parametrize("key", ["", "ISO_A3=code", "ADM0_A3=code", "NAME=code"])
def test_a_user_s_own_countries_are_joined_whatever_their_key_lacks(key, joined, tmp_path):
    rows = [
        ("France", "-99", "FRA"),
        ("S. Sudan", "SSD", "SDS"),
        ("Palestine", "PSE", "PSX"),
        ("Chad", "TCD", "TCD"),
    ]
    shape = {"type": "Polygon", "coordinates": [[[0, 0], [9, 0], [9, 9]]]}
    features = [
        {
            "type": "Feature",
            "geometry": shape,
            "properties": dict(zip(("NAME", "ISO_A3", "ADM0_A3"), each, strict=True)),
        }
        for each in rows
    ]
    (path := tmp_path / "r.json").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    found, _ = joined("code,v\nFRA,1\nSSD,2\nPSE,3\n-99,4\n", file=path, key=key)
    assert found == {"France": [1], "S. Sudan": [2], "Palestine": [3]}


def test_a_province_does_not_take_its_country_s_row(joined, tmp_path):
    shape = {"type": "Polygon", "coordinates": [[[0, 0], [9, 0], [9, 9]]]}
    features = [
        {"type": "Feature", "geometry": shape, "properties": {"name": each, "admin": "USA"}}
        for each in ("Texas", "Utah")
    ]
    (path := tmp_path / "r.json").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    assert joined("state,v\nUnited States,331\nTexas,29\n", file=path, key="name=state")[0] == {"Texas": [29]}


def test_a_note_in_brackets_picks_no_wrong_country(joined):
    table = "country,v\nCongo (DRC),1\nKorea (Pyongyang),2\nDenmark (Greenland),3\nChad,4\nMali,5\n"
    assert joined(table)[0] == {"DR Congo": [1], "Chad": [4], "Mali": [5]}


def test_eurostat_s_bulk_table_is_read(joined):
    table = "freq,unit,geo\\TIME_PERIOD\t2019 \t2020 \nA,NR,EL\t1 \t2 p\nA,NR,UK\t3 \t4 \nA,NR,DE\t: \t5 \n"
    assert joined(table)[0] == {"Greece": [2], "United Kingdom": [4], "Germany": [5]}


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("from,to,v\nFRA,DEU,1\nITA,ESP,2\n", "has countries as 'from' and 'to'"),
        ("country,2019,2020\n", "no header with rows"),
        ("town,v\nParis,1.5\nRome,2.5\n", "no column of countries"),
        ("country,v\nFrance,52,746\nItaly,7\n", "line 2: it has more cells"),
        ("country,year,v\nFrance,2000,1\nFrance,2001,2\n", "several rows for 'France'.*give a time"),
    ],
)
def test_a_doubtful_table_is_refused_by_its_cause(table, cause, joined):
    with pytest.raises(SphereError, match=cause):
        joined(table)


def test_the_countries_are_small_and_credited():
    assert COUNTRIES.stat().st_size < 500_000
    assert "Natural Earth" in json.loads(COUNTRIES.read_bytes())["credit"]
