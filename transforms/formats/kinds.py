"""Which format a file has, by its name."""

from pathlib import PurePath
from typing import Literal

from qkb.errors import OnefoldError

Format = Literal["csv", "excel", "parquet", "json", "jsonl"]

_FORMATS: dict[str, Format] = {
    ".csv": "csv", ".tsv": "csv", ".tab": "csv", ".txt": "csv",
    ".xlsx": "excel", ".xlsm": "excel", ".xlsb": "excel", ".xls": "excel", ".ods": "excel",
    ".parquet": "parquet", ".json": "json", ".jsonl": "jsonl", ".ndjson": "jsonl",
}  # fmt: skip
READ_SUFFIXES = (*_FORMATS, ".gz")
WRITE_SUFFIXES = tuple(suffix for suffix in READ_SUFFIXES if _FORMATS.get(suffix) != "excel" or suffix == ".xlsx")


def is_packed(path: str | PurePath) -> bool:
    return PurePath(path).suffix.lower() == ".gz"


def suffix_of(path: str | PurePath) -> str:
    """In lower case, and from under any .gz."""
    return PurePath(PurePath(path).stem if is_packed(path) else path).suffix.lower()


def format_of(path: str | PurePath) -> Format:
    """Exports bear all kinds of endings, so what is not known as another format is taken for separated text."""
    return _FORMATS.get(suffix_of(path), "csv")


def format_to_write(path: str) -> Format:
    found = format_of(path)
    if suffix_of(path) not in WRITE_SUFFIXES or (is_packed(path) and found in ("excel", "parquet")):
        raise OnefoldError(
            f'Cannot write a file named "{PurePath(path).name}". End its name with .csv, .tsv, .xlsx, .parquet, '
            ".json or .jsonl; the text formats may add .gz."
        )
    return found
