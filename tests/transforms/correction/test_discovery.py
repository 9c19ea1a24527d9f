import polars as pl

from plans.engines.local import LocalTable
from qkb.domains.file import DomainFile
from qkb.domains.model import Domain, Implication
from qkb.words import Words
from transforms.correction import teaching
from transforms.correction.corrector import Corrector
from transforms.correction.discovery import discover, imported
from transforms.correction.slips import Slips


def groups(counts, domain=None):
    cells = pl.Series("v", [value for value, count in counts.items() for _ in range(count)], pl.String)
    found = discover(LocalTable(cells.to_frame()), "v", domain or Domain(), Words())
    return {leader: [value for value, _, to in found.rows() if to == leader != value] for leader in found["leading"]}


def verdicts(domain, *typed):
    judged = Corrector(domain, Words()).judge(pl.Series(typed))
    rows = zip(typed, judged.select("value", "status", "confidence", "proposal").rows(), strict=True)
    return [teaching.Verdict(source, *row, None) for source, row in rows]


def test_the_commonest_spelling_leads_and_different_things_stay_apart():
    counts = {"Fennick Joinery": 4, "FENNICK JOINERY": 1, "Fenick Joinery": 1, "Iceland": 1, "Ireland": 9}
    assert groups(counts | {"Depot 12": 5, "Depot 13": 1, " ": 2}) == {
        "Fennick Joinery": ["FENNICK JOINERY", "Fenick Joinery"],
        "Ireland": [],
        "Iceland": [],
        "Depot 12": [],
        "Depot 13": [],
    }


def test_two_common_spellings_are_two_values():
    assert groups({"Quarnby Mills": 20, "Quarmby Mills": 15}) == {"Quarnby Mills": [], "Quarmby Mills": []}


def test_what_the_domain_knows_is_not_proposed():
    domain = Domain(values={"Fennick Joinery": ["FJ"]}, invalid=["TBD"])
    assert groups({"FJ": 2, "fennick joinery": 1, "TBD": 1}, domain) == groups({}) == {}


def test_an_import_adds_and_never_moves():
    domain = Domain(values={"UK": ["England"]}, invalid=["?"])
    grown = imported(domain, [("England", "Albion"), ("?", None), ("France", "FR"), (None, "x")], domain)
    assert (grown.values, grown.invalid) == ({"UK": ["England", "Albion"], "France": ["FR"]}, ["?"])


def test_approving_and_rejecting_change_the_next_verdict():
    domain = Domain(values={"Fennick Joinery Ltd": [], "Tidewell Foods": ["TF"]})
    typed = ["Fennick Joinery GmbH", "Tidewel Foods", "Acme", "tf"]
    first = verdicts(domain, *typed)
    assert [verdict.status for verdict in first] == ["Suggested", "Corrected", "New", "Corrected"]
    approved, rejected = teaching.approved(domain, first, domain), teaching.rejected(domain, first)
    assert [verdict.status for verdict in verdicts(approved, *typed)] == [
        "Corrected",
        "Corrected",
        "Correct",
        "Corrected",
    ]
    assert [verdict.status for verdict in verdicts(rejected, *typed)] == ["New", "New", "Invalid", "New"]


def test_every_kind_of_slip_is_found():
    queries = pl.Series(["HAGMAN", "HAGAMN", "HAGMN", "HAGMANN", "XAGMAN", "ÖHAGMAN", "HUGMEN", None, "H"])
    assert sorted(Slips(pl.Series(["OTHER", "HAGMAN"])).near(queries).rows()) == [(n, 1) for n in range(6)]


def test_rejecting_a_change_of_case_or_of_a_term_spares_the_value_itself():
    domain = Domain(values={"Acme": []}, terms={"Corporation": "Corp."})
    taught = teaching.rejected(domain, verdicts(domain, "ACME"))
    assert [verdict.status for verdict in verdicts(taught, "ACME", "Acme")] == ["New", "Correct"]
    domain = Domain(terms={"Corporation": "Corp."})
    taught = teaching.rejected(domain, verdicts(domain, "Corporation Street"))
    assert [each.value for each in verdicts(taught, "Corporation Street", "A Corporation")] == [
        "Corporation Street",
        "A Corp.",
    ]


def test_none_may_be_a_category():
    assert groups({"None": 3, "n/a": 2}) == {"None": [], None: ["n/a"]}


def test_an_approved_implication_is_applied_and_a_rejected_one_is_allowed():
    implied = Implication(when={"city": "Lyon"}, then={"country": ["France"]})
    composite = DomainFile(None, Domain(parts={"city": "", "country": ""}, implies=[implied]))
    verdict = teaching.Verdict("Spain", "Spain", "Suggested", 0.75, "France", implied.condition)
    [approved], [rejected] = (
        teaching.implications_taught(composite, "country", [verdict], yes).implies for yes in (True, False)
    )
    assert (approved.replaces, rejected.then) == (["Spain"], {"country": ["France", "Spain"]})
