"""Gives each value a status against one domain."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from qkb.domains.model import Domain
from qkb.placeholders import is_placeholder
from qkb.words import Words
from transforms.correction.nearest import Nearest
from transforms.correction.spelling import Speller

CORRECT_FROM, SUGGEST_FROM = 0.8, 0.7
# `value` is what the cell becomes. `proposal` is the leading value that was put in, or only suggested.
VERDICT = pl.Schema(
    {"value": pl.String, "status": pl.String, "confidence": pl.Float64, "reason": pl.String, "proposal": pl.String}
)
Test = Callable[[pl.Series], pl.Series]

_RANKS = {"invalid": 0, "leading": 1, "synonym": 2, "error": 2}
_SOURCE, _LEADING = pl.col("source"), pl.col("leading")


@dataclass
class Corrector:
    domain: Domain
    words: Words
    rules: Mapping[str, Test] = field(default_factory=dict)  # the domain's, by name: true where broken
    correct_from: float = CORRECT_FROM
    suggest_from: float = SUGGEST_FROM

    @cached_property
    def speller(self) -> Speller:
        return Speller(self.words, self.domain.terms)

    @cached_property
    def listed(self) -> pl.DataFrame:
        """Each `source` that the domain lists, in all its forms, with its `standing` and `leading` value."""
        schema = dict.fromkeys(("source", "standing", "leading"), pl.String)
        listed = pl.DataFrame(list(self.domain.spellings()), schema=schema, orient="row")
        # A known error may name a synonym, or a value that is listed nowhere else.
        leaders = {synonym: leading for leading, synonyms in self.domain.values.items() for synonym in synonyms}
        meant = {old: leaders.get(old, old) for old in set(self.domain.errors.values()) - self.domain.values.keys()}
        unlisted = pl.DataFrame([(new, "leading", new) for new in sorted(meant.values())], schema=schema, orient="row")
        listed = pl.concat([listed.with_columns(_LEADING.replace(meant)), unlisted])
        return listed.hstack(self.speller.forms(listed["source"]))

    @cached_property
    def nearest(self) -> Nearest:
        valid = self.listed.filter(_LEADING.is_not_null())
        trusted = valid.filter(pl.col("standing") == "leading")["source"]
        return Nearest(self.speller, valid["source"], valid["leading"], trusted)

    def judge(self, values: pl.Series) -> pl.DataFrame:
        """A `VERDICT` for each value, row for row. Blanks are null. Each is worked on anew, so give distinct ones."""
        rest = values.to_frame("source").with_row_index("position")
        decided = []
        for stage in (self._exact, self._respelt, self._placeholders, self._alike, self._unknown):
            if rest.height:
                verdicts = stage(rest).select("position", *VERDICT).cast(VERDICT)
                decided.append(verdicts)
                rest = rest.join(verdicts, on="position", how="anti")
        return pl.concat(decided).sort("position").drop("position") if decided else VERDICT.to_frame()

    def corrections(self, values: pl.Series) -> pl.Series:
        """What each value is corrected to; null if it is not."""
        verdicts = self.judge(values)
        return verdicts["value"].set(verdicts["status"].ne_missing("Corrected"), None)

    def _exact(self, values: pl.DataFrame) -> pl.DataFrame:
        return self._looked_up(values, "source")

    def _respelt(self, values: pl.DataFrame) -> pl.DataFrame:
        forms = values.hstack(self.speller.forms(values["source"]))
        by_case = self._looked_up(forms, "folded")
        # N/A is not NA, which is Namibia.
        rest = forms.filter(~is_placeholder(forms["source"], self.words)).join(by_case, on="position", how="anti")
        return pl.concat([by_case, self._looked_up(rest, "loose")])

    def _looked_up(self, values: pl.DataFrame, form: str) -> pl.DataFrame:
        rank = pl.col("standing").replace_strict(_RANKS)
        listed = self.listed.select("standing", "leading", form=form, listed="source")
        found = self.unrejected(values.select("position", "source", form=form).join(listed, on="form"))
        found = found.filter(rank == rank.min().over("position")).sort("position", "leading")
        found = found.with_columns(rival=_LEADING.last().over("position")).filter(
            pl.col("position").is_first_distinct()
        )
        standing, twofold = pl.col("standing"), pl.col("rival") != _LEADING
        cases = [
            (standing == "invalid", "Invalid", pl.lit("Listed as invalid")),
            (twofold, "Suggested", pl.format('Could be "{}" or "{}"', "leading", "rival")),
            (_LEADING == _SOURCE, "Correct", pl.lit("A value of the domain")),
            (standing == "synonym", "Corrected", pl.format('A synonym of "{}"', "leading")),
            (standing == "error", "Corrected", pl.format('A known error for "{}"', "leading")),
            (pl.lit(True), "Corrected", pl.format('Another way to write "{}"', "leading")),
        ]
        return _verdicts(found, cases, pl.when(twofold).then(0.5).otherwise(1.0))

    def _placeholders(self, values: pl.DataFrame) -> pl.DataFrame:
        """They are no misspelling of anything."""
        return self._unknown(values.filter(is_placeholder(values["source"], self.words)))

    def _alike(self, values: pl.DataFrame) -> pl.DataFrame:
        found = self.nearest.candidates(values["source"], min(self.suggest_from, self.correct_from))
        found = found.hstack(values[found["row"]])
        best = self.nearest.best(self.unrejected(found))
        # Once its likeliest reading has been rejected, a value is not corrected to the next.
        rejected = pl.when(_SOURCE.is_in(list(self.domain.different))).then(pl.lit("another change was rejected"))
        best = best.with_columns(doubt=pl.coalesce("doubt", rejected))
        like = pl.format('Similar to "{}"', "leading")
        sure = (pl.col("confidence") >= self.correct_from) & pl.col("doubt").is_null()
        cases = [
            (sure, "Corrected", like),
            (pl.col("elsewhere"), "New", pl.format("{}, but {}", like, "doubt")),
            (pl.lit(True), "Suggested", pl.concat_str(like, "doubt", separator=", but ", ignore_nulls=True)),
        ]
        verdicts = _verdicts(best, cases, pl.when(~pl.col("elsewhere")).then("confidence"))
        unsettled = best.filter(~sure).select("position", "source")
        invalid = self._unknown(unsettled).filter(pl.col("status") == "Invalid")
        return pl.concat([invalid, verdicts.join(invalid, on="position", how="anti")])

    def _unknown(self, values: pl.DataFrame) -> pl.DataFrame:
        """What the domain does not list still gets its terms, and must pass its rules."""
        termed = self.unrejected(values.with_columns(leading=self.speller.with_terms(values["source"])))
        value = values.join(termed, "position", "left", maintain_order="left")["leading"].fill_null(values["source"])
        breaks = [pl.when(test(value)).then(pl.lit(name)) for name, test in self.rules.items()]
        values = values.with_columns(leading=value, broken=pl.coalesce(*breaks, pl.lit(None, pl.String)))
        changed, lists_none = _LEADING != _SOURCE, pl.lit(not self.domain.values)
        cases = [
            (pl.col("broken").is_not_null(), "Invalid", pl.format('Breaks the rule "{}"', "broken")),
            (_SOURCE.is_null(), None, pl.lit(None, pl.String)),
            (changed & lists_none, "Corrected", pl.lit("A term was replaced")),
            (changed, "New", pl.lit("Not in the domain; a term was replaced")),
            (lists_none & pl.lit(bool(self.rules)), "Correct", pl.lit("Passes the rules of the domain")),
            (pl.lit(True), "New", pl.lit("Not in the domain")),
        ]
        verdicts, is_new = _verdicts(values, cases, pl.lit(1.0)), pl.col("status").eq("New")
        return verdicts.with_columns(
            value=pl.when(is_new).then(value).otherwise("value"), confidence=pl.when(~is_new).then("confidence")
        )

    def unrejected(self, found: pl.DataFrame) -> pl.DataFrame:
        pairs = [(value.lower(), leading) for value, others in self.domain.different.items() for leading in others]
        rejected = pl.DataFrame(pairs, schema={"typed": pl.String, "leading": pl.String}, orient="row")
        typed = pl.when(_SOURCE != _LEADING).then(_SOURCE.str.strip_chars().str.to_lowercase())
        return (
            found.with_columns(typed=typed)
            .join(rejected, rejected.columns, "anti", maintain_order="left")
            .drop("typed")
        )


def _verdicts(
    found: pl.DataFrame, cases: Sequence[tuple[pl.Expr, str | None, pl.Expr]], confidence: pl.Expr
) -> pl.DataFrame:
    """The first case that holds gives the status and the reason."""
    status = reason = pl.lit(None, pl.String)
    for holds, its_status, its_reason in reversed(cases):
        status = pl.when(holds).then(pl.lit(its_status, pl.String)).otherwise(status)
        reason = pl.when(holds).then(its_reason).otherwise(reason)
    return found.with_columns(
        value=pl.when(status == "Corrected").then(_LEADING).otherwise(_SOURCE),
        status=status,
        confidence=confidence.cast(pl.Float64),
        reason=reason,
        proposal=pl.when(status.is_in(["Corrected", "Suggested"])).then(_LEADING),
    ).select("position", *VERDICT)
