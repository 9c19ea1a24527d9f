import datetime as dt
import io
import zipfile

import openpyxl
import pytest
import xlwt

from tests.desk import step, table, values


def xlsx(formats=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for cell, number_format in formats:
        sheet[cell].number_format = number_format
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_cells_read_as_they_look(read):
    rows = [[], [None, "Customers"], [], [None, "zip", "n", "day", "flag"]]
    rows += [
        [None, 2134, 0.1 + 0.2, dt.date(2024, 3, 5), True],
        [None, "M1 4BT", 12345678901234, dt.datetime(2024, 3, 5, 10, 30), "#N/A"],
    ]
    assert read(xlsx([("B5", "00000")], a=rows), "in.xlsx") == [
        ["zip", "n", "day", "flag"],
        ["02134", "0.3", "2024-03-05", "true"],
        ["M1 4BT", "12345678901234", "2024-03-05 10:30:00", "#N/A"],
    ]


def test_the_first_table_is_read_unless_a_sheet_is_chosen(read, refusal):
    book = xlsx(Notes=[["Read me"]], Data=[["a", "b"], ["x", "y"]], More=[["c", "d"], ["v", "w"]])
    assert read(book, "in.xlsx")[0] == ["a", "b"]
    assert read(book, "in.xlsx", sheet="more")[0] == ["c", "d"]
    assert 'Did you mean "Data"' in refusal(book, "in.xlsx", sheet="Date")


def test_xls(read):
    book = xlwt.Workbook()
    sheet = book.add_sheet("a")
    for place, (heading, cell, layout) in enumerate([("zip", 2134, "00000"), ("day", dt.date(2024, 3, 5), "DD/MM/YY")]):
        sheet.write(0, place, heading)
        sheet.write(1, place, cell, xlwt.easyxf(num_format_str=layout))
    book.save(saved := io.BytesIO())
    assert read(saved.getvalue(), "in.xls") == [["zip", "day"], ["02134", "2024-03-05"]]


def test_ods(read):
    def cell(text, value='office:value-type="string"'):
        return f"<table:table-cell {value}><text:p>{text}</text:p></table:table-cell>"

    rows = [
        cell("zip") + cell("day"),
        cell("02134", 'office:value-type="float" office:value="2134"')
        + cell("5.3.24", 'office:value-type="date" office:date-value="2024-03-05"'),
    ]
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="a">{body}'
            "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    assert read(saved.getvalue(), "in.ods") == [["zip", "day"], ["02134", "2024-03-05"]]


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "empty"), (b"a,b\n1,2\n", "as a workbook"), (xlsx(a=[]), "empty")]
)
def test_what_is_no_workbook_is_refused(refusal, content, cause):
    assert cause in refusal(content, "in.xlsx")


def test_a_stray_cell_far_away_costs_no_memory(refusal):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "a", "stray"
    book.save(saved := io.BytesIO())
    assert "stray cell" in refusal(saved.getvalue(), "in.xlsx")


def test_several_sheets_with_bold_frozen_headers_and_true_types(desk):
    rows = table("text|zip|n|day|id|old", "=1+1|02134|9,50|31/01/2024|9100000000000000011|1850-01-01")
    desk.run(rows, step("trim"), extra={"save": step("write", input=["rows", "s1"], path="x.xlsx", sheets=["All"])})
    book = openpyxl.load_workbook(desk.folder / "x.xlsx")
    assert book.sheetnames == ["All", "s1"]
    assert (book["s1"].freeze_panes, book["s1"]["A1"].font.bold, book["All"]["A2"].data_type) == ("A2", True, "s")
    cells = "=1+1", "02134", 9.5, dt.datetime(2024, 1, 31), "9100000000000000011", "1850-01-01"
    assert list(book["All"].values)[1] == cells


def test_what_excel_cannot_hold_is_refused(desk, monkeypatch):
    assert '"v" in row 2 is longer' in desk.error(values("a", "😀" * 20_000), target="out.xlsx")
    monkeypatch.setattr("transforms.formats.xlsx.MOST_ROWS", 3)
    assert "holds 2 rows" in desk.error(values(*"abc"), target="out.xlsx")
    assert not (desk.folder / "out.xlsx").exists()
