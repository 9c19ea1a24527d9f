"""Applies what the parts of a composite domain imply of each other."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import polars as pl

from qkb.domains.model import Implication
from qkb.text import fold
from transforms.table import HIDDEN, Table

_IMPLIED = pl.Schema({"allowed": pl.List(pl.String), "replaces": pl.List(pl.String), "condition": pl.String()})


def verdict_column(column: str, field: str) -> str:
    """Where a part of a column's verdict is kept while the step runs."""
    return f"{HIDDEN}{field}:{column}"


def with_implications(table: Table, implications: Sequence[Implication], columns: Mapping[str, str]) -> Table:
    """`columns` has the column of each part that is present. What one kind of implication fills in, the next sees."""
    kinds: dict[tuple[str, ...], list[Implication]] = defaultdict(list)
    for implied in implications:
        kinds[*sorted(implied.when), *implied.then].append(implied)
    for parts, alike in kinds.items():
        if set(parts) <= columns.keys():
            table = _apply(table, alike, {part: columns[part] for part in parts[:-1]}, columns[parts[-1]])
    return table


def _apply(table: Table, implications: Sequence[Implication], given: Mapping[str, str], target: str) -> Table:
    rows = [(*implied.then.values(), implied.replaces, implied.condition) for implied in implications]
    conditions = [fold(pl.Series(f"when {part}", [implied.when[part] for implied in implications])) for part in given]
    keys = [condition.name for condition in conditions]
    lookup = pl.DataFrame(rows, schema=_IMPLIED, orient="row").with_columns(conditions).unique(keys, keep="first")
    fields = {field: verdict_column(target, field) for field in ("value", "status", "proposal", "condition")}

    def apply(batch: pl.DataFrame) -> pl.DataFrame:
        known = [_settled(batch, column).alias(f"when {part}") for part, column in given.items()]
        now = batch.select(*known, **{f"old_{field}": name for field, name in fields.items()})
        now = now.join(lookup, on=keys, how="left", maintain_order="left")
        now = now.with_columns(folded=fold(now["old_value"]).fill_null(""))
        changes = now.select(**_changes())
        return batch.with_columns(
            pl.when(changes["applies"]).then(changes[field]).otherwise(name).alias(name)
            for field in changes.columns[1:]
            for name in [verdict_column(target, field)]
        )

    return table.map(apply)


def _settled(batch: pl.DataFrame, column: str) -> pl.Series:
    """A value that is in doubt implies nothing."""
    in_doubt = batch[verdict_column(column, "status")].is_in(["Suggested", "Invalid"]).fill_null(False)
    return fold(batch[verdict_column(column, "value")]).set(in_doubt, None)


def _changes() -> dict[str, pl.Expr]:
    """A blank or invalid value is replaced. Any other may be right, as London in Canada is, and is only questioned."""
    value, allowed = pl.col("old_value"), pl.col("allowed")
    folded = allowed.list.eval(pl.element().map_batches(fold, pl.String, is_elementwise=True).fill_null(""))
    confirmed = allowed.list.contains(pl.col("old_proposal")) & (pl.col("old_status") == "Suggested")
    named = allowed.list.filter(pl.element() != "")
    implied = pl.when(confirmed).then("old_proposal").otherwise(named.list.first())
    replaced = pl.col("replaces").list.contains(value.fill_null(""))
    lacking = value.is_null() | (pl.col("old_status") == "Invalid")
    sure = (confirmed | replaced | (lacking & (named.list.len() == 1))).fill_null(False)
    return {
        "applies": (~folded.list.contains(pl.col("folded")) & implied.is_not_null()).fill_null(False),
        "value": pl.when(sure).then(implied).otherwise(value),
        "status": pl.when(sure).then(pl.lit("Corrected")).otherwise(pl.lit("Suggested")),
        "confidence": pl.when(sure).then(1.0).otherwise(0.75),
        "reason": pl.format('Should be "{}" where {}', implied, "condition"),
        "proposal": implied,
        "condition": pl.col("condition"),
    }
