from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any, Literal, Self

import polars as pl
from pydantic import BeforeValidator, Field, model_validator

from qkb.base import KnowledgeBase
from qkb.errors import OnefoldError
from transforms.context import Context
from transforms.conversion import as_text, read_as
from transforms.keys import Loosely, key_of
from transforms.settings import Column, Name, SecondColumn
from transforms.step import OUT, Reach, Step, listed
from transforms.table import HIDDEN, ORIGIN, ROW, Table

LEFT_UNMATCHED, RIGHT_UNMATCHED = "left_unmatched", "right_unmatched"
MOST_ROWS, MOST_GROWTH = 50_000_000, 20  # a join is refused when it is past both
_RIGHT, _PARTNERS = f"{HIDDEN}right ", f"{HIDDEN}partners"
_KINDS = {
    "left": "All left rows",
    "inner": "Only rows that match",
    "right": "All right rows",
    "full": "All rows of both",
    "semi": "Left rows that match, as they are",
    "anti": "Left rows that do not match",
    "cross": "Every left row with every right row",
}


def _paired(on: Any) -> Any:
    """A column that both sides have need be named only once."""
    names = [on] if isinstance(on, str) else on
    is_list = isinstance(names, list) and all(isinstance(name, str) for name in names)
    return {name: name for name in names} if is_list else on


class Join(Step):
    """Puts the rows of two tables side by side where their keys are equal.

    A blank key matches nothing. Rows without a partner also go to the outputs "left_unmatched" and "right_unmatched".
    """

    title = "Join"
    keywords = "lookup vlookup xlookup merge combine inner left right outer full anti cross"
    inputs = ("left", "right")

    on: Annotated[dict[Column, SecondColumn], BeforeValidator(_paired)] = Field(
        default={},
        title="Keys",
        description="Each column of the left table with the one of the right table that it must equal.",
        json_schema_extra={"when": {"how": [kind for kind in _KINDS if kind != "cross"]}},
    )
    how: Literal["left", "inner", "right", "full", "semi", "anti", "cross"] = Field(
        default="left", title="Keep", description="Which rows the result has.", json_schema_extra={"labels": {**_KINDS}}
    )
    loosely: Loosely = False
    suffix: Name = Field(
        default="_right",
        title="Suffix",
        description="For a right column whose name the left table has too.",
        json_schema_extra={"advanced": True},
    )

    @model_validator(mode="after")
    def _has_keys(self) -> Self:
        if not self.on and self.how != "cross":
            raise ValueError('Fill in "Keys" (on).')
        return self

    @property
    def ports(self) -> tuple[str, ...]:
        return (OUT,) if self.how == "cross" else (OUT, LEFT_UNMATCHED, RIGHT_UNMATCHED)

    @property
    def reach(self) -> Reach:
        return "table"

    @classmethod
    def starting_settings(cls, samples: Sequence[pl.DataFrame], knowledge: KnowledgeBase) -> dict[str, Any]:
        """The two columns that share the most values, or else a heading."""
        if len(samples) < 2:
            return {}
        left, right = ({c.name: set(c.drop_nulls().cast(pl.String)) for c in sample[:, :100]} for sample in samples[:2])
        scores = {
            (one, other): (len(left[one] & right[other]) + 0.5) * 3 - 1 if one.casefold() == other.casefold()
            else len(left[one] & right[other])
            for one in left for other in right
        }  # fmt: skip
        best = max(scores, key=scores.__getitem__)
        return {"on": dict([best])} if scores[best] else {}

    def caption(self) -> str:
        keys = [one if one == other else f"{one} = {other}" for one, other in self.on.items()]
        return _KINDS["cross"] if self.how == "cross" else f"{self.how.title()} join on {listed(keys)}"

    def run(self, context: Context, tables: Sequence[Table]) -> dict[str, Table]:
        left, right = tables
        if self.how == "cross":
            _refuse_explosion(left.count() * right.count(), tables)
            return {OUT: self._side_by_side(left, right, [], in_order=False)[0]}
        pairs = {f"{HIDDEN}key{place}": self._keys(left, right, *pair) for place, pair in enumerate(self.on.items())}
        keys = list(pairs)
        left, right = (side.with_columns(**{key: pairs[key][n] for key in keys}) for n, side in enumerate(tables))
        outputs = {
            port: one.join(other.select(*keys), keys, "anti").drop(*keys)
            for port, one, other in ((LEFT_UNMATCHED, left, right), (RIGHT_UNMATCHED, right, left))
            if context.wants(port)
        }
        if self.how in ("semi", "anti"):
            result = left.join(right.select(*keys), keys, self.how).drop(*keys)
            matched = result.count() if self.how == "semi" else left.count() - result.count()
        else:
            surplus = self._surplus(context, left, right, keys)
            result, pairs_made = self._side_by_side(left, right, keys, self.how in ("left", "inner") and not surplus)
            matched = pairs_made - surplus
        self._report(context, left, right, matched)
        return {OUT: result, **outputs}

    def _keys(self, left: Table, right: Table, one: str, other: str) -> list[pl.Expr]:
        """Where the two are written differently, as 1,5 and 1.5 are, their values are compared."""
        sides = (left, one), (right, other)
        spellings = [_spelling(*side) for side in sides]
        if spellings[0] == spellings[1]:
            return [key_of(table, column, self.loosely) for table, column in sides]
        kinds = {table.reading(column).kind for table, column in sides}
        keys = []
        for table, column in sides:
            key = as_text(key_of(table, column, self.loosely), table.schema[column])
            if kinds == {"number"}:
                key = (
                    read_as(table, column, "number", lenient=True)
                    .cast(pl.String)
                    .str.replace(r"\.0*$|(\.\d*[1-9])0+$", "$1")
                    .fill_null(key)
                )
            elif kinds == {"date"}:
                key = read_as(table, column, "date", lenient=True).dt.epoch("us").cast(pl.String).fill_null(key)
            keys.append(key)
        return keys

    def _surplus(self, context: Context, left: Table, right: Table, keys: Sequence[str]) -> int:
        """The rows that several partners for one left row will add, counted before they are made."""
        repeated = right.select(*keys).per_group(keys, partial(_repeated, keys))
        if not repeated.count():
            return 0
        partners = pl.col(_PARTNERS).cast(pl.Int64)
        found = left.select(ROW, *keys).join(repeated, keys).totals({"several": partners > 1, "added": partners - 1})
        if found["added"]:
            _refuse_explosion(found["several"] + found["added"], [left, right])
            context.warn(
                f"Rows multiply: {found['several']:,} of the left rows have several partners, which adds "
                f"{found['added']:,} to the result. To avoid that, remove the right table's duplicates."
            )
        return found["added"]

    def _report(self, context: Context, left: Table, right: Table, matched: int) -> None:
        if not matched and left.count() and right.count():
            advice = "" if self.loosely else ', or set "Ignore letter case and outer spaces" (loosely)'
            context.warn(f"No row has a partner. Check the keys{advice}.")
        elif alone := left.count() - matched:
            context.note(f"{alone:,} of {left.count():,} left rows have no partner.")

    def _side_by_side(self, left: Table, right: Table, keys: Sequence[str], in_order: bool) -> tuple[Table, int]:
        """And how many of its rows are from both sides."""
        shared = [one for one, other in self.on.items() if keys and one.casefold() == other.casefold()]
        names = {name: _RIGHT + name for name in (ROW, ORIGIN, *(self.on[name] for name in shared))}
        for name in right.columns:
            new = name
            while name not in names and (
                new in left.schema or new in names.values() or (new != name and new in right.schema)
            ):
                new += self.suffix
            names.setdefault(name, new)
        right = right.select(*names, *keys).rename(names)
        both = left.join(right, keys, "full" if self.how == "right" else self.how)
        pairs = both.totals({"pairs": pl.col(ROW).is_not_null() & pl.col(_RIGHT + ROW).is_not_null()})["pairs"]
        if self.how == "right":
            both = both.filter(pl.col(_RIGHT + ROW).is_not_null())
        if self.how in ("right", "full"):
            both = both.with_columns(
                *(_either(both, name, names[self.on.get(name, name)]) for name in (*shared, ORIGIN))
            )
        if not in_order:
            order = [pl.col(ROW), pl.col(_RIGHT + ROW)]
            both = both.order(order[::-1] if self.how == "right" else order)
        return both.select(*both.columns, *(name for name in left.hidden if name not in keys)), pairs


def _repeated(keys: Sequence[str], batch: pl.DataFrame) -> pl.DataFrame:
    return batch.drop_nulls().group_by(keys).len(_PARTNERS).filter(pl.col(_PARTNERS) > 1)


def _spelling(table: Table, column: str) -> tuple[object, ...]:
    pinned = table.readings.get(column)
    return (table.schema[column], pinned.decimal, pinned.date_order) if pinned else (table.schema[column], None, None)


def _either(table: Table, one: str, other: str) -> pl.Expr:
    if table.schema[one] == table.schema[other]:
        return pl.coalesce(one, other)
    return pl.coalesce(as_text(pl.col(name), table.schema[name]) for name in (one, other))


def _refuse_explosion(rows: int, tables: Sequence[Table]) -> None:
    if rows > max(MOST_ROWS, MOST_GROWTH * sum(table.count() for table in tables)):
        raise OnefoldError(
            f"The result would have {rows:,} rows, since so many share a key. "
            "Add a key that tells them apart, or remove duplicates from one of the tables."
        )
