from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

import polars as pl
from pydantic import Field

from qkb.base import KnowledgeBase
from qkb.cleansing.subjects import Subject, subjects
from qkb.content import CONTENT_TITLES, Content, definition_of, guess_columns
from qkb.definition import Hints
from qkb.errors import OnefoldError
from qkb.placeholders import PLACEHOLDER
from qkb.readings import Reading
from transforms.context import Context
from transforms.quality._hints import BY_COUNTRY, DATES, Locale, fit
from transforms.settings import Column, Settings
from transforms.step import OUT, Step, listed
from transforms.table import HIDDEN, ORIGIN, ROW, ROWS_PER_SOURCE, Table

if TYPE_CHECKING:
    from qkb.cleansing.cleanser import Cleanser

CHANGES = "changes"
_TYPED, _PROBLEM = f"{HIDDEN}typed ", f"{HIDDEN}problem "
_SAMPLE = 1000
_ADVANCED: dict[str, Any] = {"advanced": True}


class _Cleansing(Settings):
    columns: dict[Column, Content] = Field(
        default={},
        title="Columns",
        description="What each column holds. Others are left alone. If none is listed, all are guessed.",
        json_schema_extra={"labels": {**CONTENT_TITLES}},  # type: ignore[dict-item]
    )
    casing: Literal["mixed", "upper", "lower"] = Field(
        default="mixed", title="Case", description="Of names, firms, job titles and addresses in the STD_ columns."
    )
    diacritics: Literal["keep", "remove"] = Field(
        default="keep", title="Accents", description="Removing them makes Müller Muller."
    )
    script: Literal["keep", "latin"] = Field(
        default="keep",
        title="Other scripts",
        description="In Latin letters, Ольга is Olga. Matching always uses the script as typed.",
        json_schema_extra={"labels": {"latin": "Write in Latin letters"}},
    )
    honorific: bool = Field(
        default=True,
        title="Add Mr or Ms",
        description="For a name without a title, where a gender column or the given name leaves no doubt.",
    )
    key: Column | None = Field(
        default=None,
        title="Row id",
        description="A column that names each row in the table of changes, beside its number.",
        json_schema_extra=_ADVANCED,
    )


class Cleanse(Locale, _Cleansing, Step):
    """Reads names, firms, addresses and contact details in any layout, and adds them in one standard layout.

    STD_ columns are for display and MATCH_ columns for matching. The second output says, for each row and field,
    what changed and what could not be read.
    """

    title = "Cleanse"
    keywords = "clean all data cleanse standardize parse address person firm content type"

    @property
    def ports(self) -> tuple[str, ...]:
        return OUT, CHANGES

    @property
    def knows_columns(self) -> bool:
        return bool(self.columns)

    @classmethod
    def starting_settings(cls, samples: Sequence[pl.DataFrame], knowledge: KnowledgeBase) -> dict[str, Any]:
        return {"columns": _guessed(samples[0], knowledge)} if samples else {}

    def caption(self) -> str:
        return f"Cleanse {listed(list(self.columns)) or 'every column that is recognised'}"

    def run(self, context: Context, tables: Sequence[Table]) -> Table | dict[str, Table]:
        [table] = tables
        cleanser = self._cleanser(context, table)
        add = partial(_with_fields, cleanser, context.wants(CHANGES))
        before, table = table.schema, table.map(add)
        new = [name for name in table.schema if name not in before]
        fields = [name.removeprefix(_PROBLEM) for name in new if name.startswith(_PROBLEM)]
        _count_unread(context, table, fields)
        shown = [name for name in new if not name.startswith(HIDDEN)]
        readings = {name: Reading(kind="text") for name in shown if "_DATE" not in name}
        readings |= {name: Reading(kind="text", content="text") for name in shown if name.startswith("MATCH_")}
        results = {OUT: table.drop(*(name for name in new if name not in shown)).with_readings(readings)}
        if context.wants(CHANGES):
            results[CHANGES] = table.map(partial(_changes, fields, self.key)).order()
        return results

    def _cleanser(self, context: Context, table: Table) -> Cleanser:
        from qkb.cleansing.cleanser import Cleanser, Style

        knowledge = context.knowledge
        contents = self.columns or _guessed(table.sample(_SAMPLE).select(table.columns), knowledge)
        if not self.columns and contents:
            context.report.found["settings"] = {"columns": contents}
            guesses = (f'"{column}" as {CONTENT_TITLES[content].lower()}' for column, content in contents.items())
            context.note(f"Read {', '.join(guesses)}.")
        if self.country_column:
            contents = {self.country_column: "country", **contents}
        found = subjects(contents)
        if not found and (self.columns or table.count()):
            raise OnefoldError(
                "No column is known to hold a name, a firm, an address, a date or contact details. "
                'Say what each holds under "Columns".'
            )
        home = knowledge.country_code(self.country) if self.country else None
        hints: dict[str, Hints] = {}
        for column in _used(found):
            if (definition := definition_of(contents[column])) in (*BY_COUNTRY, *DATES):
                hints[column] = fit(context, table, column, definition, self, quietly=True).hints
        style = Style(self.casing, self.diacritics == "keep", self.script == "latin", self.honorific)
        return Cleanser(knowledge, found, hints, home, style)


def _guessed(sample: pl.DataFrame, knowledge: KnowledgeBase) -> dict[str, Content]:
    """Ids are left alone unless the user lists them."""
    contents = guess_columns(sample, knowledge)
    used = _used(subjects(contents))
    return {column: content for column, content in contents.items() if column in used and content != "identifier"}


def _used(found: list[Subject]) -> list[str]:
    return [column for subject in found for columns in subject.columns.values() for column in columns]


def _with_fields(cleanser: Cleanser, with_typed: bool, batch: pl.DataFrame) -> pl.DataFrame:
    standard: dict[str, pl.Series] = {}
    matching: dict[str, pl.Series] = {}
    hidden = {}
    for subject, done in cleanser.cleanse(batch):
        standard |= {f"STD_{name}{subject.ending}": values for name, values in done.standard.items()}
        matching |= {f"MATCH_{name}{subject.ending}": values for name, values in done.matching.items()}
        for name, source in done.sources.items():
            hidden[f"{_PROBLEM}STD_{name}{subject.ending}"] = source.problem
            if with_typed:
                hidden[f"{_TYPED}STD_{name}{subject.ending}"] = source.typed
    if taken := [name for name in (*standard, *matching) if name in batch.columns]:
        raise OnefoldError(f'There is a column "{taken[0]}" already. Rename or drop it first.')
    return batch.with_columns(**standard, **matching, **hidden)


def _count_unread(context: Context, table: Table, fields: list[str]) -> None:
    counts = table.totals({field: pl.col(_PROBLEM + field) != PLACEHOLDER for field in fields})
    context.report.found["unreadable"] = counts
    if unread := [f"{count:,} in {field}" for field, count in counts.items() if count]:
        context.note(f'Could not be read and stay as typed: {", ".join(unread)}. The output "{CHANGES}" says why.')


def _changes(fields: list[str], key: str | None, batch: pl.DataFrame) -> pl.DataFrame:
    """A row for each field that changed or could not be read. They keep the ROW of theirs, to be ordered by."""
    found: list[pl.DataFrame] = []
    for field in fields:
        before, problem = pl.col(_TYPED + field), pl.col(_PROBLEM + field)
        placeholder = pl.when(problem == PLACEHOLDER).then(pl.lit("placeholder"))
        status = placeholder.when(problem.is_not_null()).then(pl.lit("unreadable")).otherwise(pl.lit("changed"))
        changed = batch.filter(problem.is_not_null() | (before != pl.col(field)))
        about = changed.select(
            pl.col(ROW) * len(fields) + len(found),
            ORIGIN,
            (pl.col(ORIGIN) % ROWS_PER_SOURCE + 1).alias("row"),
            *([pl.col(key).alias("key")] if key else []),
            field=pl.lit(field),
            before=before,
            after=pl.col(field),
            status=status,
            reason=problem,
        )
        found.append(about)
    return pl.concat(found) if found else batch.select(ROW, ORIGIN).clear()
