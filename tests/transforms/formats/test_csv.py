import csv
import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.desk import column, step, values
from transforms.formats import limits
from transforms.formats.csv_rows import Dialect

CLEAN = [["id", "v"], ["1", "a"], ["2", "b"]]


@pytest.mark.parametrize(
    "text",
    [
        "id,v\n1,a\n2,b",
        "id,v\r1,a\r2,b\r",
        "id,v\r\n1,a\n2,b\r\n",
        "id,v\r\r\n1,a\r\r\n2,b\r\r\n",
        "id|v\n1|a\n2|b\n",
        '"id";"v"\n"1";"a"\n"2";"b"\n',
        "id, v\n1, a\n2, b\n",
        " id ,v \n1,a\n2,b\n",
        "id,v,\n1,a,\n2,b,\n",
        "id,v\n1,a,\n2,b,\n",
        ",id,v\n,1,a\n,2,b\n",
        "\n\nid,v\n\n1,a\n , \n2,b\n\n",
        "# exported, with remarks, by hand\nid,v\n1,a\n2,b\n",
        "# a remark, and another\n" * 50 + "id\tv\n1\ta\n2\tb\n",
        '"Account:";"1234 / Main";\n\n"From:";"27.12.2012";\n"To:";"4.1.2013";\n\n"id";"v";\n"1";"a";\n"2";"b";\n',
        "Report\nCreated:,today\n\nid,v\n1,a\n2,b\n",
        "\ufeffsep=;\r\nid;v\r\n1;a\r\n2;b\r\n",
        "id,v\n1,a\n2,b\n\x1a",
    ],
    ids=lambda text: repr(text[:40]),
)
def test_ways_to_save_one_table(read, text):
    assert read(text) == CLEAN


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", "Núñez"),
        ("cp1252", "Müller Françoise Søren O’Brill"),
        ("utf-8", "Núñez"),
        ("utf-16", "Núñez"),
        ("utf-16-le", "Núñez"),
        ("utf-16-be", "Núñez"),
        ("utf-32", "Núñez"),
        ("cp1251", "Иванова Смирнов Кузнецова"),
        ("cp1253", "Παπαδόπουλος Γεωργίου Νικολάου"),
        ("cp932", "さくら 田中太郎 スズキ"),
        ("gb18030", "北京市 上海市 中华人民共和国"),
        ("cp949", "김민준 서울특별시 이서연"),
    ],
)
def test_encodings_even_where_they_show_late(read, encoding, names):
    text = "id,name\n" + "1,Smith\n" * 40_000 + "".join(f"2,{name}\n" for name in names.split())
    assert [name for _, name in read(text.encode(encoding))[40_001:]] == names.split()


def test_what_is_pinned_is_not_detected(read):
    text = "a;b,c\nŁ;1,2\n".encode("cp1250")
    assert read(text, encoding="cp1250", separator=";", header_row=0)[1:] == [["a", "b,c"], ["Ł", "1,2"]]
    assert read("Title\nid;v\n1;a\n") == CLEAN[:2]
    assert read.report.found["settings"] == {"encoding": "utf-8", "separator": ";", "header_row": 2}


def test_a_list_of_values_may_hold_commas(read):
    assert read("name\nLi, Bo\nEk, Ann\n") == [["name"], ["Li, Bo"], ["Ek, Ann"]]
    assert read("mail\na@x\nb@x;c@x\n") == [["mail"], ["a@x"], ["b@x;c@x"]]


def test_an_export_in_which_quotes_are_text(read, refusal):
    text = 'id\tv\n1\t"Big" Bo\n2\t"a\n'
    assert "Quotes enclose cells" in refusal(text)
    assert read(text, quotes=False)[1:] == [["1", '"Big" Bo'], ["2", '"a']]


def test_details_above_a_table_whose_headings_are_years(read):
    text = '"Source","Bank",\n\n"Updated","2024-01-01",\n\n"Country","Code","2022","2023",\n"Togo","TGO","","1.5",\n'
    assert read(text) == [["Country", "Code", "2022", "2023"], ["Togo", "TGO", None, "1.5"]]


def test_repeated_and_blank_headings_get_names(read):
    assert read("a,,a,a_2\nw,x,y,z\n")[0] == ["a", "column_2", "a_3", "a_2"]
    assert read("Name:\nAnn\n")[0] == ["Name:"]


def test_a_row_of_totals_is_left_out_but_a_company_called_total_is_not(read):
    assert len(read("who,n\nAnn,1.5\nBo,2\nTotal,3.5\n")) == 3
    assert len(read("who,n\nAnn,1.5\nBo,2\nTotal,7\n")) == 4


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ('id,v\n1,"a\nb"\n2,"open\n3,c\n', "line 4: a quote opens and never closes"),
        ('id,v\n1,"a"b\n', "line 2"),
        ("id,v\n" + "1,a\n" * 100_000 + "1,a,b\n", "line 100002: it has 3 cells"),
        (bytes(range(256)) * 9, "not text"),
        (",".join(["a"] * 20_000) + "\n", "limit is 16,384"),
        ("id,v\n1," + "x" * (limits.LONGEST_CELL + 1) + "\n", "limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_are_refused_with_the_cause(refusal, content, message):
    assert message in refusal(content)


def test_a_wrong_encoding_is_named_with_its_line(refusal):
    assert "not utf-8 text at line 3" in refusal("id,v\n1,a\n2,é\n".encode("cp1252"), encoding="utf-8")


def test_gzip_that_is_cut_or_unpacks_too_far(refusal, monkeypatch):
    packed = gzip.compress(b"id,v\n" + b"1,a\n" * 500_000)
    assert "not a whole gzip" in refusal(packed[:-20], "in.csv.gz")
    monkeypatch.setattr(limits, "PACKING_MATTERS_FROM", 1000)
    monkeypatch.setattr(limits, "HIGHEST_PACKING", 50)
    assert "unpacks to over 50 times" in refusal(packed, "in.csv.gz")


def test_bad_rows_can_be_set_aside(desk):
    extra = {
        "rows": step("read", path="in.csv", bad_rows="reject"),
        "bad": step("write", input="rows.rejected", path="bad.csv"),
    }
    assert column(desk.run('id,v\n1,a\n2,"open\n3,c,d\n4,e\n', extra=extra), "id") == ["1", "4"]
    assert [(row["line"], row["text"]) for row in desk.rows("bad.csv")] == [("3", '2,"open'), ("4", "3,c,d")]
    assert "2 rows could not be read" in desk.reports["rows"].warnings[0]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(["a", ",", '"', '""', "\n", "\r\n", "\r", " ", "é", "\ufeff", "\0"]), max_size=14))
def test_the_fast_parser_agrees_with_the_strict_one(pieces):
    text = "".join(pieces) + "\n"
    frame, tally = Dialect(",").parse(text.encode(), "xyz", last=True)
    try:
        rows = [row for row in csv.reader(io.StringIO(text, newline=""), strict=True) if "".join(row).strip()]
    except csv.Error:
        rows = None
    if rows is None or any(len(row) > 3 for row in rows):
        assert tally.bad_rows
    else:
        assert frame.fill_null("").rows() == [(*row, "", "")[:3] for row in rows]


LIVE = ["=1+1", " =1", "+SUM(A1)", "-2+3+cmd|' /C calc'!A0", "@SUM(1)", "\t=1"]
HARMLESS = ["+44 (0)20 7946 0958", "-5", "@tova", "a=b", "Smith(2)", "- note (late)", "+1(555)0100"]


def test_only_what_a_spreadsheet_would_execute_is_guarded(desk):
    rows = "=h\n" + "".join(f"{cell}\n" for cell in LIVE + HARMLESS)
    extra = {
        "rows": step("read", path="in.csv", separator=";"),
        "raw": step("write", input="rows", path="raw.csv", exact=True),
    }
    assert column(desk.run(rows, extra=extra), "'=h") == [*(f"'{cell}" for cell in LIVE), *HARMLESS]
    assert "7 cells" in desk.reports["out"].warnings[0]
    assert column(desk.rows("raw.csv"), "=h") == LIVE + HARMLESS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_writing_for_other_programs(desk, monkeypatch, encoding):
    monkeypatch.setattr("transforms.data._chunks.CELLS_PER_CHUNK", 1)
    save = step("write", input="rows", path="x.csv", encoding=encoding, separator=";", line_end="crlf")
    desk.run(values("é", "b;c"), extra={"save": save})
    assert (desk.folder / "x.csv").read_bytes() == 'id;v\r\n1;é\r\n2;"b;c"\r\n'.encode(encoding)


def test_a_letter_that_the_encoding_lacks_stops_the_run(desk):
    assert 'has no "Ł"' in desk.error(
        values("Ł"), extra={"x": step("write", input="rows", path="x.csv", encoding="cp1252")}
    )


def test_a_file_whose_every_line_is_faulty_is_not_called_empty(refusal):
    assert 'line 1: a quote is not closed, or text follows the closing quote. Set "Separator"' in refusal(
        '"a" "b"\n"1" "2"\n'
    )
