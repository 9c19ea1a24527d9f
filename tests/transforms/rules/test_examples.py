from collections import Counter

from plans.examples import example
from tests.desk import column


def test_the_home_nations_become_the_united_kingdom(desk):
    desk.replay(example("countries").copy_to(desk.folder))
    countries = Counter(column(desk.rows("clean_accounts.csv"), "Country"))
    assert [countries[name] for name in ("United Kingdom", "United States", "Australia", "Austria")] == [11, 22, 2, 1]
    assert sorted(column(desk.rows("errors.csv"), "Country")) == ["", "Atlantis"]


def test_the_vendor_load_is_split_by_status(desk):
    desk.replay(example("vendors").copy_to(desk.folder))
    assert len(desk.rows("load.csv")) == 8
    assert column(desk.rows("to_review.csv"), "Invoice") == ["7004", "7006", "7010", "7013"]
    assert column(desk.rows("rejected.csv"), "Vendor") == ["TBD", ""]
