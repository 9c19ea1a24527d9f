"""What a table seems to need next, with the step that would do it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import polars as pl

from plans.preview.changes import as_text
from plans.preview.summaries import SAMPLE_ROWS, contents
from qkb.base import KnowledgeBase
from qkb.content import Content, definition_of
from qkb.definition import DEFAULT_SENSITIVITY, STRICTEST, Hints
from qkb.readings import Reading, is_blank
from qkb.shapes import letter_shapes
from transforms.context import Context
from transforms.graph import components
from transforms.profiling.wording import several
from transforms.table import Table

_PLURALS: dict[Content, str] = {
    "phone": "phones", "date": "dates", "birth_date": "birth dates", "postcode": "postcodes", "name": "names",
    "given_name": "given names", "family_name": "family names", "organization": "organizations",
    "address": "addresses", "email": "e-mails", "city": "cities", "region": "regions", "country": "countries",
    "url": "web addresses", "job_title": "job titles",
}  # fmt: skip
_FORMATTED = ("phone", "date", "birth_date")
_PERSONAL: tuple[Content, ...] = ("email", "birth_date")
_SHARED: tuple[Content, ...] = ("phone", "address", "street", "postcode")  # a household has them in common
_COMPARED_ROWS = 8000


@dataclass(frozen=True)
class Suggestion:
    text: str
    step_type: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    about: str = ""  # the column, and an example


def cluster_column(columns: Sequence[str]) -> str:
    return next((name for name in reversed(columns) if name.endswith(("cluster_id", "_key_out"))), "")


def suggestions(context: Context, tables: Sequence[Table], seen_to: Sequence[str] = ()) -> list[Suggestion]:
    """The most useful first. Columns that are `seen_to` need no cleaning."""
    [table] = tables
    if not table.count():
        return []
    found = contents(table, context.knowledge)
    untouched = {name: content for name, content in found.items() if name not in seen_to}
    merging = list(_merging(table, found, context.knowledge)) or list(_repeated(table))
    cleaning = _standardizing(table, untouched, context.knowledge)
    plain = [name for name, content in untouched.items() if content not in _PLURALS]
    return [*merging, *cleaning, *_spaced(table, plain), *_empty(table)]


def duplicate_share(table: Table, found: Mapping[str, Content], knowledge: KnowledgeBase) -> float:
    """Of rows that agree with an earlier one in two telling fields: far quicker than matching, and a little lower."""
    column = {content: name for name, content in reversed([*found.items()])}
    namings: tuple[tuple[Content, ...], ...] = (("name",), ("family_name", "given_name"), ("organization",))
    naming = next((parts for parts in namings if all(part in column for part in parts)), ())
    others = [content for content in (*_PERSONAL, *_SHARED) if content in column]
    if not naming and not others:
        return 0
    rows = _with_their_duplicates(table, column[(*naming, *others)[0]])

    def code(content: Content) -> pl.Series:
        definition, values = knowledge[definition_of(content)], as_text(rows[column[content]])
        sensitivity = DEFAULT_SENSITIVITY if content in (*naming, "address", "street") else STRICTEST
        return definition.code(values, sensitivity, definition.fit(values.head(500), Hints())).alias(content)

    codes = pl.DataFrame([code(content) for content in (*naming, *others)]).with_row_index()
    keys: list[tuple[Content, ...]] = [(*naming, other) for other in others if naming]
    keys += [pair for pair in combinations(others, 2) if pair[0] in _PERSONAL]
    keys += [naming] * (naming == ("organization",) and not others)
    if not keys or not codes.height:
        return 0
    links = pl.concat(codes.drop_nulls(key).select("index", first=pl.col("index").min().over(key)) for key in keys)
    joined = components(links["index"], links["first"])
    return (joined.height - joined["component"].n_unique()) / codes.height


def _with_their_duplicates(table: Table, name: str) -> pl.DataFrame:
    """A sample by how the values end: a sample of rows would keep one of a pair and lose the other."""
    frame, stride = table.collect(), table.count() // _COMPARED_ROWS
    if stride < 2:
        return frame
    ending = as_text(frame[name]).str.strip_chars().replace("", None).str.tail(6).str.to_lowercase()
    return frame.filter(ending.hash() % stride == 0).head(4 * _COMPARED_ROWS)


def _merging(table: Table, found: Mapping[str, Content], knowledge: KnowledgeBase) -> Iterator[Suggestion]:
    if name := cluster_column(table.columns):
        ids = table.collect()[name].drop_nulls()
        if (clusters := ids.n_unique()) < len(ids):
            text = f"{len(ids):,} rows in {several(clusters, 'cluster')}: merge them"
            yield Suggestion(text, "survive", {"by": name}, "Makes one golden record of each cluster.")
    elif (share := duplicate_share(table, found, knowledge)) > 0:
        amount = f"About {share:.0%}" if share >= 0.01 else "A few"
        about = "A quick estimate, from rows that agree in a name and one more field. Matching looks closer."
        yield Suggestion(f"{amount} duplicates: find them", "cluster", about=about)


def _standardizing(table: Table, found: Mapping[str, Content], knowledge: KnowledgeBase) -> list[Suggestion]:
    sample, ranked = table.sample(SAMPLE_ROWS), []
    for name, content in found.items():
        if content not in _PLURALS or table.schema[name] != pl.String:
            continue
        definition, values = knowledge[definition_of(content)], sample[name]
        given = Hints(date_order=table.readings.get(name, Reading()).date_order)
        standard = definition.standardize(values, definition.fit(values, given))
        changes = (standard != values).fill_null(False)
        if not changes.any():
            continue
        read = values.filter(standard.is_not_null())
        formats = letter_shapes(read).n_unique() if content in _FORMATTED else 1
        amount = _amount(len(read) if formats > 1 else int(changes.sum()), sample.height, table.count())
        subject = _PLURALS[content] if list(found.values()).count(content) == 1 and amount != "1" else ""
        subject = subject or f"value{'s' * (amount != '1')} of {name[:24]}"
        text = f"{amount} {subject} in {formats} formats" if formats > 1 else f"{amount} untidy {subject}"
        about = f"{name}: {values.filter(changes)[0][:60]}  →  {standard.filter(changes)[0][:60]}"
        made = Suggestion(f"{text}: standardize", "standardize", {"columns": {name: content}}, about)
        ranked.append((formats == 1, -changes.sum(), made))
    each = [made for *_, made in sorted(ranked, key=lambda entry: entry[:2])]
    if len(each) > 2:
        columns = {name: content for made in each for name, content in made.settings["columns"].items()}
        about = "\n".join(made.about for made in each)
        each.insert(
            1, Suggestion(f"{len(each)} untidy columns: standardize all", "standardize", {"columns": columns}, about)
        )
    return each


def _repeated(table: Table) -> Iterator[Suggestion]:
    frame = table.collect()
    if count := frame.height - frame[table.columns].hash_rows().n_unique():
        text = f"{several(count, 'repeated row')}: remove {'them' if count > 1 else 'it'}"
        yield Suggestion(text, "remove_duplicates", {"keep": "first"}, "Rows that are alike in every column.")


def _spaced(table: Table, names: Sequence[str]) -> Iterator[Suggestion]:
    sample = table.sample(SAMPLE_ROWS)
    texts = [sample[name] for name in names if table.schema[name] == pl.String]
    counts = {text.name: count for text in texts if (count := int(text.str.contains(r"^\s|\s$|  ").sum()))}
    if counts:
        amount = _amount(sum(counts.values()), sample.height, table.count())
        text = "1 cell with stray spaces: trim it" if amount == "1" else f"{amount} cells with stray spaces: trim them"
        yield Suggestion(text, "trim", {"columns": list(counts), "inner": True}, ", ".join(counts))


def _empty(table: Table) -> Iterator[Suggestion]:
    def blank(frame: pl.DataFrame, name: str) -> bool:
        return bool(frame.select(is_blank(pl.lit(as_text(frame[name]))).all()).item())

    frame = table.collect()
    empty = [name for name in table.columns if blank(frame.head(500), name) and blank(frame, name)]
    if 0 < len(empty) < len(table.columns):
        text = f"{len(empty)} empty columns: drop them" if len(empty) > 1 else "1 empty column: drop it"
        yield Suggestion(text, "columns", {"drop": empty}, ", ".join(empty))


def _amount(count: int, sampled: int, rows: int) -> str:
    return f"{count:,}" if sampled == rows else f"About {float(f'{count * rows / sampled:.2g}'):,.0f}"
