"""Links the rows that a rule holds for. Rows that a rule cannot tell apart are compared once."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

import numpy as np
import polars as pl

from transforms.matching.candidates import Places
from transforms.matching.links import CONTENT, LINK, SOURCE, Comparison, Matches, Task
from transforms.matching.rules import alike
from transforms.matching.rules.criteria import VALUE, Criterion, Verdict, reaches
from transforms.matching.rules.fitting import FittedRule
from transforms.matching.rules.pairing import compared
from transforms.matching.rules.vagueness import Aspect, without_vague_links
from transforms.table import ROW, Table

SURE = 0.85  # the score below which a match is worth a look


class Judge:
    """Applies rules to pairs of rows, given as their fields. It can be sent to other processes."""

    def __init__(self, rules: Sequence[FittedRule], task: Task) -> None:
        self.rules, self.across = rules, task.scope in ("across", "one_to_one")
        self.criteria = list(dict.fromkeys(criterion for rule in rules for criterion in rule.criteria))
        self.traced = list(dict.fromkeys(each.column for each in self.criteria)) if task.traced else []
        self.aspects = {
            (criterion, part): Aspect(self.name(criterion, part), self.name(criterion, certain))
            for criterion in self.criteria
            if isinstance(criterion, alike.Alike)
            for part, certain in ((VALUE, alike.CERTAIN), *((part, part) for part in criterion.parts))
        }

    def name(self, criterion: Criterion, field: str = "") -> str:
        return f"{self.criteria.index(criterion)}/{field}"

    def read(self, batch: pl.DataFrame) -> pl.DataFrame:
        fields = [each.alias(self.name(c, each.name)) for c in self.criteria for each in c.read(batch)]
        source = batch[SOURCE] if SOURCE in batch.columns else pl.lit(0, pl.Int64).alias(SOURCE)
        read = batch.select(ROW).with_columns(source, *fields)
        return read.with_columns(read.drop(ROW).hash_rows().alias(CONTENT))

    def fields(self, frame: pl.DataFrame, criterion: Criterion) -> pl.DataFrame:
        prefix = self.name(criterion)
        return pl.DataFrame(
            {name.removeprefix(prefix): frame[name] for name in frame.columns if name.startswith(prefix)}
        )

    def links(self, frame: pl.DataFrame, left: Places, right: Places, number: int) -> pl.DataFrame:
        """The pairs that the rule holds for."""
        rule, rows, sources = self.rules[number], frame[ROW].to_numpy(), frame[SOURCE].to_numpy()
        distinct = sources[left] != sources[right] if self.across else rows[left] != rows[right]
        left, right = left[distinct], right[distinct]
        left, right = np.where(rows[left] < rows[right], (left, right), (right, left))

        def verdict(criterion: Criterion) -> Verdict:
            fields = self.fields(frame, criterion)
            return criterion.judge(fields[left], fields[right])

        pairs = pl.DataFrame({"left": rows[left], "right": rows[right], "score": np.ones(len(left), np.float32)})
        for criterion in sorted(rule.required, key=lambda each: not each.is_exact):
            found = verdict(criterion)
            pairs = self._noted(pairs, criterion, found).with_columns(score=pl.min_horizontal("score", found.score))
            pairs, left, right = pairs.filter(found.holds), left[found.holds], right[found.holds]
        if rule.weights:
            earned, possible = np.zeros(len(left), np.float32), np.zeros(len(left), np.float32)
            waiting = sum(weight for _, weight in rule.weights)
            for criterion, weight in sorted(rule.weights, key=lambda each: -each[1]):
                found, filled = verdict(criterion), frame[self.name(criterion, VALUE)].is_not_null().to_numpy()
                counts = (filled[left] / 2 + filled[right] / 2) if rule.lenient else np.ones(len(left))
                earned, possible = earned + weight * found.score * found.holds, possible + weight * counts
                waiting -= weight
                best = ((earned + waiting) / np.maximum(possible + waiting, 1e-9)).astype(np.float32)
                alive = reaches(best, rule.minimum) & (found.holds | (counts == 0) | (not rule.lenient))
                pairs = self._noted(pairs, criterion, found).with_columns(score=best).filter(alive)
                left, right, earned, possible = left[alive], right[alive], earned[alive], possible[alive]
        return self.completed(pairs, number, twin=False)

    def completed(self, pairs: pl.DataFrame, number: int, twin: bool) -> pl.DataFrame:
        """With every column of a link."""
        types: dict[str, pl.DataType] = {**LINK, **{f"{name} score": pl.Float32() for name in self.traced}}
        types |= {aspect.leaning: pl.Int8() for aspect in self.aspects.values()}
        pairs = pairs.with_columns(pl.col("score").round(4), rule=number, twin=twin)
        return pairs.with_columns(pl.lit(None).alias(n) for n in types if n not in pairs.columns).select(
            pl.col(name).cast(dtype) for name, dtype in types.items()
        )

    def own_score(self, rule: FittedRule) -> pl.Expr:
        """What a row scores against its copy; null if that is no match, for then it has none."""
        filled = {each: pl.col(self.name(each, VALUE)).is_not_null() for each in rule.criteria}
        holds, score = pl.all_horizontal(True, *(filled[each] for each in rule.required)), pl.lit(1.0)
        if rule.lenient and rule.weights:
            holds &= pl.any_horizontal(filled[each] for each, _ in rule.weights)
        elif rule.weights:
            total = sum(weight for _, weight in rule.weights)
            score = pl.sum_horizontal(filled[each] * weight for each, weight in rule.weights) / total
        return pl.when(holds, score >= rule.minimum - 1e-6).then(score)

    def _noted(self, pairs: pl.DataFrame, criterion: Criterion, found: Verdict) -> pl.DataFrame:
        notes = [
            pl.Series(aspect.leaning, found.leanings[part] * found.holds)
            for (owner, part), aspect in self.aspects.items()
            if owner == criterion and part in found.leanings
        ]
        if self.traced:
            notes.append(pl.Series(f"{criterion.column} score", found.score.round(4)))
        return pairs.with_columns(notes)


class RuleMatcher:
    def __init__(self, rules: Sequence[FittedRule], task: Task, note: Callable[[str], None]) -> None:
        self.task, self.judge, self.note = task, Judge(rules, task), note

    @cached_property
    def fields(self) -> Table:
        return self.task.rows.map(self.judge.read)

    def matches(self) -> Matches:
        first, *others = (self._links(number) for number in range(len(self.judge.rules)))
        every = first.union(*others)
        links, undecided = without_vague_links(every, self.fields, list(self.judge.aspects.values()))
        names = [rule.name for rule in self.judge.rules]
        # Where a rule tells Jr from Sr, no other rule joins them: one letter apart, they pass any test for typos.
        traits = {a.field: f"Jr or Sr in {c.column}" for (c, part), a in self.judge.aspects.items() if part == "suffix"}
        facts = self.fields.select(ROW, CONTENT, *traits)
        misses = every if self.task.traced else None  # those that were too vague to hold are among them
        return Matches(names, links, facts, traits, near_misses=misses, undecided=undecided, sure=SURE)

    def compare(self, left: int, right: int) -> list[Comparison]:
        rows = self.task.rows.filter(pl.col(ROW).is_in([left, right])).collect()
        rows = rows if left < right else rows.reverse()
        read, found = self.judge.read(rows), []
        for rule in self.judge.rules:
            earned = possible = 0.0
            for criterion, weight in (*((each, None) for each in rule.required), *rule.weights):
                a, b = (self.judge.fields(read, criterion)[place] for place in (0, 1))
                verdict, blanks = criterion.judge(a, b), a[VALUE].null_count() + b[VALUE].null_count()
                words = (None, "one is blank", "both are blank")[blanks] or criterion.finding(a, b)
                holds, share = bool(verdict.holds[0]), None
                if weight is not None:
                    share = weight * float(verdict.score[0]) * holds
                    earned, possible = earned + share, possible + weight * (1 - blanks / 2 * rule.lenient)
                    words += f": earns {share:.3g} of {weight:g}"
                elif not (holds or blanks or words == "different"):
                    words += f", and must {criterion.demand}"
                values = rows[criterion.column].cast(pl.String)
                found.append(Comparison(rule.name, criterion.column, values[0], values[1], words, holds, share))
            if possible:
                score = earned / possible
                words = f"{score * 100:.3g}, and must be {rule.minimum * 100:g}"
                found.append(Comparison(rule.name, "Score", None, None, words, score >= rule.minimum - 1e-6))
        return found

    def _links(self, number: int) -> Table:
        judge, rule = self.judge, self.judge.rules[number]
        own = [name for name in self.fields.schema if name.startswith(tuple(map(judge.name, rule.criteria)))]
        seen = own if self.task.scope == "all" else [*own, SOURCE]
        rows = self.fields.select(ROW, SOURCE, *own, score=judge.own_score(rule).cast(pl.Float32))
        rows = rows.filter(pl.col("score").is_not_null())
        rows = rows.per_group(seen, lambda batch: batch.with_columns(left=pl.col(ROW).min().over(seen)))
        traced = {
            f"{c.column} score": pl.col(judge.name(c, VALUE)).is_not_null() for c in rule.criteria if judge.traced
        }
        twins = rows.filter(pl.col("left") != pl.col(ROW)).select("left", "score", right=ROW, **traced)
        twins = twins.map(partial(judge.completed, number=number, twin=True))
        if not (judge.across or rule.weights) and all(each.is_exact for each in rule.required):
            return twins
        firsts = rows.filter(pl.col("left") == pl.col(ROW))
        firsts = firsts.select(ROW, SOURCE, *own, pl.struct(seen).hash().alias(CONTENT))
        compare = partial(judge.links, number=number)
        links, skipped = compared(firsts, rule, judge.fields, compare, self.task.scope == "within")
        if skipped:
            self.note(skipped)
        return twins.union(links.per_group(["left"], lambda batch: batch.unique(["left", "right"])))
