"""A project's own word lists."""

import pickle
import shutil
import subprocess
import sys

import polars as pl
import pytest

from qkb.base import DEFINITION_NAMES, KnowledgeBase
from qkb.definition import Hints
from qkb.errors import OnefoldError
from qkb.extraction.finder import FINDABLE, find
from qkb.lists import LISTS
from qkb.word_edits import Listed, add_words, listed_words, remove_words, restore_words
from qkb.words import Words
from resources import FOLDER, WORDS
from tests.desk import step, values
from tests.qkb.knowledge.samples import mangled


def codes(folder, name, *typed, sensitivity=85):
    return KnowledgeBase(folder)[name].code(pl.Series(typed), sensitivity, Hints()).to_list()


@pytest.mark.parametrize(
    ("words", "name", "first", "second"),
    [
        ("nicknames", "name", "Temitope Brill", "Tope Brill"),
        ("name_titles", "name", "Otunba Ann Brill", "Ann Brill"),
        ("abbreviations", "text", "Inox pipe", "stainless steel pipe"),
        ("abbreviations", "organization", "Larch Inox Ltd", "Larch Stainless Steel"),
        ("noise", "text", "obsolete pipe", "pipe"),
        ("noise", "organization", "Larch (obsolete)", "Larch"),
        ("organization_noise", "organization", "Larch Branch", "Larch"),
        ("job_words", "job_title", "QS", "Quantity Surveyor"),
        ("street_types", "address", "4 Larch Guideway", "4 Larch Gdwy"),
        ("country_names", "country", "Blighty", "GB"),
        ("region_names", "region", "Cali", "California"),
    ],
)
def test_the_example_of_a_list_makes_two_values_meet(desk, words, name, first, second):
    assert len(set(codes(desk.folder, name, first, second))) == 2
    desk.put(f"knowledge/{words}.txt", LISTS[words].example)
    assert len(set(codes(desk.folder, name, first, second))) == 1


@pytest.mark.parametrize(
    ("words", "name", "typed"),
    [
        ("placeholders", "text", "Ask Sales!"),
        ("placeholders_name", "name", "CASH CUSTOMER"),
        ("placeholders_organization", "organization", "house account"),
        ("placeholders_place", "address", "Collects in person"),
        ("placeholders_email", "email", "FrontDesk@example.org"),
        ("placeholders_phone", "phone", "+1 (415) 555 0100"),
        ("placeholders_date", "date", "1 Jan 1970"),
        ("placeholders_identifier", "identifier", "temp"),
    ],
)
def test_an_own_placeholder_gets_no_code(desk, words, name, typed):
    assert codes(desk.folder, name, typed) != [None]
    desk.put(f"knowledge/{words}.txt", LISTS[words].example)
    assert codes(desk.folder, name, typed) == [None]


def test_a_shipped_word_can_be_removed(desk):
    desk.put("knowledge/placeholders.txt", "remove: dummy, Blank")
    desk.put("knowledge/nicknames.txt", "remove: Sue")
    assert codes(desk.folder, "text", "Dummy", "blank", "n/a") == ["DUMMY", "BLANK", None]
    assert len(set(codes(desk.folder, "name", "Sue Brill", "Susan Brill"))) == 2


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("nicknames.txt", "# Ours\r\n\r\n  Zoë=Zuzu ;\u00a0Zaza,\r\n".encode("utf-8-sig")),
        ("Nicknames.TXT", "Zoë = Zuzu, Zaza".encode("utf-16")),
        ("nicknames.txt.txt", 'Zoë = "Zuzu"\tZaza'.encode("cp1252")),
    ],
)
def test_a_list_is_read_as_people_save_it(desk, file, content):
    desk.put(f"knowledge/{file}", content)
    assert Words(desk.folder).entries("nicknames")[-1] == ("Zoë", ["Zuzu", "Zaza"])


@pytest.mark.parametrize("line", ["Zoë, Zuzu", "Zoë: Zuzu", "Zuzu -> Zoë", "Zuzu => Zoë", "= Zuzu", "Zoë\tZuzu"])
def test_a_line_that_could_be_read_two_ways_is_refused(desk, line):
    desk.put("knowledge/nicknames.txt", f"# Ours\n{line}")
    message = desk.error(values("Zuzu Brill"), step("matchcode", column="v", definition="name"))
    assert "Line 2 of knowledge/nicknames.txt" in message


def test_another_encoding_is_refused(desk):
    desk.put("knowledge/nicknames.txt", "Ольга = Оля".encode("cp1251"))
    with pytest.raises(OnefoldError, match="Save it as UTF-8"):
        codes(desk.folder, "name", "Оля")


def test_a_misnamed_file_is_pointed_out(desk):
    desk.put("knowledge/nickname.txt", "Temitope = Tope")
    desk.run(values("Tope Brill"), step("matchcode", column="v", definition="name"))
    [warning] = desk.reports["s1"].warnings
    assert 'Did you mean "nicknames.txt"' in warning


def test_odd_words_in_every_list_break_nothing():
    odd = ["(", "a|b", "[x", "c++", "$1", "\\", "?", ".", "ß", "青", "1", "a b c d e f g h i", "-", "x)y*"]
    pairs = "\n".join(f"{lead} = {word}" for lead, word in zip(odd, odd[3:] + odd[:3], strict=True))
    own = {name: pairs if about.layout == "pairs" else "\n".join(odd) for name, about in LISTS.items()}
    knowledge = KnowledgeBase(words=Words(own=own))
    for name in DEFINITION_NAMES:
        typed, definition = mangled(name, 90), knowledge[name]
        hints = definition.fit(typed, Hints())
        answers = definition.standardize(typed, hints), definition.code(typed, 50, hints), definition.recognise(typed)
        assert {len(answer) for answer in answers} == {len(typed)}
    assert find(mangled("address", 90), FINDABLE, knowledge).height == 90


def test_a_pickled_definition_carries_the_words_to_a_process_that_cannot_see_them(desk):
    desk.put("knowledge/nicknames.txt", "Temitope = Tope")
    definition = KnowledgeBase(desk.folder)["name"]
    here = definition.code(pl.Series(["Tope Brill"]), 85, Hints()).item()
    sent = pickle.dumps((definition, pl.Series(["Tope Brill", "Temitope Brill"]), Hints()))
    shutil.rmtree(desk.folder / "knowledge")
    program = "import pickle, sys; d, v, h = pickle.load(sys.stdin.buffer); print(*d.code(v, 85, h), sep='|')"
    there = subprocess.run([sys.executable, "-c", program], input=sent, capture_output=True, check=True)
    assert there.stdout.decode().strip() == f"{here}|{here}"
    assert len(sent) < 2000


def test_edits_keep_the_rest_of_the_file(desk):
    path = desk.put("knowledge/nicknames.txt", "# Ours\nTemitope = Tope, Temi\n")
    add_words(desk.folder, "nicknames", "Zuzu", "Zoë")
    remove_words(desk.folder, "nicknames", [Listed("Temi", "Temitope", "project"), Listed("Sue", "Susan", "shipped")])
    assert path.read_text(encoding="utf-8") == "# Ours\nTemitope = Tope\nZoë = Zuzu\nremove: Sue\n"
    removed = [row for row in listed_words(desk.folder, "nicknames") if row.origin == "removed"]
    restore_words(desk.folder, "nicknames", removed)
    assert path.read_text(encoding="utf-8") == "# Ours\nTemitope = Tope\nZoë = Zuzu\n"


def test_every_list_is_shipped_and_has_its_origin_in_the_notice():
    shipped = {path.stem for path in WORDS.glob("*.txt")}
    notice = (FOLDER / "NOTICE").read_text(encoding="utf-8").replace(",", " ").split()
    assert LISTS.keys() <= shipped
    assert [name for name in shipped if f"{name}.txt" not in notice] == []
