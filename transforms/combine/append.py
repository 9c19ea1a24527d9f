from collections.abc import Sequence
from typing import Annotated, Any

import polars as pl
from pydantic import Field

from qkb.base import KnowledgeBase
from qkb.errors import OnefoldError
from qkb.readings import Reading
from transforms.context import Context
from transforms.settings import AnyColumn, NewColumn
from transforms.step import Reach, Step, listed
from transforms.table import ROW, Table

_YEAR_LAST, _WITH_COMMA = r"^\s*\d\d?[-/. ]+\d\d?[-/. ]+\d", r"^\W*[\d. ']*\d,\d[\d,.]*\W*$"
_SAMPLE = 300


class Append(Step):
    """Stacks tables, column under column of the same name.

    Case and outer spaces in a name do not count. A column that an input lacks is blank in its rows. Where the inputs
    write dates or numbers in different ways, they are rewritten in one.
    """

    title = "Append"
    keywords = "union stack concatenate combine sources merge files"
    more_inputs = True

    columns: dict[NewColumn, Annotated[list[AnyColumn], Field(min_length=1)]] = Field(
        default={},
        title="Same column, other names",
        description="A column's name in the result, and the names that the inputs have for it.",
        json_schema_extra={"item": "column"},
    )
    source: NewColumn | None = Field(
        default=None,
        title="Source column",
        description="A new column that says which input each row came from.",
        json_schema_extra={"placeholder": "None"},
    )
    names: list[str] = Field(
        default=[],
        title="Names of the sources",
        description="For the source column, in the order of the inputs. Without them, the steps' names are used.",
        json_schema_extra={"advanced": True, "item": "name"},
    )

    @property
    def reach(self) -> Reach:
        return "table"

    @classmethod
    def starting_settings(cls, samples: Sequence[pl.DataFrame], knowledge: KnowledgeBase) -> dict[str, Any]:
        taken = {_plain(name) for sample in samples for name in sample.columns}
        return {} if "source" in taken else {"source": "source"}

    def caption(self) -> str:
        return "Stack the inputs" + (
            f", joining up {listed(list(self.columns))}" if self.columns else " by column name"
        )

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        if self.names and len(self.names) != len(tables):
            raise OnefoldError(f"It has {len(tables)} inputs and {len(self.names)} names for them. Name each input.")
        names = self.names or _distinct(context.input_names)
        tables = self._renamed(tables, names)
        columns = list(dict.fromkeys(column for table in tables for column in table.columns))
        for name, table in zip(names, tables, strict=True):
            if self.source:
                table.refuse_existing(self.source)
            if lacking := [f'"{column}"' for column in columns if column not in table.schema]:
                context.note(f"{name} has no {listed(lacking, 6)}: blank in its rows.")
        tables = _written_alike(context, tables, columns)
        columns += dict.fromkeys(column for table in tables for column in table.hidden)
        types = {column: _common([t.schema[column] for t in tables if column in t.schema]) for column in columns}
        parts, first_row = [], 0
        for name, table in zip(names, tables, strict=True):
            cells = [(pl.col(c) if c in table.schema else pl.lit(None)).cast(types[c]).alias(c) for c in columns]
            cells += [pl.lit(name).alias(self.source)] if self.source else []
            parts.append(table.select(*cells).with_columns(pl.col(ROW) + first_row))
            first_row += _last_row(table) + 1
        context.report.found["sources"] = {name: table.count() for name, table in zip(names, tables, strict=True)}
        stacked = parts[0].union(*parts[1:])
        return stacked.with_readings({self.source: Reading(kind="text")} if self.source else {})

    def _renamed(self, tables: Sequence[Table], names: Sequence[str]) -> list[Table]:
        mapped = {_plain(old): new for new, olds in self.columns.items() for old in (new, *olds)}
        spellings: dict[str, str] = {}
        renamed = []
        for name, table in zip(names, tables, strict=True):
            plain = [_plain(column) for column in table.columns]
            new: dict[str, str] = {}
            for column, bare in zip(table.columns, plain, strict=True):
                # Where one table has both "id" and "ID", case is all that tells them apart.
                target = mapped.get(bare) or (column if plain.count(bare) > 1 else spellings.setdefault(bare, column))
                if rival := next((old for old, taken in new.items() if taken == target), None):
                    raise OnefoldError(f'In {name}, both "{rival}" and "{column}" would become "{target}". Keep one.')
                new[column] = target
            renamed.append(table.rename(new))
        return renamed


def _last_row(table: Table) -> int:
    return int(table.map(lambda batch: batch.select(pl.max(ROW))).collect().max().item() or 0)


def _plain(name: str) -> str:
    return name.strip().casefold()


def _distinct(names: Sequence[str]) -> list[str]:
    """Two ports of one step are two sources."""
    return [f"{name} {place}" if names.count(name) > 1 else name for place, name in enumerate(names, 1)]


def _common(types: Sequence[pl.DataType]) -> pl.DataType:
    """Text holds whatever no narrower type holds without loss."""
    kinds = {dtype for dtype in types if dtype != pl.Null}
    if len(kinds) == 1:
        return kinds.pop()
    return pl.Int64() if kinds and all(dtype.is_signed_integer() for dtype in kinds) else pl.String()


def _written_alike(context: Context, tables: Sequence[Table], columns: Sequence[str]) -> list[Table]:
    """One column has one reading, so 03/04 from two countries cannot both stay as they are."""
    tables = list(tables)
    for column in _may_differ(tables, columns):
        readings = {place: table.reading(column) for place, table in enumerate(tables) if column in table.schema}
        readings = {place: each for place, each in readings.items() if each.kind != "text" and not each.ambiguous}
        marks = {each.decimal for each in readings.values() if each.kind == "number" and not each.whole}
        orders = {each.date_order for each in readings.values() if each.kind == "date"} - {"year_first", None}
        if len(marks) < 2 and len(orders) < 2:
            continue
        for place, reading in readings.items():
            if tables[place].schema[column] == pl.String:
                rewritten = reading.value(column).cast(pl.String).str.strip_suffix(".000000")
                plain = Reading(content=reading.content)
                tables[place] = tables[place].with_columns(pl.coalesce(rewritten, column).alias(column))
                tables[place] = tables[place].with_readings({column: plain})
        how = "year first" if len(orders) > 1 else "with a decimal point"
        context.note(f'The inputs write "{column}" in different ways, so all of it is now written {how}.')
    return tables


def _may_differ(tables: Sequence[Table], columns: Sequence[str]) -> list[str]:
    """By a sample, since settling a reading takes a look at every value."""
    doubtful: set[str] = set()
    for table in tables:
        for texts in table.sample(_SAMPLE).select(pl.col(pl.String)):
            if texts.str.contains(f"{_YEAR_LAST}|{_WITH_COMMA}").any():
                doubtful.add(texts.name)
    return [column for column in columns if column in doubtful]
