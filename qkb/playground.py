"""Tries the knowledge base on a few values: their parts, their codes, and the sensitivity at which they meet."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from qkb.base import DefinitionName, KnowledgeBase
from qkb.definition import DEFAULT_SENSITIVITY, LOOSEST, STRICTEST, DateOrder, Hints
from qkb.identification import CONVINCING, WORTH_TRYING, likeness
from qkb.text import tidy

LEVELS = range(STRICTEST, LOOSEST - 1, -5)
Cells = list[str | None]  # one for each value


@dataclass(frozen=True)
class Trial:
    definition: DefinitionName
    title: str
    country: str | None
    standard: Cells
    problems: Cells
    parts: dict[str, Cells]  # those that any value has
    codes: dict[int, Cells]
    ignores: dict[int, str]

    @property
    def meets(self) -> int | None:
        """The highest sensitivity at which all the values have one code."""
        same = (level for level, codes in self.codes.items() if codes[0] and len(set(codes)) == 1)
        return next(same, None) if len(self.standard) > 1 else None

    @property
    def verdict(self) -> str:
        if len(self.standard) < 2:
            return ""
        if None in self.codes[STRICTEST]:
            return "They never meet: a value without a code matches nothing."
        if self.meets is None:
            return "They never meet: their codes differ at every sensitivity."
        by_default = "match" if self.meets >= DEFAULT_SENSITIVITY else "do not match"
        return f"They meet at sensitivity {self.meets}, so they {by_default} at the default of {DEFAULT_SENSITIVITY}."

    @property
    def readings(self) -> dict[str, Cells]:
        """The standard form, the parts and any problem, by their names in words."""
        titles = {part: "PO box" if part == "po_box" else part.capitalize().replace("_", " ") for part in self.parts}
        parts = {titles[part]: cells for part, cells in self.parts.items()}
        return {"Standard form": self.standard, **parts} | ({"Problem": self.problems} if any(self.problems) else {})


def try_out(
    typed: Sequence[str],
    project: Path | None = None,
    name: DefinitionName | None = None,
    country: str | None = None,
    date_order: DateOrder | None = None,
) -> Trial:
    """Without a `name`, by the definition that the values fit best."""
    knowledge, values = KnowledgeBase(project), pl.Series(typed, dtype=pl.String)
    name = name or _likeliest(values, knowledge)
    definition = knowledge[name]
    hints = definition.fit(values, Hints(knowledge.country_code(country) if country else None, date_order))
    return Trial(
        definition=name,
        title=definition.title,
        country=hints.country,
        standard=definition.standardize(values, hints).to_list(),
        problems=definition.problem(values, hints).to_list(),
        parts={part.name: part.to_list() for part in definition.parse(values, hints) if part.count()},
        codes={level: definition.code(values, level, hints).to_list() for level in LEVELS},
        ignores=definition.ignores,
    )


def _likeliest(values: pl.Series, knowledge: KnowledgeBase) -> DefinitionName:
    scores = likeness(tidy(values), WORTH_TRYING, knowledge)
    best = max(WORTH_TRYING, key=lambda kind: scores[kind].sum())
    return best if (scores[best] >= CONVINCING).any() else "text"
