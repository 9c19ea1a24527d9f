import polars as pl
import pyarrow.parquet
import pytest

from plans.engines.local import LocalEngine
from plans.model import Node, Plan, Wire
from plans.runner import Runner
from plans.staging import commit
from qkb.errors import OnefoldError
from tests.desk import step


def test_a_pattern_reads_all_files_by_their_headings(desk, lines):
    desk.put("in/b.csv", "V;id;more\ny;2;z\n")
    desk.put("in/a.csv", "id,v\n1,x\n")
    assert lines("", extra={"rows": step("read", path="in/*.csv")}) == ["id|v|more|file", "1|x||a.csv", "2|y|z|b.csv"]
    assert '"more"' in desk.reports["rows"].warnings[0]


@pytest.mark.parametrize(
    ("path", "cause"), [("im.csv", 'Did you mean "in.csv"'), ("*.tsv", "No file fits"), (".", "folder")]
)
def test_a_wrong_path_is_explained(desk, path, cause):
    assert cause in desk.error("a\n", extra={"rows": step("read", path=path)})


def test_rows_pasted_from_a_spreadsheet(lines):
    pasted = step("paste", text='name\tnote\r\nLi, Bo\t"two\nlines"\r\n${x}\t')
    assert lines("", extra={"rows": pasted}) == ["name|note", "Li, Bo|two\nlines", "${x}|"]


def test_a_pinned_reading_settles_what_the_file_cannot(desk, lines):
    reading = step("read", path="in.csv", readings={"DAY": {"date_order": "month_first"}})
    assert (
        lines("day\n01/02/2024\n", step("convert", columns={"day": "date"}), extra={"rows": reading})[1] == "2024-01-02"
    )
    desk.run("day\n01/02/2024\n")
    assert desk.reports["rows"].found["undecided"] == {"day": "date"}


class Counting(LocalEngine):
    """Stands for a cluster, and counts what it is asked to read for itself."""

    pieces = 0

    def read(self, pieces, source):
        self.pieces = len(pieces)
        return super().read(pieces, source)


@pytest.fixture
def copied(desk, monkeypatch):
    """The bytes written, the rejected rows and the report, which must not depend on who does the work."""
    monkeypatch.setattr("transforms.formats.csv_ranges.RANGE_BYTES", 20)
    monkeypatch.setattr("transforms.formats.parquet.CELLS_PER_PIECE", 4)
    monkeypatch.setattr("transforms.data._chunks.CELLS_PER_CHUNK", 8)

    def copy(engine, source, target, **settings):
        nodes = {
            "r": Node("read", (), {"path": source, **settings}),
            "w": Node("write", (Wire("r"),), {"path": target}),
        }
        outcomes = dict(
            Runner(Plan(nodes), desk.folder, "run", desk.folder / "scratch", engine=engine).outcomes(["r", "w"])
        )
        commit(outcomes["w"].effects)
        read = outcomes["r"]
        return [table.collect().rows() for table in read.tables.values()], read.report.notes, read.report.warnings

    def both(source, target, **settings):
        cluster = Counting(distributed=True)
        assert copy(cluster, source, target, **settings) == copy(LocalEngine(), source, f"local-{target}", **settings)
        return cluster.pieces

    return both


STRETCH = '{0};"é{0}\r\n;""x"";\n{1}"\n{0};3" pipe\n\n{0};a;b\n{0}\n'
MESSY = "Title\n\nid;note\n" + "".join(STRETCH.format(n, "long\n" * n) for n in range(12)) + '99;"open\n100;last'


@pytest.mark.parametrize(("encoding", "is_cut"), [("utf-8-sig", True), ("cp1252", True), ("utf-16", False)])
def test_executors_read_and_write_csv_as_one_process_does(desk, copied, encoding, is_cut):
    desk.put("in.csv", MESSY.encode(encoding))
    assert (copied("in.csv", "out.csv", bad_rows="reject") > 10) == is_cut
    assert (desk.folder / "out.csv").read_bytes() == (desk.folder / "local-out.csv").read_bytes()
    with pytest.raises(OnefoldError, match="line 9: it has 3 cells"):
        copied("in.csv", "out.csv")


def test_executors_read_a_pattern(desk, copied):
    desk.put("in/a.csv", "id,v\n1,x\n")
    desk.put("in/b.csv", "V,more\n")
    desk.put("in/c.csv", "V,id\ny,2\n")
    assert copied("in/*.csv", "out.jsonl") == 3


def test_executors_read_and_write_parquet(desk, copied):
    frame = pl.DataFrame({"n": range(100), "a.b": [None, "x"] * 50})
    frame.write_parquet(desk.folder / "in.parquet")
    assert copied("in.parquet", "out.parquet") > 10
    assert pl.read_parquet(desk.folder / "out.parquet").equals(frame)
    assert pl.DataFrame(pyarrow.parquet.read_table(desk.folder / "out.parquet")).equals(frame)


@pytest.mark.parametrize("kind", ["read", "write"])
def test_a_workbook_cannot_be_distributed(tmp_path, kind):
    nodes = {path: Node(kind, (), {"path": path}) for path in ("a.xlsx", "a.csv")}
    assert [Runner(Plan(nodes), tmp_path, "check", tmp_path).step(name).reach for name in nodes] == ["whole", "rows"]
