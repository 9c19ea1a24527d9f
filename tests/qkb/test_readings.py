import datetime as dt

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plans.engines.local import LocalEngine
from qkb.errors import OnefoldError
from qkb.readings import Reading, settle
from transforms.table import ORIGIN, ROW


def one_column(*cells, **pinned):
    rows = range(len(cells))
    frame = pl.DataFrame({"v": pl.Series(cells, dtype=pl.String), ROW: rows, ORIGIN: rows})
    return LocalEngine().table([frame]).with_readings({"v": Reading(**pinned)})


def read(*cells, **pinned):
    table = one_column(*cells, **pinned)
    return table.select(table.values("v")).collect().to_series().to_list()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["9", "10", " ", "n/a", None], [9, 10, None, None, None]),
        (["9.50", "1,200.00", "-3"], [9.5, 1200, -3]),
        (["9,50", "1.200,00", "1.234"], [9.5, 1200, 1234]),
        (["(20.50)", "$(1,200.00)", "7.25-", "3"], [-20.5, -1200, -7.25, 3]),
        (["1.200,50-", "9,00"], [-1200.5, 9]),
        (["$1,200.50", "1'000"], [1200.5, 1000]),
        (["9100000000000000011", "2"], [9100000000000000011, 2]),
        (
            ["04/07/2021", "23/07/2021", "5 March 2020"],
            [dt.date(2021, 7, 4), dt.date(2021, 7, 23), dt.date(2020, 3, 5)],
        ),
        (["04/07/2021", "7/23/21", "Mar 5th, 2020"], [dt.date(2021, 4, 7), dt.date(2021, 7, 23), dt.date(2020, 3, 5)]),
        (
            ["2021-04-07T10:00+02:00", "2021-04-07 1:30 pm"],
            [dt.datetime(2021, 4, 7, 8), dt.datetime(2021, 4, 7, 13, 30)],
        ),
        (["02134", "60601", "M1 4BT"], ["02134", "60601", "M1 4BT"]),
        (["NA", "Null", " "], ["NA", "Null", None]),
        ([], []),
    ],
)
def test_a_column_is_read_one_way(cells, expected):
    assert read(*cells) == expected


@pytest.mark.parametrize(("cells", "cause"), [(["04/07/2021", "05/08/2021"], "day first"), (["1.234"], "thousands")])
def test_what_could_be_read_two_ways_is_asked_about(cells, cause):
    with pytest.raises(OnefoldError, match=cause):
        read(*cells)


def test_a_pinned_reading_settles_the_doubt():
    assert read("04/07/2021", date_order="month_first") == [dt.date(2021, 4, 7)]
    assert read("1.234", decimal=",") == [1234]


def test_an_unreadable_value_is_reported_with_its_row():
    with pytest.raises(OnefoldError, match='row 3 has "12B"'):
        read("1", "2", "12B")


@pytest.mark.parametrize(
    ("cells", "dtype"),
    [
        (["1", "", "20"], pl.Int64),
        (["9.50", "1200"], pl.Float64),
        (["2024-03-05"], pl.Date),
        (["007", "8"], pl.String),
        (["9100000000000000011"], pl.String),
        (["+442079460958"], pl.String),
        (["1", "n/a"], pl.String),
        (["3/4/21"], pl.String),
    ],
)
def test_only_what_converts_without_loss_gets_a_type(cells, dtype):
    table = one_column(*cells)
    assert table.select(table.typed("v")).schema["v"] == dtype


@settings(max_examples=200)
@given(
    st.lists(
        st.sampled_from(["", None, "0", "-12", "1.5", "1.234", "007", "2020-02-29", "2021-02-29"])
        | st.sampled_from([" ", "-", "n.a.", "NaN", "0000-00-00", "0.12345678901234", "0.123456789012345", "9" * 16]),
        min_size=1,
        max_size=4,
    ),
    st.sampled_from([Reading(), Reading(decimal=","), Reading(decimal="."), Reading(date_order="day_first")]),
)
def test_a_plain_column_is_read_as_the_long_way_would(cells, pinned):
    frame = pl.DataFrame({"v": cells}, schema={"v": pl.String})

    def totals(tests):
        return frame.select(test.sum().alias(name) for name, test in tests.items()).row(0, named=True)

    sample = frame["v"].drop_nulls()
    quick, long = (settle("v", pinned, seen, totals) for seen in (sample, sample + " "))
    assert quick.model_copy(update={"plain": False}) == long
    assert long.ambiguous or frame.select(quick.value("v")).equals(frame.select(long.value("v")))
