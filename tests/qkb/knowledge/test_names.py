import polars as pl
import pytest

from qkb.base import KnowledgeBase
from qkb.definition import Hints
from qkb.gender import gender

KNOWLEDGE = KnowledgeBase()


def parts(definition, typed):
    found = KNOWLEDGE[definition].parse(pl.Series(list(typed)), Hints())
    return {text: "|".join(part or "" for part in row) for text, row in zip(typed, found.rows(), strict=True)}


def codes(definition, *typed, sensitivity=85):
    return KNOWLEDGE[definition].code(pl.Series(typed), sensitivity, Hints()).to_list()


def test_a_name_is_taken_apart_in_any_order():
    expected = {  # title, given, middle, family, suffix, nickname
        "Do, Linnea": "|Linnea||Do||",
        "Dr. Orla Bishop Jr.": "Dr.|Orla||Bishop|Jr.|",
        "Van Ostrel": "|Van||Ostrel||",
        "Berg, Jan van der": "|Jan||van der Berg||",
        'Robert C. "Bobby" Varnum, PhD': "|Robert|C.|Varnum|PhD|Bobby",
        "DUPONT Jean": "|Jean||DUPONT||",
        "Nguyen Van An": "|Van|An|Nguyen||",
        "María del Carmen Ruiz Gómez": "|María|del Carmen|Ruiz Gómez||",
        "A. Jansen-de Boer": "|A.||Jansen-de Boer||",
        "Peter v.d. Berg": "|Peter||v.d. Berg||",
        "Dr. h.c. Klaus Brill sen.": "Dr. h.c.|Klaus||Brill|sen.|",
        "Orla Brill c/o Acme": "|Orla||Brill|c/o Acme|",
        "Mr and Mrs J Brill": "Mr and Mrs|J||Brill||",
        "김민준": "|민준||김||",
    }
    assert parts("name", expected) == expected


def test_standard_names():
    expected = {
        "ORLA MCVARN-O'DELL": "Orla McVarn-O'Dell",
        "ANA MACHADO": "Ana Machado",
        "mira van der ostrel": "Mira van der Ostrel",
        "VARNUM III, ODELL": "Odell Varnum III",
        "doctor élodie  müller md": "Dr Élodie Müller, MD",
        "ANNEKE DE VRIES-VAN DER BERG": "Anneke de Vries-van der Berg",
        "Tova DeLong": "Tova DeLong",
        "R2 Unit 7": None,
    }
    assert KNOWLEDGE["name"].standardize(pl.Series(list(expected)), Hints()).to_list() == list(expected.values())


@pytest.mark.parametrize(
    "same",
    [
        ["Susan McScott", "MCSCOTT, SUE", "Mrs. Susan K. MacScott"],
        ["José Núñez", "Jose\u00a0Nunez"],
        ["Jon Smyth", "John Smith"],
        ["Jan van der Berg", "Vanderberg, Jan"],
        ["青木 花子", "青木花子"],
        ["Acme Joinery Ltd", "ACME JOINERY, LTD."],
        ["^ Sue Brill", "Sue Brill"],
    ],
)
def test_one_person_has_one_code(same):
    [code] = set(codes("name", *same))
    assert code


@pytest.mark.parametrize(
    "different",
    [
        ["Paul Brill", "Paula Brill", "Mark Brill", "Mary Brill", "Simon Brill", "Simone Brill"],
        ["Odell Varnum Jr", "Odell Varnum Sr", "Odell Varnum"],
        ["Ann Hill", "Ann Hall", "Ann Hale"],
        ["First National Bank", "First State Bank"],
        ["Estate of John Brill", "Estate of Mary Brill"],
        ["John Smith 2", "John Brown 2", "John Smith 3"],
    ],
)
def test_other_people_have_other_codes(different):
    assert len(set(codes("name", *different))) == len(different)


def test_at_95_only_formatting_is_ignored():
    sue, susan, shouted = codes("name", "Sue McScott", "Susan McScott", "MCSCOTT, SUSAN", sensitivity=95)
    assert sue != susan == shouted == "MCSCOTT, SUSAN"


def test_a_nickname_stands_for_each_of_its_formal_names_but_not_for_theirs():
    ted, bill = KNOWLEDGE["given_name"].match_fields(pl.Series(["Ted", "Bill"]), Hints())["GIVEN_ALTERNATES"]
    assert {"EDWARD", "THEODORE"} <= set(ted.split())
    assert "WILLIAM" in bill
    assert "ROBERT" not in bill


def test_null_is_a_family_name():
    assert codes("family_name", "Null", "n/a", sensitivity=95) == ["NULL", None]


def test_gender_is_unknown_unless_the_name_or_title_tells():
    names = ["Mary Brill", "Brill, John", "Alex Brill", "Mrs Alex Brill", "J. Brill", "John and Mary Brill", None]
    assert "".join(gender(pl.Series(names), KNOWLEDGE.words)) == "FMUFUUU"


def test_a_firm_and_its_legal_form():
    expected = {
        "Brill & Sons, Inc.": "Brill & Sons|Inc.",
        "Müller GmbH & Co. KG": "Müller|GmbH & Co. KG",
        "SARL Dupont": "Dupont|SARL",
        "Larch Day Spa": "Larch Day Spa|",
        "青木商事株式会社": "青木商事|株式会社",
    }
    assert parts("organization", expected) == expected
