import pytest

from plans import paths
from plans.model import Node, Plan


@pytest.mark.parametrize(
    ("settings", "params", "moved_settings", "moved_params"),
    [
        ({"path": "in.csv"}, {}, {"path": "../in.csv"}, {}),
        ({"path": "~/in.csv"}, {}, {"path": "~/in.csv"}, {}),
        ({"path": "${data}/in.csv"}, {"data": "raw"}, {"path": "${data}/in.csv"}, {"data": "../raw"}),
        ({"url": "sqlite:///crm.db", "table": "t"}, {}, {"url": "sqlite:///../crm.db", "table": "t"}, {}),
        ({"url": "postgresql://db/crm", "table": "t"}, {}, {"url": "postgresql://db/crm", "table": "t"}, {}),
    ],
)
def test_a_moved_plan_means_the_same_files(tmp_path, settings, params, moved_settings, moved_params):
    moved = paths.moved(Plan({"rows": Node("read", (), settings)}, params), tmp_path, tmp_path / "sub")
    assert (moved.nodes["rows"].settings, moved.params) == (moved_settings, moved_params)
