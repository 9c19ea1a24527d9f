from plans.dedupe import dedupe_plan
from plans.run import run
from tests.desk import column, groups, table

ERP = table(
    "KUNNR|Name|Street|Town|Telephone",
    "1001|Robert Varnum|12 Oak Street|Leeds|0113 496 0101",
    "1002|Ines Quill|7 Pawnee Road|York|",
)
CRM = table(
    "id|First name|Last name|Address|City|Phone|E-mail",
    "a|Bob|Varnum|12 Oak St|Leeds|01134960101|bob@example.org",
    "b|Linda|Varnum|12 Oak St|Leeds|01134960101|",
    "c|Ines|Quil|7 Pawnee Rd|York|01904 496 222|",
)


def deduped(desk, *contents, **options):
    files = [desk.put(f"file{number}.csv", content) for number, content in enumerate(contents)]
    run(dedupe_plan(files, desk.folder, golden=desk.folder / "out.csv", **options), desk.folder)
    return desk.rows()


def test_files_with_different_layouts_and_no_common_key(desk):
    golden = deduped(desk, ERP, CRM)
    assert [(row["KUNNR"], row["id"]) for row in golden] == [("1001", "a"), ("1002", "c"), ("", "b")]
    assert (golden[1]["Telephone"], "Phone" in golden[1]) == ("01904 496 222", False)


def test_an_address_survives_whole(desk):
    rows = table(
        "Name|Born|E-mail|Street|City|ZIP",
        "Ines Quill|1975-01-20|iq@example.org|7 Pawnee Rd|Chicago|",
        "Ines Quill||iq@example.org|12 Oak St||94105",
    )
    [golden] = deduped(desk, rows)
    assert list(golden.values())[3:] == ["7 Pawnee Rd", "Chicago", "", "1", "2", "false"]


def test_a_table_that_was_clustered_before(desk):
    rows = table("Name|E-mail|review", "Ines Quill|iq@example.org|fine", "Ines Quill|iq@example.org|")
    assert column(deduped(desk, rows), "new_cluster_size") == ["2"]


def test_the_command_saves_a_plan_that_replays(desk):
    desk.put("crm.csv", CRM + "d,Ines,Quill,7 Pawnee Road,York,,\n")
    said = desk.call("dedupe", "crm.csv", "--key", "id", "--clusters", "out.csv", "--save-plan", "auto.toml")
    assert "Rows: 4. Clusters: 3." in said
    assert "given_name" in (desk.folder / "auto.toml").read_text()
    first = desk.rows()
    (desk.folder / "out.csv").unlink()
    desk.replay(desk.folder / "auto.toml")
    assert (groups(first), desk.rows()) == ("a | b | c d", first)


def test_the_command_never_overwrites_its_input(desk):
    path = desk.put("crm.csv", CRM)
    assert "overwrite" in desk.refusal("dedupe", "crm.csv", "-o", "crm.csv")
    assert ".toml" in desk.refusal("dedupe", "crm.csv", "--save-plan", "crm.csv")
    assert path.read_text() == CRM
