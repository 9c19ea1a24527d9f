"""The engine for a cluster: Spark's executors work on the parts, and its shuffle moves rows between them.

Rows cross Spark as opaque Arrow batches, so that Spark never sees a column's name or type.
"""

from __future__ import annotations

import io
import os
import pickle
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import polars as pl
import pyarrow as pa

from plans.engines.buckets import sized
from plans.engines.parted import PartedTable, parted
from plans.engines.parts import Gather, Scatter, Shelf
from qkb.errors import OnefoldError
from transforms.context import Piece
from transforms.table import ORIGIN, ROW, ROWS_PER_SOURCE, Result, Table

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

_OUTCOMES = "number long, outcome binary"
_BATCHES = "bucket int, scatter long, rows binary"
_LARGEST_MESSAGE = 8 << 20  # Spark holds each value whole in its JVM, several times over


@dataclass
class SparkWorkers:
    session: SparkSession
    shelf: Shelf
    part_size: int
    slots: int
    advanced: Callable[[float], None] = lambda share: None
    shuffled_bytes: int = field(default=0, init=False)

    def each(self, tasks: Sequence[Callable[[], Result]]) -> list[Result]:
        def run(numbers: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for number in _numbers(numbers):
                yield _outcome(number, tasks[number])
                tick(f"{number}")

        with self._progress(len(tasks)) as tick:
            return _results(self._tasks(len(tasks)).mapInArrow(run, _OUTCOMES))

    def shuffle(self, scatters: Sequence[Scatter], buckets: int, gather: Gather[Result]) -> list[Result]:
        def send(numbers: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for number in _numbers(numbers):
                for bucket, rows in _messages(scatters[number]):
                    yield pa.record_batch(
                        {"bucket": pa.array([bucket], pa.int32()), "scatter": [number], "rows": [rows]}
                    )
                tick(f"sent {number}")

        def receive(messages: pa.Table) -> pa.Table:
            bucket = messages["bucket"][0].as_py()
            sent = zip(messages["scatter"].to_pylist(), messages["rows"].to_pylist(), strict=True)

            def gathered() -> tuple[Result, int]:
                opened = sorted(((number, *pickle.loads(rows)) for number, rows in sent), key=lambda one: one[:2])
                return gather([(number, _opened(rows)) for number, _, rows in opened]), messages["rows"].nbytes

            outcome = _outcome(bucket, gathered)
            tick(f"gathered {bucket}")
            return pa.Table.from_batches([outcome])

        with self._progress(len(scatters) + buckets) as tick:
            sent = self._tasks(len(scatters)).mapInArrow(send, _BATCHES).repartitionById(buckets, "bucket")
            results = _results(sent.groupBy("bucket").applyInArrow(receive, _OUTCOMES))
        self.shuffled_bytes += sum(size for _, size in results)
        return [result for result, _ in results]

    def _tasks(self, count: int) -> DataFrame:
        return self.session.range(count, numPartitions=count)

    @contextmanager
    def _progress(self, tasks: int) -> Iterator[Callable[[str], None]]:
        """Tasks tick themselves off in the shared folder: Spark Connect has no status tracker to ask."""
        with TemporaryDirectory(dir=self.shelf.folder, ignore_cleanup_errors=True) as name:
            folder, over = Path(name), threading.Event()
            folder.chmod(0o770)

            def watch() -> None:
                while not over.wait(0.5):
                    self.advanced(len(list(folder.iterdir())) / tasks)

            watcher = threading.Thread(target=watch, daemon=True)
            watcher.start()
            try:
                yield lambda task: (folder / task).touch()
            finally:
                over.set()
                watcher.join()


@dataclass
class SparkEngine:
    workers: SparkWorkers
    distributed: bool = True

    def table(self, batches: Iterable[pl.DataFrame]) -> Table:
        return parted(self.workers, batches)

    def read(self, pieces: Sequence[Piece], source: int) -> Table:
        return PartedTable.of(self.workers, pieces).counted({ROW: 0, ORIGIN: source * ROWS_PER_SOURCE})


@contextmanager
def connected(master: str, folder: Path, part_size: int) -> Iterator[SparkEngine]:
    with session_at(master) as session:
        # The default parallelism, asked in a way that Spark Connect allows too.
        slots = max(2, session.range(1 << 16).selectExpr("spark_partition_id()").distinct().count())
        workers = SparkWorkers(session, Shelf(folder), part_size, slots)
        folder.mkdir(parents=True, exist_ok=True)
        if not all(workers.each([partial(os.access, folder, os.W_OK)] * slots)):
            raise OnefoldError(
                f"Spark's executors cannot write to {folder}. Set ONEFOLD_SCRATCH to a folder that they share "
                "with this machine."
            )
        yield SparkEngine(workers)


@contextmanager
def session_at(master: str) -> Iterator[SparkSession]:
    """`master` is a Spark master's URL, or a Spark Connect server's. Whoever starts a session also stops it."""
    try:
        from pyspark.sql import SparkSession
    except ImportError as error:
        raise OnefoldError('Spark is an extra. In Onefold\'s folder, run: pip install ".[spark]"') from error
    if running := SparkSession.getActiveSession():
        yield running
        return
    warnings.filterwarnings("ignore", module="pyspark")  # about pandas, which nothing here passes through
    builder = SparkSession.Builder().appName("Onefold")
    if master.startswith("sc://"):
        builder = builder.remote(master)
    else:
        builder = builder.master(master).config(map={"spark.ui.showConsoleProgress": "false", "spark.log.level": "OFF"})
    if master.startswith("local"):
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        # Java only passes bytes on here, and its optimizing compiler would take the cores from Python.
        quick = {f"spark.{side}.extraJavaOptions": "-XX:TieredStopAtLevel=1" for side in ("driver", "executor")}
        builder = builder.config(map={"spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1", **quick})
    try:
        session = builder.getOrCreate()
    except Exception as error:  # py4j, gRPC and Spark each have their own
        raise OnefoldError(f"Cannot start Spark at {master}. It needs Java 17 or later. {_cause(error)}") from error
    # Tasks are sized here already, and a message is a whole batch.
    session.conf.set("spark.sql.adaptive.enabled", "false")
    session.conf.set("spark.sql.codegen.wholeStage", "false")
    session.conf.set("spark.sql.execution.arrow.maxRecordsPerBatch", "4")
    try:
        yield session
    finally:
        session.stop()


def _results(outcomes: DataFrame) -> list[Any]:
    from pyspark.errors import PySparkException

    try:
        rows = outcomes.collect()
    except PySparkException as error:
        raise OnefoldError(f"Spark could not finish the work. {_cause(error)}") from error
    results = [pickle.loads(outcome) for _, outcome in sorted(map(tuple, rows))]
    for result in results:
        if isinstance(result, OnefoldError):
            raise result
    return results


def _numbers(batches: Iterable[pa.RecordBatch]) -> Iterator[int]:
    return (number for batch in batches for number in batch["id"].to_pylist())


def _outcome(number: int, task: Callable[[], object]) -> pa.RecordBatch:
    """A mistake in the plan or the data comes back as a value: Spark would retry it, and bury its message."""
    try:
        outcome = task()
    except OnefoldError as error:
        outcome = OnefoldError(str(error))
    return pa.record_batch({"number": [number], "outcome": [pickle.dumps(outcome)]})


def _messages(scatter: Scatter) -> Iterator[tuple[int, bytes]]:
    try:
        batches = ((bucket, piece) for bucket, rows in scatter() for piece in sized([rows], _LARGEST_MESSAGE))
        for place, (bucket, rows) in enumerate(batches):
            rows.write_ipc(packed := io.BytesIO(), compression="lz4")
            yield bucket, pickle.dumps((place, packed.getvalue()))
    except OnefoldError as error:
        yield 0, pickle.dumps((-1, str(error)))


def _opened(message: bytes | str) -> pl.DataFrame:
    if isinstance(message, str):
        raise OnefoldError(message)
    return pl.read_ipc(message)


def _cause(error: Exception) -> str:
    """The last line that is not part of a stack trace."""
    lines = [line for line in str(error).splitlines() if line and not line[0].isspace() and "stacktrace" not in line]
    return lines[-1][:500] if lines else type(error).__name__
