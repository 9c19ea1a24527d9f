"""Proposes what a domain could learn from a column: new values, and groups of spellings."""

from collections.abc import Iterable, Sequence

import polars as pl

from qkb.domains import edits
from qkb.domains.model import Domain
from qkb.placeholders import is_placeholder
from qkb.text import tidy
from qkb.words import Words
from transforms.checking.rows import COUNT, as_text, counted
from transforms.correction.corrector import CORRECT_FROM, Corrector
from transforms.correction.nearest import Nearest
from transforms.correction.proposals import PROPOSALS, ranked
from transforms.table import Table

_OFTEN = 5  # rows: a spelling as common as this, and half as common as its neighbour, is no slip


def discover(table: Table, column: str, domain: Domain, words: Words, least: float = CORRECT_FROM) -> pl.DataFrame:
    """Gives `PROPOSALS`. `domain` is the whole of it. What it already settles for certain is not proposed."""
    text = as_text(table, column).map_batches(tidy, pl.String, is_elementwise=True)
    seen = counted(table.select(source=text), ["source"]).collect().drop_nulls().rename({COUNT: "rows"})
    # The commonest spelling leads; of equals, the one in mixed case, then the fuller one.
    mixed = pl.col("source").str.contains(r"^\P{Ll}.*\p{Ll}")
    seen = seen.sort("rows", mixed, pl.col("source").str.len_chars(), "source", descending=[True, True, True, False])
    corrector = Corrector(domain, words, correct_from=least, suggest_from=least)
    judged = seen.hstack(corrector.judge(seen["source"]))
    certain = (pl.col("confidence") == 1).fill_null(False)
    judged = judged.filter(~(certain & (pl.col("status").is_in(["Correct", "Invalid"]) | pl.lit(bool(domain.values)))))
    placeholder = is_placeholder(judged["source"], words, real=("NA", "NULL", "NONE"))
    invalid, judged = judged.filter(placeholder), judged.filter(~placeholder)
    slip = (pl.col("status") == "Corrected") & ~certain
    found = [
        judged.filter(slip).select("source", "rows", "value").rows(),
        _grouped(judged.filter(~slip), corrector, least),
        invalid.select("source", "rows", None).rows(),
    ]
    return ranked(pl.DataFrame([row for rows in found for row in rows], PROPOSALS, orient="row"))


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


def _grouped(values: pl.DataFrame, corrector: Corrector, least: float) -> list[tuple[str, int, str]]:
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
    leaders: dict[int, str] = {}
    found: list[tuple[str, int, str]] = []
    for row, (name, sources, counts) in enumerate(alike.select("value", "source", "rows").iter_rows()):
        fitting = [
            (choice["confidence"], choice["leading"])
            for choice in choices.get(row, ())
            if choice["leading"] in leaders and (totals[row] < _OFTEN or 2 * totals[row] < totals[choice["leading"]])
            if leaders[choice["leading"]] not in corrector.domain.different.get(name, ())
        ]
        clear = len(fitting) == 1 or (len(fitting) > 1 and fitting[0][0] > fitting[1][0])
        leading = leaders[fitting[0][1]] if clear else leaders.setdefault(row, name)
        found += [(source, count, leading) for source, count in zip(sources, counts, strict=True)]
        if not clear and name not in sources:  # a term was replaced in it
            found.append((name, 0, name))
    return found
