"""Keys that sound-alike spellings share, and that can still be read.

Soundex and Metaphone drop the vowels, and with them the difference between Paul and Paula or Hill and Hall.
`sound` respells instead; `skeleton` and `coarse` then give up more. They take `text.key`, and leave
digits and other scripts as they are.
"""

from string import ascii_uppercase

import polars as pl

_CONSONANT = "[B-DF-HJ-NP-TV-Z]"
# In these tables a space is the edge of a word, and the first entry that fits wins.
_CONSONANTS = {
    " KN": " N", " WR": " R", " WH": " W", " PS": " S", "EIGH": "EE", "IGHT": "ITE", "GHT": "T", "SCH": "SH",
    "TCH": "CH", "TSCH": "CH", "CHR": "KR", "CHL": "KL", "CH": "CH", "CK": "K", "CE": "SE", "CI": "SI", "CY": "SI",
    "C": "K",
    "PH": "F", "QU": "KW", "Q": "K", "X": "KS", "Z": "S", "DT": "T", "TH": "T", "GH": "G", "DG": "G", "MPS": "MS",
    "MPT": "MT", "EYER": "AIER", "EIER": "AIER", "IJ": "I", "OWE ": "OW ", "EW": "U", "AW": "AU", "Y": "I",
}  # fmt: skip
_VOWELS = {
    "EA ": "EA ", "OE ": "OE ", "AIE": "AIE", "EE ": "I ", "EI ": "I ", "IE ": "I ", "IES ": "IS ", "EILLI": "ILI",
    "EE": "EE", "EA": "EE", "EI": "EE", "IE": "EE", "OO": "U", "OU": "U", "UE": "U", "OE": "O", "AE": "A",
}  # fmt: skip
_DOUBLES = {letter * 2: letter for letter in ascii_uppercase if letter != "E"}
_ALIKE = {"CH": "K", "SH": "S", "G": "K", "J": "K", "P": "B", "V": "F", "W": "F", "D": "T", "M": "N", "H": ""}


def sound(keys: pl.Series, *, final_e_counts: bool = False) -> pl.Series:
    """Clarke and Clark become KLARK; Smyth, SMIT. A final E counts in given names: Simon is not Simone."""
    text = " " + keys.str.replace_all(r"\bMA?C([A-Z]{3})", "MAK$1").str.replace_all(" ", "  ", literal=True) + " "
    text = text.str.replace_many(_CONSONANTS, leftmost=True)
    text = text.str.replace_all(f"([AEIOU])H({_CONSONANT}| )", "$1$2")
    text = text.str.replace_all(f"( {_CONSONANT}+)EI ", "${1}AI ")  # Grey is Gray, though Bailey is Bailie
    if not final_e_counts:  # after one vowel and one consonant the E is heard: Hale is not Hall
        text = text.str.replace_all(f"([AEIOU][A-Z]+{_CONSONANT})E ", "$1 ")
    for _ in range(2):  # an unstressed vowel is spelt any way; neighbouring ones take a pass each
        text = text.str.replace_all(f"([AEIOU]{_CONSONANT}+)(?:[AOU]([LNR])|I(N))", "${1}E$2$3")
    text = text.str.replace_many(_VOWELS, leftmost=True).str.replace_many(_DOUBLES)
    return text.str.replace_all("  ", " ", literal=True).str.strip_chars(" ")


def skeleton(sounds: pl.Series) -> pl.Series:
    """Each word's first letter and its consonants."""
    return sounds.str.replace_all(r"\B[AEIOU]+", "").str.replace_many(_DOUBLES)


def coarse(skeletons: pl.Series) -> pl.Series:
    """One letter for consonants that are easily misheard for each other."""
    merged = skeletons.str.replace_many(_ALIKE, leftmost=True).str.replace_all(r"\b[EIOU]", "A")
    return merged.str.replace_many(_DOUBLES).zip_with(merged.str.contains(r"\S"), skeletons)
