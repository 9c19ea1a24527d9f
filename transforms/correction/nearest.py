"""Finds the spellings that a value is close to, and says how sure that is."""

import numpy as np
import polars as pl

from transforms.correction.doubts import Doubts
from transforms.correction.slips import Slips
from transforms.correction.spelling import Speller
from transforms.matching.compare import similarity
from transforms.matching.search import Index

_CANDIDATES = 6
_ABOUT_EQUAL = 0.05
# A likeness that shows only once abbreviations are spelt out, or the words put in order, counts for a little less.
_WEIGHTS = {"key": 1.0, "core": 0.95, "sorted": 0.9}


class Nearest:
    def __init__(self, speller: Speller, spellings: pl.Series, leading: pl.Series, trusted: pl.Series) -> None:
        """Each spelling stands for its `leading` value. The words of the `trusted` values are real ones."""
        self.speller = speller
        words = speller.cores(speller.forms(trusted)["key"])["core"].str.split(" ").explode().drop_nulls()
        self.doubts = Doubts(speller.words, words.unique())
        known = self._described(spellings).with_columns(leading=leading, trusted=spellings.is_in(trusted.implode()))
        known = known.filter(pl.col("key").is_not_null())
        self.known = known.unique(["loose", "leading"], keep="first", maintain_order=True)
        self.index = Index(self.known["key"])
        self.slips = Slips(_glued(self.known["key"]))

    def candidates(self, values: pl.Series, least: float) -> pl.DataFrame:
        """For each `row` of `values`, the `leading` values with a `confidence` of at least `least`, the best first."""
        asked = self._described(values)
        found = self.index.nearest(asked["key"], _CANDIDATES).drop("overlap")
        found = pl.concat([found, self.slips.near(_glued(asked["key"]))]).unique().sort("query", "match")
        scores = [
            weight * similarity(_glued(asked[form])[found["query"]], _glued(self.known[form])[found["match"]])
            for form, weight in _WEIGHTS.items()
        ]
        confidence = pl.Series(np.max(scores, axis=0)).cast(pl.Float64).fill_nan(0).clip(0, 0.99).round(4)
        found = found.with_columns(confidence=confidence).filter(pl.col("confidence") >= least)
        theirs = self.known[found["match"]].select(pl.all().name.prefix("their_"))
        pairs = asked[found["query"]].hstack(theirs).with_columns(row=found["query"], confidence=found["confidence"])
        pairs = pairs.with_columns(leading="their_leading", numbered=_differ("figures") | _differ("numerals"))
        order = "row", "numbered", -pl.col("confidence"), ~pl.col("their_trusted"), "leading"
        ranked = pairs.sort(order, maintain_order=True)
        return ranked.unique(["row", "leading"], keep="first", maintain_order=True)

    def best(self, candidates: pl.DataFrame) -> pl.DataFrame:
        """The first for each row. A rival that fits about as well is a doubt too."""
        close = pl.col("confidence") - pl.col("confidence").shift(-1) < _ABOUT_EQUAL
        contested = close & (pl.col("row") == pl.col("row").shift(-1)) & ~pl.col("numbered").shift(-1)
        rival = pl.when(contested).then(pl.format('"{}" fits about as well', pl.col("leading").shift(-1)))
        firsts = candidates.with_columns(rival=rival).filter(pl.col("row").is_first_distinct())
        return self.doubted(firsts).with_columns(doubt=pl.coalesce("doubt", "rival"))

    def doubted(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """Adds the `doubt`, if there is one, and whether the value names a country or state `elsewhere`."""
        # France is a family name and so is Franc, but among countries that is a slip.
        cores = pairs.select("core", "their_core", pl.col("their_place").is_null())
        in_words = pl.Series([self.doubts.about(*pair) for pair in cores.iter_rows()], dtype=pl.String)
        reordered = ~_differ("sorted") & (_glued(pairs["core"]) != _glued(pairs["their_core"]))
        inverted = pl.any_horizontal(pl.col("folded", "their_folded").str.contains(","))  # Smith, John
        elsewhere = pl.col("place").is_not_null() & pl.col("place").ne_missing(pl.col("their_place"))
        doubt = (
            pl.when(elsewhere)
            .then(pl.format("it is {} itself", "kind"))
            .when("numbered")
            .then(pl.lit("the numbers or signs differ"))
            .when(_differ("legal_form"))
            .then(pl.lit("the legal forms differ"))
            .when(reordered & ~inverted)
            .then(pl.lit("the words are in another order"))
            .when(pl.col("place").is_null())
            .then(in_words)
        )
        return pairs.with_columns(doubt=doubt, elsewhere=elsewhere)

    def _described(self, values: pl.Series) -> pl.DataFrame:
        forms = self.speller.forms(values)
        described = forms.hstack(self.speller.cores(forms["key"]))
        return described.join(self.doubts.places, on="key", how="left", maintain_order="left")


def _differ(form: str) -> pl.Expr:
    return (pl.col(form) != pl.col(f"their_{form}")).fill_null(False)


def _glued(values: pl.Series) -> pl.Series:
    return values.str.replace_all(" ", "", literal=True)
