"""The worker's side of the pipe."""

import os
import pickle
import signal
import sys
import threading
import traceback
from functools import cache
from queue import SimpleQueue
from typing import Any, BinaryIO

from plans.preview.worker import Failure
from qkb.errors import OnefoldError

_PR_SET_PDEATHSIG = 1
_sending = threading.Lock()


def tell(news: Any) -> None:
    """Sends word to the caller of the job that is running."""
    _send("news", news)


def failure(error: BaseException) -> Failure:
    from plans.runner import StepError
    from qkb.readings import Ambiguous
    from transforms.headings import MissingColumn

    if os.environ.get("ONEFOLD_DEBUG"):
        traceback.print_exception(error)
    if isinstance(error, StepError) and isinstance(doubt := error.__cause__, Ambiguous):
        kind = "date" if doubt.kind == "date" else "number"
        message = f'"{doubt.column}" holds {kind}s that can be read in two ways. Say which is meant, where it is read.'
        return Failure(message, error.step, ambiguous=(doubt.column, kind))
    if isinstance(error, StepError):
        column = error.__cause__.column if isinstance(error.__cause__, MissingColumn) else ""
        return Failure(error.cause, error.step, column)
    if isinstance(error, OnefoldError):
        return Failure(str(error))
    return Failure(f"Something unexpected went wrong. {type(error).__name__}: {error}")


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in a terminal is for the parent
    if sys.platform == "linux":  # also ends a library call that never lets the listening thread run
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(_pipes()[0], jobs), daemon=True).start()
    while True:
        try:
            environment, function, args = pickle.loads(jobs.get())
            os.environ.update(environment)
            _send("done", function(*args))
        except BaseException as error:
            _send("failed", failure(error))


@cache
def _pipes() -> tuple[BinaryIO, BinaryIO]:
    """Takes the pipes off standard input and output, where `input` and `print` in users' code would meet them."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    return pipes


def _listen(pipe: BinaryIO, jobs: SimpleQueue[bytes]) -> None:
    """The pipe closes when the parent ends, however it ends."""
    try:
        while True:
            jobs.put(pickle.load(pipe))
    finally:
        os._exit(0)


def _send(kind: str, value: Any) -> None:
    message = pickle.dumps((kind, value))
    with _sending:
        _pipes()[1].write(message)
        _pipes()[1].flush()
