import polars as pl

from tests.desk import column, step, table


def plan(desk, second, name="b.csv", **settings):
    if second:
        desk.put(name, second)
    return {"extra": {"other": step("read", path=name)}}, step("append", input=["rows", "other"], **settings)


def appended(desk, first, second, **settings):
    options, append = plan(desk, second, **settings)
    return desk.run(first, append, **options)


def test_columns_go_by_name_and_by_the_mapping(desk):
    first, second = table("Name|Zip|Fax", "Ann|01|f"), table("ZIP|Contact|Mail", "02|Bo|m")
    assert appended(desk, first, second, columns={"Person": ["Name", "Contact"]}, source="from") == [
        {"Person": "Ann", "Zip": "01", "Fax": "f", "Mail": "", "from": "rows"},
        {"Person": "Bo", "Zip": "02", "Fax": "", "Mail": "m", "from": "other"},
    ]
    assert any("Mail" in note for note in desk.reports["s1"].notes)


def test_sources_can_be_named(desk):
    out = appended(desk, table("a", "1", "2"), table("a", "3"), source="from", names=["ERP", "CRM"])
    assert column(out, "from") == ["ERP", "ERP", "CRM"]


def test_two_columns_of_one_input_never_become_one(desk):
    options, append = plan(desk, table("a", "3"), columns={"a": ["b"]})
    assert 'both "a" and "b"' in desk.error(table("a|b", "1|2"), append, **options)


def test_dates_and_numbers_from_two_countries_are_written_one_way(desk):
    first = table("day|sum|zip", "03/04/2024|1,5|01", "25/12/2024|2,25|02")
    second = table("day|sum|zip", "03/04/2024|1.5|03", "12/25/2024|n/a|04")
    out = appended(desk, first, second)
    assert column(out, "day") == ["2024-04-03", "2024-12-25", "2024-03-04", "2024-12-25"]
    assert column(out, "sum") == ["1.5", "2.25", "1.5", "n/a"]
    assert column(out, "zip") == ["01", "02", "03", "04"]
    assert column(appended(desk, first, first), "day")[:2] == ["03/04/2024", "25/12/2024"]


def test_numbers_under_text_become_text(desk):
    pl.DataFrame({"zip": [94105]}).write_parquet(desk.folder / "b.parquet")
    assert column(appended(desk, table("zip", "02134"), None, name="b.parquet"), "zip") == ["02134", "94105"]
