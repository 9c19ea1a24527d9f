"""The files that a read step names, as one table."""

import os
import pickle
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import polars as pl

from qkb.errors import OnefoldError
from transforms.context import Context, Piece
from transforms.data._source import first_rows
from transforms.formats import files
from transforms.formats.request import Request
from transforms.formats.values import unified
from transforms.table import Result, Table


@dataclass
class Files:
    context: Context
    paths: Mapping[str, Path]  # by the name that users see
    column: str | None  # for that name
    new_request: Callable[[str, int, int], Request]  # from what is being done, and the file's place among how many
    requests: dict[str, Request] = field(default_factory=dict)

    @staticmethod
    def named(context: Context, pattern: str) -> dict[str, Path]:
        paths = files.matching(context.folder, pattern)
        if not paths:
            raise OnefoldError(f'No file fits "{pattern}" in {context.folder}.')
        root = os.path.commonpath([path.parent for path in paths])
        return {path.relative_to(root).as_posix(): path for path in paths}

    def table(self) -> Table:
        context = self.context
        if context.engine.distributed and context.most_rows is None and (pieces := self._pieces()):
            return context.source_in_pieces(pieces)
        batches = first_rows(self._batches(), context.most_rows)
        if self.column and len(self.paths) > 1:
            aligned = unified(files.with_headings_aligned(batches, context.warn), context.scratch)
            batches = (batch.drop(self.column).with_columns(batch[self.column]) for batch in aligned)
        return context.source(batches)

    def _request(self, name: str, place: int) -> Request:
        self.requests[name] = self.new_request(f"Reading {name}", place, len(self.paths))
        return self.requests[name]

    def _batches(self) -> Iterator[pl.DataFrame]:
        for place, (name, path) in enumerate(self.paths.items()):
            for batch in files.read(path, self._request(name, place)):
                yield _labelled(batch, self.column, name)

    def _pieces(self) -> list[Piece]:
        """None, unless every file can be cut and their types agree."""
        cut = {}
        for place, (name, path) in enumerate(self.paths.items()):
            if (found := files.pieces(path, self._request(name, place), self._elsewhere)) is None:
                return []
            cut[name] = found
        warnings: list[str] = []
        empties = list(files.with_headings_aligned((empty for empty, _ in cut.values()), warnings.append))
        try:
            schema = pl.concat(empties, how="diagonal").schema
        except pl.exceptions.SchemaError:
            return []
        self.context.report.warnings += warnings
        return [
            partial(_aligned, piece, empty.columns, schema, self.column, name)
            for (name, (_, pieces)), empty in zip(cut.items(), empties, strict=True)
            for piece in pieces
        ]

    def _elsewhere(self, tasks: Sequence[Callable[[], Result]]) -> list[Result]:
        """Has the engine's workers do them."""
        answers = self.context.source_in_pieces([partial(_answered, task) for task in tasks])
        return [pickle.loads(answer) for answer in answers.collect()["answer"]]


def _answered(task: Callable[[], object]) -> pl.DataFrame:
    return pl.DataFrame({"answer": [pickle.dumps(task())]})


def _aligned(piece: Piece, names: list[str], schema: pl.Schema, column: str | None, name: str) -> pl.DataFrame:
    rows = piece()
    rows.columns = names
    return _labelled(pl.concat([pl.DataFrame(schema=schema), rows], how="diagonal"), column, name)


def _labelled(rows: pl.DataFrame, column: str | None, name: str) -> pl.DataFrame:
    if column in rows.columns:
        raise OnefoldError(f'{name} has a column "{column}" already. Set "File name column" to another.')
    return rows.with_columns(pl.lit(name).alias(column)) if column else rows
