"""What a given name may stand for."""

from collections import defaultdict
from functools import cached_property

import polars as pl

from qkb.sound import sound
from qkb.text import keyed
from qkb.words import Words


class Nicknames:
    """Takes and gives given names as squeezed keys."""

    def __init__(self, words: Words) -> None:
        self.words = words

    def formal(self, given: pl.Series) -> pl.Series:
        """The one name that a match code takes each for."""
        return given.replace(dict(self._curated))

    def sound(self, given: pl.Series) -> pl.Series:
        distinct = keyed(self.words.mapping("given_names_distinct"))
        return given.zip_with(given.is_in(distinct), sound(given, final_e_counts=True))

    def pairs(self) -> pl.DataFrame:
        """Each `name` that is a nickname, and each `alternate` that it may stand for, itself included."""
        table = pl.DataFrame({"name": list(self._alternates), "alternate": list(self._alternates.values())})
        return table.with_columns(pl.col("alternate").str.split(" ")).explode("alternate")

    def alternates(self, given: pl.Series) -> pl.Series:
        """Each name and every formal name it may stand for, with spaces between. Never a nickname's nickname."""
        return given.replace(self._alternates)

    @cached_property
    def _curated(self) -> list[tuple[str, str]]:
        return self._pairs("nicknames")

    @cached_property
    def _alternates(self) -> dict[str, str]:
        from nicknames import name_triplets

        formal = dict(self._curated)
        removed = self.words.removed("nicknames")
        unrelated = set(self._pairs("nicknames_unrelated"))
        published = [(short.upper(), full.upper()) for full, relation, short in name_triplets() if "nick" in relation]
        stands_for = defaultdict(set)
        # The published list also runs backwards: by it Robert and William would both stand for Bill.
        forwards = [
            (short, full) for short, full in published if formal.get(short) != short or formal.get(full, full) == full
        ]
        for short, full in (*forwards, *self._curated):
            if (short, full) not in unrelated and short != full and short not in removed:
                stands_for[short].add(full)
        return {short: " ".join([short, *sorted(names)]) for short, names in stands_for.items()}

    def _pairs(self, name: str) -> list[tuple[str, str]]:
        """Each spelling in a list with its leading entry, in the list's order."""
        pairs = [(word, lead) for lead, variants in self.words.entries(name) for word in (lead, *variants)]
        words, leads = ([word.replace(" ", "") for word in keyed(column)] for column in zip(*pairs, strict=True))
        return list(zip(words, leads, strict=True))
