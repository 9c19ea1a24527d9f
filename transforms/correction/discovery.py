"""Proposes what a domain could learn from a column: new values, and groups of spellings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import polars as pl

from qkb.domains import edits
from qkb.domains.model import Domain
from qkb.placeholders import is_placeholder
from qkb.text import tidy
from qkb.words import Words
from transforms.checking.rows import COUNT, as_text, counted
from transforms.correction.corrector import CORRECT_FROM, Corrector
from transforms.correction.nearest import Nearest
from transforms.table import Table

_OFTEN = 5  # rows: a spelling as common as this, and half as common as its neighbour, is no slip


@dataclass
class Group:
    leading: str
    is_new: bool
    spellings: dict[str, int] = field(default_factory=dict)  # with their rows; the leading one too, if it is new

    @property
    def rows(self) -> int:
        return sum(self.spellings.values())

    @property
    def others(self) -> list[str]:
        return [spelling for spelling in self.spellings if spelling != self.leading]


@dataclass
class Discovery:
    groups: list[Group]
    invalid: dict[str, int]  # placeholders, such as n/a

    def taught(self, domain: Domain) -> Domain:
        groups = {group.leading: list(group.spellings) for group in self.groups}
        return edits.with_invalid(edits.with_synonyms(domain, groups), list(self.invalid))


def discover(table: Table, column: str, domain: Domain, words: Words, least: float = CORRECT_FROM) -> Discovery:
    """`domain` is the whole of it. What it already settles for certain is not proposed."""
    text = as_text(table, column).map_batches(tidy, pl.String, is_elementwise=True)
    seen = counted(table.select(source=text), ["source"]).collect().drop_nulls().rename({COUNT: "rows"})
    # The commonest spelling leads; of equals, the one in mixed case, then the fuller one.
    mixed = pl.col("source").str.contains(r"^\P{Ll}.*\p{Ll}")
    seen = seen.sort("rows", mixed, pl.col("source").str.len_chars(), "source", descending=[True, True, True, False])
    corrector = Corrector(domain, words, correct_from=least, suggest_from=least)
    judged = seen.hstack(corrector.judge(seen["source"]))
    certain = (pl.col("confidence") == 1).fill_null(False)
    judged = judged.filter(~(certain & (pl.col("status").is_in(["Correct", "Invalid"]) | pl.lit(bool(domain.values)))))
    placeholder = is_placeholder(judged["source"], words)
    invalid, judged = judged.filter(placeholder), judged.filter(~placeholder)
    slip = (pl.col("status") == "Corrected") & ~certain
    groups: dict[str, Group] = {}
    for source, rows, leading in judged.filter(slip).select("source", "rows", "value").iter_rows():
        groups.setdefault(leading, Group(leading, is_new=False)).spellings[source] = rows
    new = _grouped(judged.filter(~slip), corrector, least)
    return Discovery([*groups.values(), *new], dict(invalid.select("source", "rows").rows()))


def imported(domain: Domain, rows: Iterable[Sequence[str | None]], whole: Domain) -> Domain:
    """Each row is a leading value and then its synonyms. A value that `whole` knows keeps its standing."""
    leaders = {value: leading for value, _, leading in whole.spellings()}
    groups: dict[str, list[str]] = {}
    for value, *synonyms in rows:
        new = [synonym for synonym in synonyms if synonym and synonym != value and synonym not in leaders]
        if value and (new or value not in leaders) and (leading := leaders.setdefault(value, value)):
            groups.setdefault(leading, []).extend(new)
            leaders |= dict.fromkeys(new, leading)
    return edits.with_synonyms(domain, groups)


def distinct_rows(table: Table, columns: Sequence[str]) -> list[tuple[str | None, ...]]:
    """Tidy, in the table's order."""
    texts = {str(n): as_text(table, c).map_batches(tidy, pl.String, is_elementwise=True) for n, c in enumerate(columns)}
    return pl.concat(batch.select(**texts) for batch in table.batches()).unique(maintain_order=True).rows()


def _grouped(values: pl.DataFrame, corrector: Corrector, least: float) -> list[Group]:
    """Each value, the commonest first, joins the one leader that it is a slip of, or leads. Nothing chains."""
    loose = corrector.speller.forms(values["source"])["loose"].fill_null(values["source"])
    alike = values.group_by(loose.alias("loose"), maintain_order=True).agg(
        pl.first("value"), "source", "rows", total=pl.sum("rows")
    )
    alike = alike.sort("total", descending=True, maintain_order=True)
    names, totals = alike["value"], alike["total"].to_list()
    nearest = Nearest(corrector.speller, names, pl.int_range(len(names), eager=True), trusted=names.clear())
    pairs = nearest.candidates(names, least).filter(pl.col("leading") < pl.col("row"))
    pairs = nearest.doubted(pairs.filter(~pl.col("numbered"))).filter(pl.col("doubt").is_null())
    choices = dict(pairs.group_by("row").agg(pl.struct("leading", "confidence")).rows())
    groups: dict[int, Group] = {}
    for row, (name, sources, counts) in enumerate(alike.select("value", "source", "rows").iter_rows()):
        fitting = [
            (choice["confidence"], choice["leading"])
            for choice in choices.get(row, ())
            if choice["leading"] in groups and (totals[row] < _OFTEN or 2 * totals[row] < totals[choice["leading"]])
            if names[choice["leading"]] not in corrector.domain.different.get(name, ())
        ]
        clear = len(fitting) == 1 or (len(fitting) > 1 and fitting[0][0] > fitting[1][0])
        group = groups[fitting[0][1]] if clear else groups.setdefault(row, Group(name, is_new=True))
        group.spellings |= dict(zip(sources, counts, strict=True))
    return list(groups.values())
