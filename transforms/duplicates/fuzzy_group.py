from collections.abc import Sequence
from functools import partial
from typing import Any, Self

import numpy as np
import polars as pl
from pydantic import Field, model_validator

from qkb.base import KnowledgeBase
from qkb.readings import Reading
from qkb.words import Words
from transforms.context import Context
from transforms.matching.links import CONTENT, Task
from transforms.matching.resolution import Resolution, positions, summary
from transforms.matching.rules.criteria import VALUE, Criterion
from transforms.matching.rules.fitting import FittedRule
from transforms.matching.rules.matcher import Judge, RuleMatcher
from transforms.matching.tokens import DELIMITERS, Comparing, Delimiters, WordSimilarity, with_sorted
from transforms.settings import Column, Settings
from transforms.step import Reach, Step, listed
from transforms.table import HIDDEN, ROW, Table

_CANONICAL = f"{HIDDEN}canonical"


class _Column(Settings):
    column: Column = Field(title="Column", description="The column that is compared.")
    exact: bool = Field(default=False, title="Must be equal", description="But for what is ignored below.")
    minimum: float = Field(
        default=0,
        ge=0,
        le=1,
        title="Minimum similarity",
        description="For this column alone, whatever the others score.",
        json_schema_extra={"when": {"exact": [False]}},
    )


class Grouped(Comparing, _Column):
    """A column, and how it is compared."""

    def criteria(self, delimiters: str, lists: Words) -> tuple[Criterion, Criterion | None]:
        """For the text, and for its significant numbers."""

        def words(batch: pl.DataFrame) -> pl.Series:
            return self.words(batch[self.column], delimiters, lists)

        if self.exact:
            return Criterion(self.column, "be equal", lambda batch: words(batch).to_frame(VALUE)), None
        text = WordSimilarity(self.column, "be similar", lambda batch: with_sorted(words(batch)), self.minimum)
        numbers = Criterion(self.column, "be equal", lambda batch: self.significant(words(batch)).to_frame(VALUE))
        return text, None if self.numerals == "neither" else numbers


class FuzzyGroup(Step):
    """Groups rows that are spelt alike, and gives each group one canonical spelling.

    Every member is at least as similar to its group's canonical row as the threshold. `_key_in` numbers the rows,
    `_key_out` is the canonical row's number, and `_score` and `_similarity_<column>` compare the two.
    """

    title = "Fuzzy grouping"
    keywords = "ssis similar spelling variants typos canonical cluster dedupe"

    columns: list[Column | Grouped] = Field(
        min_length=1,
        title="Columns",
        description="The score is their mean similarity. One that is blank in both rows does not count, and one that "
        "is blank in one counts half.",
        json_schema_extra={"item": "column"},
    )
    threshold: float = Field(default=0.8, gt=0, le=1, title="Threshold", description="The least score in a group.")
    delimiters: Delimiters = DELIMITERS

    @model_validator(mode="after")
    def _each_once(self) -> Self:
        names = [each.column for each in self.grouped]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f'"{twice}" is listed twice. Keep one of the two.')
        return self

    @property
    def grouped(self) -> list[Grouped]:
        return [Grouped(column=each) if isinstance(each, str) else each for each in self.columns]

    @property
    def reach(self) -> Reach:
        return "table"

    @classmethod
    def starting_settings(cls, samples: Sequence[pl.DataFrame], knowledge: KnowledgeBase) -> dict[str, Any]:
        from qkb.content import guess_columns

        contents = guess_columns(samples[0], knowledge) if samples else {}
        wanted = ("name", "given_name", "family_name", "organization", "address")
        columns = [
            {"column": column, "numerals": "both"} if content == "address" else column
            for column, content in contents.items()
            if content in wanted
        ]
        return {"columns": columns} if columns else {}

    def caption(self) -> str:
        return f"Group by {listed([each.column for each in self.grouped])}, {self.threshold:.0%} similar"

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        [table] = tables
        fuzzy = [each.column for each in self.grouped if not each.exact]
        clean = {each.column: f"{each.column}_clean" for each in self.grouped}
        similarities = {f"{column} score": f"_similarity_{column}" for column in fuzzy}
        table.refuse_existing("_key_in", "_key_out", "_score", *clean.values(), *similarities.values())
        rule, task = self._rule(context.knowledge.words), Task(table)
        matcher = RuleMatcher([rule], task, context.note)
        resolution = Resolution(task, matcher, "canonical")
        context.report.found |= summary(resolution.members)

        hidden = {column: f"{HIDDEN}typed {column}" for column in clean}
        members = resolution.members.select(ROW, "cluster", "conflict").join(matcher.fields, [ROW])
        members = members.join(table.select(ROW, *clean).rename(hidden), [ROW]).join(positions(table), [ROW])
        members = members.join(_likeness(resolution.matches.links), [ROW], "left")
        typed = {name: clean[column] for column, name in hidden.items()}
        judge = Judge([rule], Task(table, traced=True))
        added = members.per_group(
            ["cluster"], partial(_against_canonical, judge=judge, typed=typed, scores=similarities)
        )
        readings = {name: table.readings.get(column) for column, name in clean.items()}
        return table.join(added, [ROW]).with_readings({**readings, "_score": Reading(kind="number")})

    def _rule(self, lists: Words) -> FittedRule:
        required, weights = [], []
        for each in self.grouped:
            text, numbers = each.criteria(self.delimiters, lists)
            required += [text] if each.exact else [numbers] if numbers else []
            weights += [] if each.exact else [(text, 1.0)]
        return FittedRule(listed([each.column for each in self.grouped]), required, weights, self.threshold, True)


def _likeness(links: Table) -> Table:
    """For each `ROW`, the sum of its links' scores, in whole numbers so that their order does not matter."""
    links = links.filter(~pl.col("twin")).with_columns(likeness=(pl.col("score") * 1000).round().cast(pl.Int64))
    left, right = (links.select(pl.col(side).alias(ROW), "likeness") for side in ("left", "right"))
    return left.union(right).per_group([ROW], lambda batch: batch.group_by(ROW).sum())


def _against_canonical(
    batch: pl.DataFrame, judge: Judge, typed: dict[str, str], scores: dict[str, str]
) -> pl.DataFrame:
    """Canonical is the most repeated row that matches every member, then the most central, as it is usually typed."""
    text = pl.concat_str(pl.col(name).cast(pl.String).fill_null("") for name in typed)
    merits = {
        "complete": ~pl.col("conflict"),
        "repeats": pl.len().over(CONTENT, "cluster"),
        "central": pl.col("likeness").fill_null(0).max().over(CONTENT, "cluster"),
        "usual": pl.len().over("cluster", *typed),
        "cased": text.str.contains(r"\p{Lu}") & text.str.contains(r"\p{Ll}"),
        "long": text.str.strip_chars().str.len_chars(),
        "text": text,
        "early": -pl.col(ROW),
    }
    batch = batch.with_row_index(_CANONICAL)
    ranked = batch.filter(pl.len().over("cluster") > 1).select("cluster", _CANONICAL, **merits)
    best = ranked.sort(list(merits), descending=True).unique("cluster", keep="first").select("cluster", _CANONICAL)
    chosen = batch.select("cluster").join(best, on="cluster", how="left", maintain_order="left")[_CANONICAL]
    own, canonical = np.arange(batch.height), chosen.fill_null(batch[_CANONICAL]).to_numpy()
    others = np.flatnonzero(own != canonical)
    links = judge.links(batch, others, canonical[others], 0)
    member = pl.when(pl.col("left").is_in(batch[ROW][others].implode())).then("left").otherwise("right")
    links = links.select(
        member.alias(ROW), pl.col("score").alias("_score"), *(pl.col(a).alias(b) for a, b in scores.items())
    )
    leaders = batch[canonical]
    keys = batch.select(ROW, _key_in="position", _key_out=leaders["position"]).join(
        links, on=ROW, how="left", maintain_order="left"
    )
    rounded = pl.col("_score", *scores.values()).cast(pl.Float64).fill_null(1).round(4)
    added = keys.with_columns(rounded, *(leaders[name].alias(new) for name, new in typed.items()))
    return added.select(ROW, "_key_in", "_key_out", "_score", *typed.values(), *scores.values())
