"""Folding text so that it can be compared. Each function answers a String series row for row."""

import re
from collections.abc import Callable, Iterable, Mapping

import polars as pl

NOT_ASCII = r"[^\x00-\x7f]"
UMLAUTS = {"AE": "A", "OE": "O", "UE": "U"}  # as they are typed without their dots, and as `fold` leaves them
_WORTH_LOADING_ARROW = 200_000  # rows: it numbers them several times as fast as polars does

# Letters and marks that Unicode does not take apart into a plain letter and an accent.
_PLAIN = {
    "ß": "ss", "ẞ": "SS", "Æ": "AE", "æ": "ae", "Œ": "OE", "œ": "oe", "Ø": "O", "ø": "o", "Ł": "L", "ł": "l",
    "Đ": "D", "đ": "d", "Ð": "D", "ð": "d", "Þ": "TH", "þ": "th", "Ħ": "H", "ħ": "h", "ı": "i", "Ə": "E", "ə": "e",
    "’": "'", "‘": "'", "ʼ": "'", "ʻ": "'", "“": '"', "”": '"', "„": '"', "‐": "-", "–": "-", "—": "-", "−": "-",
}  # fmt: skip
# Marks are optional in these scripts. In others (Devanagari, Thai, kana) a mark makes another letter.
_ACCENTS = r"([\p{Latin}\p{Greek}\p{Hebrew}\p{Arabic}Ее])\p{Mn}+"
_OTHER_SCRIPTS = "[^\0-\u036f\u1e00-\u1eff\u2000-\u206f]+"
_INVISIBLE = r"[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]"


def patch(values: pl.Series, where: pl.Series, work: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """`values`, with `work` done on the chosen rows only: the way to keep a slow path off the common values."""
    rows = where.arg_true()
    return values.clone().scatter(rows, work(values.gather(rows))) if len(rows) else values


def patch_frame(
    frame: pl.DataFrame, values: pl.Series, where: pl.Series, work: Callable[[pl.Series], Iterable[pl.Series]]
) -> pl.DataFrame:
    """Like `patch`, for a `frame` made from `values`: `work` gives all its columns for the chosen rows."""
    rows = where.arg_true()
    if not len(rows):
        return frame
    columns = zip(frame, work(values.gather(rows)), strict=True)
    return pl.DataFrame([old.clone().scatter(rows, new) for old, new in columns])


def numbered(values: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The distinct values that are not null, and each row's place among them."""
    if len(values) < _WORTH_LOADING_ARROW:
        distinct = values.drop_nulls().unique(maintain_order=True)
        return distinct, values.cast(pl.Enum(distinct)).to_physical().cast(pl.UInt32)
    encoded = values.to_arrow(compat_level=pl.CompatLevel.newest()).dictionary_encode()
    return pl.Series(values.name, encoded.dictionary), pl.Series(encoded.indices).cast(pl.UInt32)


def each(values: pl.Series, work: Callable[[str], str | None]) -> pl.Series:
    """Calls Python once for each distinct value that is not null."""
    distinct, places = numbered(values)
    return pl.Series(values.name, [work(value) for value in distinct.to_list()], dtype=pl.String).gather(places)


def until_stable(values: pl.Series, write: Callable[[pl.Series], pl.Series], tries: int = 3) -> pl.Series:
    """`write`, repeated until it changes nothing, so that its answer can be written again. Null if it never settles."""
    if not tries:
        return values.clear(len(values))
    written = write(values)
    return patch(written, written != values, lambda changed: until_stable(changed, write, tries - 1))


def blank_to_null(values: pl.Series) -> pl.Series:
    return values.set(values == "", None)


def tidy(values: pl.Series) -> pl.Series:
    """As typed, with single spaces inside, none outside and no invisible characters. Null for a blank."""

    def respace(odd: pl.Series) -> pl.Series:
        visible = odd.str.normalize("NFC").str.replace_all(_INVISIBLE, "")
        return visible.str.replace_all(r"[\s\p{Cc}]+", " ").str.strip_chars(" ")

    return blank_to_null(patch(values, ~values.str.contains(r"^[!-~]+(?: [!-~]+)*$"), respace))


def strip_accents(values: pl.Series) -> pl.Series:
    """`Müller` becomes `Muller` and `Straße` `Strasse`. Case and script stay."""

    def strip(marked: pl.Series) -> pl.Series:
        apart = marked.str.replace_all("´", "'", literal=True).str.normalize("NFKD")
        return apart.str.replace_all(_ACCENTS, "$1").str.normalize("NFC").str.replace_many(_PLAIN)

    return patch(values, values.str.contains(NOT_ASCII), strip)


def to_latin(values: pl.Series, *, keep_accents: bool = False) -> pl.Series:
    """Any script in Latin letters. It loses differences, so it serves display, never codes."""
    from anyascii import anyascii

    def convert(text: str) -> str:
        return re.sub(_OTHER_SCRIPTS, lambda run: anyascii(run[0]), text) if keep_accents else anyascii(text)

    return patch(values, values.str.contains(NOT_ASCII), lambda foreign: each(foreign, convert))


def fold(values: pl.Series) -> pl.Series:
    """Tidy, in upper case and without accents. Punctuation and script stay."""
    return tidy(strip_accents(values)).str.to_uppercase()


def key(values: pl.Series) -> pl.Series:
    """Folded words of letters and digits: `O'Neil & Co.` becomes `ONEIL CO`. Null when nothing is left."""

    def strip(odd: pl.Series) -> pl.Series:
        spaced = fold(odd).str.replace_all(r"['`]", "").str.replace_all(r"[^\p{L}\p{N}\p{M}]+", " ")
        return blank_to_null(spaced.str.strip_chars(" "))

    return patch(values, ~values.str.contains(r"^[A-Za-z0-9]+(?: [A-Za-z0-9]+)*$"), strip).str.to_uppercase()


def squeeze(values: pl.Series) -> pl.Series:
    """The `key` without its spaces."""
    return key(values).str.replace_all(" ", "", literal=True)


def replace_words(values: pl.Series, replacements: Mapping[str, str]) -> pl.Series:
    """Replaces whole words and phrases, the longest first, in single-spaced text. `""` drops the word."""
    if not replacements:
        return values
    # With two spaces between words, each word has a space of its own on either side.
    phrases = sorted(replacements, key=len, reverse=True)
    spaced = " " + values.str.replace_all(" ", "  ", literal=True) + " "
    replaced = spaced.str.replace_many(
        [f" {phrase.replace(' ', '  ')} " for phrase in phrases],
        [f" {replacements[phrase]} " for phrase in phrases],
        leftmost=True,
    )
    return blank_to_null(replaced.str.replace_all(" {2,}", " ").str.strip_chars(" ")).alias(values.name)


def joined(*parts: pl.Series, separator: str = " ") -> pl.Series:
    """The parts that are present, side by side. Null when none is."""
    present = [part for part in parts if part.count()]
    if len(present) < 2:
        return blank_to_null((*present, *parts)[0])
    return blank_to_null(pl.select(pl.concat_str(present, separator=separator, ignore_nulls=True)).to_series())


def either(where: pl.Series, then: pl.Series | str | None, otherwise: pl.Series | str | None = None) -> pl.Series:
    """`then` where the test holds, else `otherwise`."""
    return pl.select(pl.when(where).then(pl.lit(then, pl.String)).otherwise(pl.lit(otherwise, pl.String))).to_series()


def first_reason(*reasons: tuple[pl.Series, str]) -> pl.Series:
    """For each row, the words of the first test that holds. Null when none does."""
    return pl.select(pl.coalesce(pl.when(test).then(pl.lit(reason)) for test, reason in reasons)).to_series()


def best_score(*scores: tuple[pl.Series, float]) -> pl.Series:
    """For each row, the score of the first test that holds. 0 when none does."""
    return pl.select(pl.coalesce(*(pl.when(test).then(score) for test, score in scores), 0.0)).to_series()


def keyed(entries: Iterable[str]) -> list[str]:
    """A word list's entries in the form of `key`."""
    return key(pl.Series(list(entries), dtype=pl.String)).fill_null("").to_list()


def keyed_mapping(mapping: Mapping[str, str]) -> dict[str, str]:
    """A word list's spellings and their leading entries, both in the form of `key`."""
    return {word: lead for word, lead in zip(keyed(mapping), keyed(mapping.values()), strict=True) if word and lead}


def has_word(values: pl.Series, wanted: Iterable[str]) -> pl.Series:
    """Whether single-spaced text holds any of these whole words or phrases."""
    return (" " + values + " ").str.contains_any([f" {word} " for word in wanted])


def drop_words(values: pl.Series, unwanted: Iterable[str]) -> pl.Series:
    """Single-spaced text without these words, unless they are all there is."""
    return replace_words(values, dict.fromkeys(unwanted, "")).fill_null(values)


def sort_words(values: pl.Series) -> pl.Series:
    return values.str.split(" ").list.eval(pl.element().sort()).list.join(" ")


def close_up(keys: pl.Series) -> pl.Series:
    """Without spaces, but for those that keep two numbers apart: 1 23 is not 12 3."""

    def keep_gaps(numbers: pl.Series) -> pl.Series:
        return numbers.str.replace_all(r"(\d) \b", "${1}\x01").str.replace_all(r"\x01(\D)", "$1")

    marked = patch(keys, keys.str.contains(r"\d \d"), keep_gaps)
    return marked.str.replace_many({" ": "", "\x01": " "})


def translate(keys: pl.Series, meanings: Mapping[str, str]) -> pl.Series:
    """Null for what is not listed."""
    return keys.replace_strict(meanings, default=None, return_dtype=pl.String)


def first_of(*choices: pl.Series) -> pl.Series:
    """For each row, the first choice that is not null."""
    return pl.select(pl.coalesce(choices)).to_series()


def only(values: pl.Series, where: pl.Series) -> pl.Series:
    return pl.select(pl.when(where).then(values)).to_series()


def as_text(values: pl.Series) -> pl.Series:
    """A workbook holds a phone number or a postcode as a number, often with a point."""
    text = values.cast(pl.String)
    return text.str.strip_suffix(".0") if values.dtype.is_float() else text
