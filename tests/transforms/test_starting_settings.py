import polars as pl
import pytest

from qkb.base import KnowledgeBase
from transforms.catalog import step_class

SALES = pl.DataFrame(
    {
        "customer": ["007", "008", "007", "009", "008", "007"],
        "name": ["Li, Bo", "Ek, Ann", "Li, Bo", "Oz, Cy", "Ek, Ann", None],
        "region": ["N", "S", "N", "S", "S", "N"],
        "day": ["2024-01-31"] * 6,
        "amount": ["1.5", "2", "3", "4", "5", "6"],
    }
)
CUSTOMERS = pl.DataFrame({"id": ["007", "008", "009"], "town": ["a", "b", "c"]})
EXPECTED = {
    "convert": {"columns": {"day": "date", "amount": "number"}},
    "split_column": {"column": "name", "separator": ",", "into": ["name_1", "name_2"]},
    "fill": {"columns": ["name"]},
    "summarize": {"by": ["region"]},
    "pivot": {"headings": "region", "by": ["customer"], "values": "amount", "figure": "sum"},
    "unpivot": {"keep": ["customer"]},
    "join": {"on": {"customer": "id"}},
}


@pytest.mark.parametrize("step_type", EXPECTED)
def test_a_new_everyday_step_fills_itself_in(step_type, tmp_path):
    start, knowledge = step_class(step_type).starting_settings, KnowledgeBase(tmp_path)
    assert start([SALES, CUSTOMERS], knowledge) == EXPECTED[step_type]
    assert isinstance(start([SALES.clear(), CUSTOMERS.clear()], knowledge), dict)
