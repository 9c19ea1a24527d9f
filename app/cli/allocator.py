"""Keeps freed memory for reuse.

By default polars and the C library each hand large blocks straight back to Linux, and keep a pool for each thread.
Touching fresh pages then takes a third of a large run's time, and the pools add to its peak.
"""

import ctypes
import os
import platform

_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8  # see mallopt(3)


def reuse_memory() -> None:
    """Before polars is imported."""
    if platform.libc_ver()[0] == "glibc":
        os.environ.setdefault("_RJEM_MALLOC_CONF", "narenas:1,oversize_threshold:0,dirty_decay_ms:10000")
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # else it keeps a third pool
        for setting, value in ((_TRIM_THRESHOLD, 64 << 20), (_MMAP_THRESHOLD, 32 << 20), (_ARENA_MAX, 1)):
            ctypes.CDLL(None).mallopt(setting, value)
