"""Dates in their usual spellings are put in order and named, and doubtful ones are refused."""

import numpy as np
import pytest

from spheres_addon import SphereError
from spheres_addon.files.tabular.class_order import in_order
from spheres_addon.files.tabular.dates import steps_of

pytestmark = pytest.mark.filterwarnings("error::spheres_addon.SphereWarning")


@pytest.mark.parametrize(
    ("texts", "first", "last"),
    [
        ("1999|2000|2010", "1999", "2010"),
        ("1999 [YR1999]|2000 [YR2000]", "1999", "2000"),
        ("2020-9|2020-10|2021-01", "September 2020", "January 2021"),
        ("202009|202010", "September 2020", "October 2020"),
        ("11.2020|12.2020|01.2021", "November 2020", "January 2021"),
        ("Dec-19|Jan-20|Feb-20", "December 2019", "February 2020"),
        ("December 2019|January 2020", "December 2019", "January 2020"),
        ("11/12/2020|12/12/2020|13/12/2020", "11 Dec 2020", "13 Dec 2020"),
        ("12/30/19|1/5/20|2/1/20", "30 Dec 2019", "1 Feb 2020"),
        ("11/1/2020|12/1/2020|1/1/2021|2/1/2021", "November 2020", "February 2021"),
        ("2.1.2020|1.2.2020|5.2.2020", "2 Jan 2020", "5 Feb 2020"),
        ("20191231|20200101", "31 Dec 2019", "1 Jan 2020"),
        ("31 Dec 2019|Jan 2, 2020|03-Jan-20", "31 Dec 2019", "3 Jan 2020"),
        ("2020-01-01 9:00 AM|2020-01-01 11:00 AM|2020-01-01 1:00 PM", "1 Jan 2020 09:00", "1 Jan 2020 13:00"),
        ("2020-01-01T23:30+02:00|2020-01-01T22:00Z", "1 Jan 2020 21:30", "1 Jan 2020 22:00"),
        ("2019-01-01T00:00+01:00|2020-01-01T00:00+01:00", "2019", "2020"),
        ("Wed Jan 01 2020 10:00:00 GMT+0100 (CET)|2020-01-01 10:00Z", "1 Jan 2020 09:00", "1 Jan 2020 10:00"),
        ("12/31/65|12/30/85|1/5/20", "31 Dec 1965", "5 Jan 2020"),
        ("1577836800000|1577923200000", "1 Jan 2020", "2 Jan 2020"),
        ("43904|43905", "14 Mar 2020", "15 Mar 2020"),
        ("2019-Q4|2020-Q1", "2019-Q4", "2020-Q1"),
        ("2011/12|2012/13", "2011/12", "2012/13"),
        ("Jan|February|Dec", "Jan", "Dec"),
        ("day 2|day 10", "day 2", "day 10"),
        ("9|10|11.5", "9", "11.5"),
    ],
)
def test_times_are_put_in_order_and_named(texts, first, last):
    backwards = texts.split("|")[::-1]
    steps, times = steps_of("a", backwards, "", "AUTO")
    assert (steps.tolist()[::-1], times.labels[0], times.labels[-1]) == ([*range(len(steps))], first, last)


def test_dates_that_read_two_ways_are_refused_until_a_setting_settles_it():
    texts = ["1/2/2020", "2/1/2020"]
    with pytest.raises(SphereError, match="may be 1 Feb 2020 or 2 Jan 2020: set date_order"):
        steps_of("a", texts, "", "AUTO")
    assert [steps_of("a", texts, each, "AUTO")[0].tolist() for each in ("DAY_FIRST", "MONTH_FIRST")] == [
        [1, 0],
        [0, 1],
    ]


def test_a_quarter_lasts_three_months():
    assert steps_of("a", ["2020-Q1", "2020-Q2"], "", "AUTO")[1].index_of("a", "2020-06") == 1


def test_regular_steps_are_not_gathered():
    texts = (10 * np.arange(100)).astype("datetime64[m]").astype(str).tolist()
    assert len(steps_of("a", texts, "", "AUTO")[1]) == 100


def test_events_are_gathered_into_days():
    seconds = 1_517_443_200 + np.random.default_rng(1).integers(0, 7 * 86_400, 200)
    steps, times = steps_of("a", list(map(str, seconds * 1000)), "", "AUTO")
    assert (steps.tolist(), times.labels[0]) == (((seconds - 1_517_443_200) // 86_400).tolist(), "1 Feb 2018")


@pytest.mark.parametrize(
    "classes",
    [
        "Low|Medium|High|Unknown",
        "<5|5-9|10-14|>14",
        "Low income|Lower middle income|Upper middle income|High income",
        "Zone 2|Zone 10",
        "1. High income|2. Low income",
    ],
)
def test_classes_run_from_low_to_high(classes):
    assert in_order(classes.split("|")[::-1]) == classes.split("|")
