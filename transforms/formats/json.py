"""JSON and JSON Lines. Nested objects become columns such as `address.city`; lists stay as JSON text."""

import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from qkb.errors import OnefoldError
from transforms.formats import limits
from transforms.formats.header import column_names
from transforms.formats.request import BadRow, Request
from transforms.formats.text import created, detect_encoding, line_blocks, utf8_blocks
from transforms.formats.values import as_text, series_of, unified
from transforms.headings import guarded, unguarded

_CELLS_PER_BATCH = 500_000
_TOO_DEEP = f"it is nested over {limits.DEEPEST_JSON} levels deep, which is the limit"


class _RepeatedKey(Exception):
    pass


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """By itself, the decoder would keep the last value alone."""
    if len(record := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise _RepeatedKey(f'it has the key "{key}" twice')
    return record


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)


def read(path: Path, request: Request, lines: bool) -> Iterator[pl.DataFrame]:
    encoding = request.detected["encoding"] = request.encoding or detect_encoding(path)
    blocks = utf8_blocks(path, encoding, request.progress)
    records = _lines(line_blocks(blocks), request) if lines else _document(blocks, request)
    names: list[str] = []
    for batch in unified(_frames(records), request.scratch):
        names = names or column_names(list(map(unguarded, batch.columns)), batch.width, request)
        batch.columns = names
        yield batch
    if not names:
        raise OnefoldError("It is empty: it holds no records, so its columns are unknown.")


def _lines(blocks: Iterable[bytes], request: Request) -> Iterator[dict[str, Any]]:
    for number, line in enumerate((line for block in blocks for line in block.splitlines()), 1):
        try:
            if line.strip():
                yield _record(_DECODER.decode(line.decode()))
        except RecursionError:
            request.reject(BadRow(number, line.decode(), _TOO_DEEP))
        except _RepeatedKey as error:
            request.reject(BadRow(number, line.decode(), str(error)))
        except ValueError as error:
            request.reject(BadRow(number, line.decode(), f"it is not JSON ({getattr(error, 'msg', error)})"))


def _document(blocks: Iterable[bytes], request: Request) -> Iterator[dict[str, Any]]:
    data = bytearray()
    for block in blocks:
        data += block
        if len(data) > limits.LARGEST_JSON_DOCUMENT:
            raise OnefoldError(f"It is over {limits.LARGEST_JSON_DOCUMENT >> 30} GB, the limit. Export JSON Lines.")
    try:
        yield from map(_record, _records_in(_DECODER.decode(data.decode()) if data.strip() else [], request))
    except RecursionError:
        raise OnefoldError(f"Cannot read it: {_TOO_DEEP}.") from None
    except _RepeatedKey as error:
        raise OnefoldError(f"Cannot read a record: {error}.") from None
    except json.JSONDecodeError as error:
        if error.msg != "Extra data" or not re.match(rb"\s*\{.*\}\s*?[\r\n]", data):
            raise OnefoldError(f"Cannot read line {error.lineno}: it is not JSON ({error.msg}).") from error
        yield from _lines([bytes(data)], request)  # JSON Lines are often named .json


def _records_in(document: Any, request: Request) -> list[Any]:
    """The document's list, the one list of objects that it wraps, or the document as a single record."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    lists = dict(_lists_in(document))
    request.sheets = list(lists)
    if request.sheet is None and not lists:
        return [document]
    chosen = request.detected["sheet"] = request.chosen_sheet() or max(lists, key=lambda name: len(lists[name]))
    if len(document) > 1:
        request.notes.append(f'The rows come from the list "{chosen}". The rest of the document is left out.')
    return lists[chosen]


def _lists_in(parent: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, list[Any]]]:
    for key, value in parent.items():
        if isinstance(value, dict):
            yield from _lists_in(value, f"{prefix}{key}.")
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            yield prefix + key, value


def _record(value: Any) -> dict[str, Any]:
    record = value if isinstance(value, dict) else {"value": value}
    if {dict, list}.isdisjoint(map(type, record.values())):
        return record
    _check_depth(record, 1)
    flat: dict[str, Any] = {}
    for name, cell in _flattened(record, ""):
        while name in flat:  # "a.b" beside {"a": {"b": ...}}
            name += "_"
        flat[name] = cell
    return flat


def _flattened(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _check_depth(value: dict[str, Any] | list[Any], depth: int) -> None:
    if depth > limits.DEEPEST_JSON:
        raise RecursionError
    for child in value.values() if isinstance(value, dict) else value:
        if isinstance(child, dict | list):
            _check_depth(child, depth + 1)


def _frames(records: Iterator[dict[str, Any]]) -> Iterator[pl.DataFrame]:
    for first in records:
        batch = [first, *islice(records, min(_CELLS_PER_BATCH // (len(first) + 1), 20_000))]
        names = dict.fromkeys(name for keys in dict.fromkeys(map(tuple, batch)) for name in keys)
        limits.check_columns(len(names))
        try:
            yield pl.DataFrame(
                {guarded(name): series_of(name, [record.get(name) for record in batch]) for name in names}
            )
        except UnicodeEncodeError as error:
            raise OnefoldError("It holds half of a \\u escape pair, which is no character. Export it again.") from error


def encoded(batch: pl.DataFrame) -> tuple[bytes, int]:
    """The batch as JSON Lines, and how many."""
    moments = [as_text(column).str.replace(" ", "T") for column in batch if column.dtype == pl.Datetime]
    rows = batch.with_columns(moments)
    rows.columns = list(map(unguarded, rows.columns))
    rows.write_ndjson(lines := io.BytesIO())
    return lines.getvalue(), batch.height


def write(path: Path, chunks: Iterable[tuple[bytes, int]], lines: bool) -> None:
    """From what `encoded` made."""
    with created(path) as file:
        opening = b"[\n"
        for data, rows in chunks:
            if lines:
                file.write(data)
            elif rows:
                file.write(opening + data[:-1].replace(b"\n", b",\n"))
                opening = b",\n"
        if not lines:
            file.write(b"\n]\n" if opening == b",\n" else b"[]\n")
