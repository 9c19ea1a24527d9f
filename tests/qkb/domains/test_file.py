import pytest
from hypothesis import given
from hypothesis import strategies as st

from qkb.domains import edits
from qkb.domains.file import DomainFile
from qkb.domains.model import Domain
from qkb.errors import OnefoldError
from qkb.toml import updated
from qkb.words import Words
from tests.desk import column, step, table

TEXT = st.sampled_from(
    ["", " ", "a", "A", "ab", "b", "ß", "İ", "(", "\\1", ".", "n/a", "Ohio", "1", "a\nb", "\0", "d.toml"]
)
ANY = st.recursive(
    TEXT | st.integers(-1, 2) | st.booleans(),
    lambda inner: st.lists(inner) | st.dictionaries(TEXT, inner),
    max_leaves=3,
)
TEXTS = st.lists(TEXT, max_size=3)
PART = st.sampled_from(["v", "w"])
SECTIONS = {
    "values": st.dictionaries(TEXT, TEXTS, max_size=3),
    "errors": st.dictionaries(TEXT, TEXT, max_size=2),
    "terms": st.dictionaries(TEXT, TEXT, max_size=2),
    "different": st.dictionaries(TEXT, TEXTS, max_size=2),
    "invalid": TEXTS,
    "extends": st.lists(st.just("us_states") | TEXT, max_size=1),
    "rules": st.lists(st.fixed_dictionaries({"name": TEXT}, optional={"pattern": TEXT, "min": ANY}), max_size=1),
    "parts": st.fixed_dictionaries({"v": st.just("") | TEXT, "w": st.sampled_from(["", "us_states"])}),
    "implies": st.lists(
        st.fixed_dictionaries({"when": st.dictionaries(PART, TEXT), "then": st.dictionaries(PART, TEXTS)}), max_size=2
    ),
}
SECTION = st.one_of([st.tuples(st.just(key), content) for key, content in SECTIONS.items()])
ODD = st.lists(SECTION, min_size=1, max_size=3) | st.lists(st.tuples(st.sampled_from(list(SECTIONS)), ANY), max_size=1)


def opened(folder, name="d.toml"):
    return DomainFile.open(name, folder, Words())


@given(ODD)
def test_an_odd_domain_gives_a_result_or_a_clear_error(desk, sections):
    desk.put("d.toml", updated("", {"onefold": 1, **dict(sections)}))
    rows = table("v|w", "a|b", "A.|", "İ ß|Ohoi", "|(", "n/a|1")
    try:
        out = desk.run(rows, step("correct", domains={"v": "d.toml", "w": "d.toml"}))
    except OnefoldError as error:
        assert "Something unexpected" not in str(error)
    else:
        assert column(out, "v_source") == ["a", "A.", "İ ß", "", "n/a"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"\xff\x00\xfe", "is not a domain"),
        ("[values]\na = []", 'starts with "onefold = 1"'),
        ("onefold = 2", "Upgrade"),
        ("onefold = 1\n[value]\na = []", 'no setting "value"'),
        ("onefold = 1\n[values]\nUnited Kingdom = []", "line 3"),
        ("onefold = 1\n[values]\nAcme.com = []", "quotes"),
        ('onefold = 1\n[values]\na = []\ninvalid = ["TBD"]', "above"),
        ('onefold = 1\nextends = "d.toml"', "in a circle"),
    ],
)
def test_mistakes_are_explained(desk, content, words):
    desk.put("d.toml", content)
    with pytest.raises(OnefoldError, match=words):
        opened(desk.folder)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(desk, encoding):
    desk.put("d.toml", 'onefold = 1\r\n[values]\r\n"Köln" = "Cologne"\r\n'.encode(encoding))
    file = opened(desk.folder)
    file.edited(edits.with_leading(file.own, ["Bonn"])).save()
    assert opened(desk.folder).whole.values == {"Köln": ["Cologne"], "Bonn": []}


def test_an_extension_overrules_its_base(desk):
    desk.put("base/b.toml", 'onefold = 1\ninvalid = ["x"]\n[values]\nUK = ["England", "Wales"]\nUSSR = ["CCCP"]')
    desk.put(
        "d.toml", 'onefold = 1\nextends = "base/b.toml"\ninvalid = ["USSR"]\n[values]\nBritain = ["UK"]\nWales = []'
    )
    whole = opened(desk.folder).whole
    assert (whole.values, whole.invalid) == ({"Britain": ["UK", "England"], "Wales": []}, ["USSR", "x"])


NAME = st.sampled_from("abcde")
EDIT = st.one_of(
    st.tuples(st.just(edits.with_synonyms), st.dictionaries(NAME, st.lists(NAME, max_size=2), max_size=2)),
    st.tuples(st.just(edits.with_errors), st.dictionaries(NAME, NAME, max_size=2)),
    st.tuples(st.sampled_from([edits.with_leading, edits.with_invalid, edits.without]), st.lists(NAME, max_size=2)),
    st.tuples(
        st.just(edits.with_different),
        st.lists(st.tuples(NAME, NAME).filter(lambda pair: pair[0] != pair[1]), max_size=1),
    ),
)


@given(st.lists(EDIT, min_size=2, max_size=8))
def test_after_any_edits_each_value_has_one_standing_and_the_file_keeps_it(desk, changes):
    domain = Domain()
    for edit, argument in changes:
        domain = edit(domain, argument)
        DomainFile(desk.folder / "d.toml", domain).save()
    listed = [value for value, _, _ in domain.spellings()]
    assert len(listed) == len(set(listed))
    assert set(domain.errors.values()) <= domain.values.keys()
    assert opened(desk.folder).own.model_dump() == domain.model_dump()
