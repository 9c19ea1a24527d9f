"""A column of addresses, cut into words, with the role of each.

A million addresses have few distinct words and far fewer distinct patterns of traits. So words are looked up once,
the rules run once for each pattern, and everything that is done for each token is an array operation.
"""

from collections.abc import Callable, Mapping

import numpy as np
import polars as pl
from numpy.typing import NDArray

from qkb.addresses import traits as t
from qkb.addresses.grammar import MOST_WORDS, read_line
from qkb.addresses.lexicon import Indices, Lexicon, Traits, bare
from qkb.addresses.line import Role
from qkb.text import numbered, only, patch, tidy

# Writes distinct words in some form, given them as typed and bare. Null drops the word.
Spelling = Callable[[pl.Series, pl.Series], pl.Series]

_TIDY = r"^[!-+\--:<-{}~]+(?:,? [!-+\--:<-{}~]+)*$"
_RUN_TOGETHER = (
    r"[^ ]#|[A-Za-z]\.[0-9]|[0-9] ?- |[0-9] -|[0-9] /|[0-9]/ | - |//"
    r"|(?i:(?:apt|ste|unit|box|sse|ße|str|weg|aat)[0-9])|^[A-Za-z.]+ ?[0-9A-Za-z]+/"
)
# Unit 2/18 Wattle Street is at number 18. In Flat 2/1 14 Mill Street, a number follows.
_FLAT_AND_HOUSE = r"^(?i)(u|unit|shop|suite|apt|apartment|flat|villa)\.? ?(\w?\d\w*)/(\d+[a-z]?(?:-\d+)?) (\pL)"
_NOT_IN_A_TOWN = t.HAS_DIGIT | t.TYPE | t.ROUTE | t.UNIT | t.LONE_UNIT | t.BOX | t.LETTER | t.PAIR | t.FOREIGN | t.HASH
_WEIGHTS = pl.int_range(MOST_WORDS + 1, eager=True).hash().to_numpy() | np.uint64(1)


class Tokens:
    def __init__(self, values: pl.Series, lexicon: Lexicon, continental: bool) -> None:
        self.height = len(values)
        self.text = _regular(values)
        split = self.text.str.split(" ")
        sizes = split.list.len().fill_null(0).to_numpy().astype(np.intp)
        tokens = split.drop_nulls().explode(empty_as_null=False)
        self.typed, places = numbered(tokens)
        self.word = places.to_numpy().astype(np.intp)
        self.bare = bare(self.typed)
        self.row = np.repeat(np.arange(self.height, dtype=np.uint32), sizes)
        filled = np.flatnonzero(sizes)
        sizes = sizes[filled]
        starts = np.cumsum(sizes) - sizes
        place = np.arange(len(tokens)) - np.repeat(starts, sizes)

        traits = lexicon.of_words(self.typed, self.bare)[self.word]
        lexicon.add_context(traits, self.bare, self.word, place == 0)
        _simplify_plain_towns(traits, starts, sizes)
        examples, pattern = _patterns(traits, starts, place)
        layouts = [
            read_line(tuple(traits[start : start + size].tolist()), continental)
            for start, size in zip(starts[examples].tolist(), sizes[examples].tolist(), strict=True)
        ]

        self._in_layouts = np.repeat((np.cumsum(sizes[examples]) - sizes[examples])[pattern], sizes) + place
        roles = b"".join(layout.roles for layout in layouts)
        self._gaps = np.frombuffer(b"".join(layout.gaps for layout in layouts), dtype=np.uint8)
        self.role = np.frombuffer(roles, dtype=np.uint8)[self._in_layouts]
        self.roles_found = set(map(Role, set(roles)))
        flags = np.zeros((self.height, 2), dtype=bool)
        flags[filled] = np.array([(x.readable, x.foreign) for x in layouts], dtype=bool).reshape(-1, 2)[pattern]
        self.readable, self.foreign = pl.Series(flags[:, 0]), pl.Series(flags[:, 1])

    @property
    def gap(self) -> NDArray[np.uint8]:
        return self._gaps[self._in_layouts]

    def spell(
        self, spellings: Mapping[Role, Spelling], rows: NDArray[np.bool_] | None = None
    ) -> tuple[Indices, pl.Series]:
        """The tokens that have one of these roles, and each of them spelled as its role asks."""
        wanted = np.zeros(len(Role), dtype=bool)
        wanted[list(spellings)] = True
        chosen = np.flatnonzero(wanted[self.role] if rows is None else wanted[self.role] & rows[self.row])
        roles, words = self.role[chosen], self.word[chosen]
        places = np.empty(len(chosen), dtype=np.uint32)
        pool = pl.Series(dtype=pl.String)
        for role in self.roles_found.intersection(spellings):
            mine = roles == role
            used = np.zeros(len(self.typed), dtype=bool)
            used[words[mine]] = True
            places[mine] = (np.cumsum(used) + (len(pool) - 1))[words[mine]]
            mask = pl.Series(used)
            pool.append(spellings[role](self.typed.filter(mask), self.bare.filter(mask)).alias(""))
        return chosen, pool.rechunk().gather(places)

    def part(self, spellings: Mapping[Role, Spelling], between: str = " ") -> pl.Series:
        """For each value, its words that have one of these roles. Null where it has none."""
        if self.roles_found.isdisjoint(spellings):
            return pl.repeat(None, self.height, dtype=pl.String, eager=True)
        return self.by_row(*self.spell(spellings), between)

    def by_row(self, chosen: Indices, texts: pl.Series, between: str) -> pl.Series:
        rows = self.row[chosen]
        if texts.has_nulls():
            rows, texts = rows[texts.is_not_null().to_numpy()], texts.drop_nulls()
        counts = np.bincount(rows, minlength=self.height)
        places = np.cumsum(counts) - 1
        if len(several := np.flatnonzero(counts > 1)):
            shared = pl.DataFrame({"row": rows, "text": texts}).filter(pl.Series(counts[rows] > 1)).set_sorted("row")
            places[several] = len(texts) + np.arange(len(several))
            joined = shared.group_by("row", maintain_order=True).agg("text")["text"].list.join(between)
            texts = pl.concat([texts.alias("text"), joined], rechunk=True)
        return texts.gather(only(pl.Series(places.astype(np.uint32)), pl.Series(counts > 0)))


def _regular(values: pl.Series) -> pl.Series:
    """With one space between words, and a comma and a space between phrases."""

    def respace(odd: pl.Series) -> pl.Series:
        broken = tidy(odd.str.replace_all(r"[\r\n\t;|•·，、]", ","))
        return tidy(broken.str.replace_all(r" ?,[ ,]*", ", ").str.strip_chars(", "))

    def part(glued: pl.Series) -> pl.Series:
        glued = glued.str.replace_all(r"([^ ])#", "$1 #")
        glued = glued.str.replace_all(
            r"(?i)(\p{L}{2}\.|\b(?:apt|ste|unit|box)|strasse|straße|str|weg|straat)([0-9])", "$1 $2"
        )
        glued = glued.str.replace_all(r"\b([0-9]{1,3}[A-Za-z]?) ?([-/]) ?([0-9]{1,4}\b)", "$1$2$3")
        return glued.str.replace(_FLAT_AND_HOUSE, "$1 $2, $3 $4").str.replace_all(r",? (?:-|//) ", ", ")

    values = patch(values, ~values.str.contains(_TIDY), respace)
    return patch(values, values.str.contains(_RUN_TOGETHER), part)


def _simplify_plain_towns(traits: Traits, starts: Indices, sizes: Indices) -> None:
    """In ", Lake Forest, IL 60045" nothing else that the words could be matters. Without it, patterns are far fewer."""

    def has(at: Indices, wanted: int) -> NDArray[np.bool_]:
        return np.asarray(traits[at] & np.uint64(wanted) != 0)

    long = sizes > 4
    first, state = starts[long], (starts + sizes - 2)[long]
    zipped = has(state, t.AMERICAN) & has(state, t.REGION_CODE) & has(state + 1, t.FIVE_DIGITS)
    first, state = first[zipped], state[zipped]
    for size in range(1, 4):
        plain = ~has(state - size, _NOT_IN_A_TOWN) & (state - size > first)
        first, state = first[plain], state[plain]
        whole = has(state - size - 1, t.BREAK)
        for back in range(size + 1):
            traits[state[whole] - back] &= np.uint64(t.BREAK)
        traits[state[whole]] |= np.uint64(t.AMERICAN | t.REGION_CODE | t.REGION_WORDS | t.PAIR)
        first, state = first[~whole], state[~whole]


def _patterns(traits: Traits, starts: Indices, place: Indices) -> tuple[Indices, Indices]:
    """One value for each distinct sequence of traits, and each value's place among those."""
    if not len(starts):
        return starts, starts
    mixed = pl.Series(traits).hash().to_numpy() * _WEIGHTS[np.minimum(place, MOST_WORDS)]
    hashes = pl.Series(np.add.reduceat(mixed, starts))
    examples = hashes.arg_unique()
    pattern = hashes.replace_strict(hashes.gather(examples), pl.int_range(len(examples), eager=True))
    return examples.to_numpy().astype(np.intp), pattern.to_numpy()
