from collections.abc import Sequence
from functools import partial
from typing import Any

import polars as pl
from pydantic import Field

from qkb.base import KnowledgeBase
from qkb.errors import OnefoldError
from qkb.text import joined
from qkb.words import Words
from transforms.context import Context
from transforms.matching.candidates import together
from transforms.matching.lookup import scored
from transforms.matching.sweeps import BLOCK, TEXT
from transforms.matching.tokens import DELIMITERS, Comparing, Delimiters
from transforms.settings import Column, SecondColumn, Settings
from transforms.step import OUT, Reach, Step, listed
from transforms.table import HIDDEN, ROW, Table

_RANK, _MATCH = f"{HIDDEN}rank", f"{HIDDEN}match"
_CLEAR_LEAD = 0.03  # each such lead in similarity makes a reference row e times as likely as its rival


class _Lookup(Settings):
    on: dict[Column, SecondColumn] = Field(
        min_length=1,
        title="Compare",
        description="Each column of the rows, and the reference's column that it should be like.",
        json_schema_extra={"item": "pair of columns"},
    )
    threshold: float = Field(default=0.8, gt=0, le=1, title="Threshold", description="The least similarity of a match.")
    exact: dict[Column, SecondColumn] = Field(
        default={},
        title="Must be equal",
        description="Further pairs of columns, such as the country, that have to agree.",
        json_schema_extra={"item": "pair of columns"},
    )
    matches: int = Field(
        default=1, ge=1, le=100, title="Matches per row", description="With more than one, a row is repeated for each."
    )
    bring: list[SecondColumn] = Field(
        default=[],
        title="Columns to bring",
        description="From the reference. One whose name is taken gets _reference after it.",
        json_schema_extra={"placeholder": "All"},
    )
    keep_unmatched: bool = Field(
        default=True,
        title="Keep unmatched rows",
        description="With blanks for the reference's columns. Either way, they are on the port unmatched.",
    )


class FuzzyLookup(Step, Comparing, _Lookup):
    """Finds each row's closest rows in a reference table, and brings their columns.

    `_similarity` says how alike the two are, and `_confidence` how far the match stands out from its rivals: two
    equally good ones get 0.5 each.
    """

    title = "Fuzzy lookup"
    keywords = "ssis fuzzy join vlookup approximate nearest reference master"
    inputs = ("rows", "reference")

    delimiters: Delimiters = DELIMITERS

    @property
    def ports(self) -> tuple[str, ...]:
        return (OUT, "unmatched")

    @property
    def reach(self) -> Reach:
        return "table"

    @classmethod
    def starting_settings(cls, samples: Sequence[pl.DataFrame], knowledge: KnowledgeBase) -> dict[str, Any]:
        from qkb.content import guess_columns

        if len(samples) < 2:
            return {}
        ours, theirs = ({v: k for k, v in reversed(guess_columns(each, knowledge).items())} for each in samples[:2])
        kinds = ("organization", "name", "given_name", "family_name", "address", "text")
        on = {ours[kind]: theirs[kind] for kind in kinds if kind in ours and kind in theirs}
        return {"on": on} if on else {}

    def caption(self) -> str:
        return f"Look up {listed(list(self.on))}, {self.threshold:.0%} similar"

    def run(self, context: Context, tables: Sequence[Table]) -> dict[str, Table]:
        rows, reference = tables
        fields = {f"field {place}": f"_similarity_{column}" for place, column in enumerate(self.on)}
        scores = {"score": "_similarity", "confidence": "_confidence", **(fields if len(fields) > 1 else {})}
        rows.refuse_existing(*scores.values())
        brought = self._brought(reference, [*rows.columns, *scores.values()])
        asking = self._values(rows, list(self.on), list(self.exact), context.knowledge.words)
        held = self._values(reference, [*self.on.values()], [*self.exact.values()], context.knowledge.words)
        is_first = pl.col(ROW) == pl.col("value")
        pairs = scored(asking.filter(is_first), held.filter(is_first), list(fields), self.matches, self.threshold)
        # Of a value that the reference repeats, only the first rows can be among the matches.
        givers = held.filter(pl.col("turn") <= self.matches).select(
            pl.col(ROW).alias(_MATCH), "turn", "copies", match="value"
        )
        best = pairs.join(givers, ["match"]).per_group(
            ["query"], partial(_best, most=self.matches, least=self.threshold)
        )
        found = asking.select(ROW, query="value").join(best, ["query"]).select(ROW, _MATCH, _RANK, *scores)
        given = reference.select(*brought, pl.col(ROW).alias(_MATCH)).rename(brought)
        found = found.rename(scores).join(given, [_MATCH]).select(ROW, _RANK, *brought.values(), *scores.values())
        result = rows.join(found, [ROW], "left")
        unmatched = result.filter(pl.col(_RANK).is_null()).select(*rows.schema)
        if not self.keep_unmatched:
            result = result.filter(pl.col(_RANK).is_not_null())
        if self.matches > 1:
            result = result.order([pl.col(ROW), pl.col(_RANK)])
        missed, total = unmatched.count(), rows.count()
        context.report.found |= {"matched": total - missed, "unmatched": missed}
        if missed:
            context.note(f"{missed:,} of {total:,} rows have no match that is {self.threshold:.0%} similar.")
        return {OUT: result.drop(_RANK), "unmatched": unmatched}

    def _brought(self, reference: Table, taken: Sequence[str]) -> dict[str, str]:
        names = {name: f"{name}_reference" if name in taken else name for name in self.bring or reference.columns}
        for old, new in names.items():
            if new != old and (new in taken or new in names):
                raise OnefoldError(f'There are columns "{old}" and "{new}" already. Rename one, or do not bring it.')
        return names

    def _values(self, table: Table, fuzzy: Sequence[str], exact: Sequence[str], lists: Words) -> Table:
        """The rows that can match. Equal ones share a `value`, and each has its `turn` among its `copies`."""
        fields = [f"field {place}" for place in range(len(fuzzy))]

        def read(batch: pl.DataFrame) -> pl.DataFrame:
            words = [self.words(batch[column], self.delimiters, lists) for column in fuzzy]
            equal = [self.words(batch[column], self.delimiters, lists) for column in exact]
            equal += [self.significant(each) for each in words] if self.numerals != "neither" else []
            block = together(*map(pl.lit, equal)).alias(BLOCK)
            named = (each.alias(field) for field, each in zip(fields, words, strict=True))
            return batch.select(ROW).with_columns(*named, joined(*words).alias(TEXT), block).drop_nulls([TEXT, BLOCK])

        def counted(batch: pl.DataFrame) -> pl.DataFrame:
            batch = batch.with_columns(value=pl.col(ROW).min().over(*fields, BLOCK))
            return batch.with_columns(turn=pl.col(ROW).rank("ordinal").over("value"), copies=pl.len().over("value"))

        return table.map(read).per_group([TEXT], counted)


def _best(pairs: pl.DataFrame, most: int, least: float) -> pl.DataFrame:
    """Rivals below the threshold lower the confidence too. Of equal matches, the reference's first wins."""
    odds = ((pl.col("score") - 1) / _CLEAR_LEAD).exp()
    pairs = pairs.sort("query", "score", _MATCH, descending=[False, True, False])
    rivals = (odds * pl.col("copies") * (pl.col("turn") == 1)).sum().over("query")
    ranked = pairs.with_columns(pl.int_range(pl.len()).over("query").alias(_RANK), confidence=(odds / rivals).round(4))
    return ranked.filter(pl.col(_RANK) < most, pl.col("score") >= least)
