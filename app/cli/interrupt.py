"""Makes Ctrl+C prompt. Python notices a signal only between calls, and one call on a large table can be long."""

import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

INTERRUPTED = 130
_PATIENCE = 0.2  # seconds for the run to stop by itself, and tidy up


@contextmanager
def stopping_promptly() -> Iterator[None]:
    ear, mouth = socket.socketpair()
    mouth.setblocking(False)
    previous = signal.set_wakeup_fd(mouth.fileno())
    threading.Thread(target=_watch, args=(ear,), daemon=True).start()
    try:
        yield
    finally:
        signal.set_wakeup_fd(previous)
        mouth.close()


def _watch(ear: socket.socket) -> None:
    with ear:
        while heard := ear.recv(1):
            if heard[0] == signal.SIGINT:
                from plans.staging import COMMITTING

                time.sleep(_PATIENCE)
                with COMMITTING:
                    print("\x1b[?25h" if sys.stderr.isatty() else "", file=sys.stderr, flush=True)  # the cursor back
                    os._exit(INTERRUPTED)
