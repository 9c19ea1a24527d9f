import csv

import pytest

from tests.desk import column, replayed_example


@pytest.mark.parametrize(
    ("example", "output", "name", "expected"),
    [
        (
            "erp-crm-people", "people.csv", "ID",
            "10041; C-201|10042; C-202|10043|10044|10045; C-204|"
            "10046; C-205|10047; C-206|10048; 10049|C-203|C-207|C-208",
        ),
        (
            "erp-crm-companies", "companies.csv", "ID",
            "V100; A-1|V101; A-2|V102|V103; A-3|V104; A-4|V105|V106; A-6|A-5|A-7",
        ),
        (
            "three-sources", "customers.csv", "Source",
            "shop; fair; web|shop; web|shop; web; fair|shop|shop|web; fair|web|fair",
        ),
    ],
)  # fmt: skip
def test_who_is_merged(tmp_path, example, output, name, expected):
    written = replayed_example(example, tmp_path / "copy")[output].lstrip("\ufeff")
    assert column(csv.DictReader(written.splitlines()), name) == expected.split("|")
