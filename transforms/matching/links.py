"""What a matcher hands to clustering: rules, fuzzy grouping and the automatic matcher all give `Matches`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

import polars as pl

from transforms.table import HIDDEN, Table

# within: only rows of one source match. across: only rows of different sources.
# one_to_one: across, and a cluster holds at most one row of each source.
Scope = Literal["all", "within", "across", "one_to_one"]
Mode = Literal["chain", "canonical", "all_pairs"]

# `left` and `right` are `ROW`s, `rule` is a place in `Matches.rules`, and `score` runs from 0 to 1.
# A rule lists a pair once.
# A `twin` link says that the rule cannot tell `right` from `left`, so that every other link of `left` under that
# rule holds for `right` too. That is how a million equal rows need no pairs. `left` is never itself a `right`.
LINK = pl.Schema({"left": pl.Int64, "right": pl.Int64, "rule": pl.Int16, "score": pl.Float32, "twin": pl.Boolean})
DECIDED = -1  # the `rule` of a link that a person made

# A hash of all that the matcher saw of a row. It breaks ties, which the rows' order must not.
CONTENT = f"{HIDDEN}content"
SOURCE = f"{HIDDEN}source"


@dataclass(frozen=True)
class Task:
    """What a matcher is asked to do."""

    rows: Table  # unless the scope is "all", with `SOURCE`: a number for each row's source, and never null
    scope: Scope = "all"
    ignored: Sequence[str] = ()  # columns that are never evidence: the row key and the source
    labels: Table | None = None  # `left`, `right`, `same`: the pairs that people have decided
    traced: bool = False  # whether scores per field and near misses are wanted


@dataclass(frozen=True)
class Matches:
    rules: Sequence[str]  # their names
    links: Table  # `LINK`, then any columns for the trace, such as a score per field
    facts: Table | None = None  # for every row: `ROW`, `CONTENT` and the traits
    # Columns of `facts`, each with its name for users. A cluster never holds two values of one; null fits any.
    traits: Mapping[str, str] = field(default_factory=dict)
    apart: Table | None = None  # `left`, `right`: pairs that no cluster may hold
    near_misses: Table | None = None  # `left`, `right`, `rule`, `score`: pairs that fell just short
    undecided: Table | None = None  # `ROW`: rows that the matcher left alone because they fit several
    margin: float = 0  # between two rival clusters, a row goes to the one that scores more than this higher
    sure: float = 0  # a row whose best link scores less is marked for review
    # What to do about a very large cluster, if its rows are not one.
    remedy: str = (
        "a value that many share, such as a stand-in e-mail address, has linked them: "
        "add a condition to the rule that uses it"
    )


@dataclass(frozen=True)
class Comparison:
    """Why a matcher does or does not link two rows: one line of the answer."""

    rule: str
    field: str
    left: str | None
    right: str | None
    verdict: str  # in words, such as "equal" or "1 edit apart"
    holds: bool | None = None  # None: no evidence either way
    weight: float | None = None  # evidence for, or below zero against, where the matcher weighs


class Matcher(Protocol):
    """Fitted to a `Task`."""

    def matches(self) -> Matches: ...

    def compare(self, left: int, right: int) -> list[Comparison]:
        """For any two `ROW`s, whether or not they were candidates."""
