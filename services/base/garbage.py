"""How a process that runs for long deals with the memory that it no longer needs."""

import ctypes
import gc
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_MALLOC_OPTIONS = {_M_ARENA_MAX: 1, _M_MMAP_THRESHOLD: 2**20, _M_TRIM_THRESHOLD: 2**20}


def collect_seldom() -> None:
    """Exempt all that is imported by now from Python's collector, which stops every thread.

    A fold makes millions of tuples, and no cycles.
    """
    gc.freeze()
    gc.set_threshold(50_000)


def give_memory_back() -> None:
    """Keep one small heap. glibc gives each thread its own, and each keeps what it has once had."""
    if platform.libc_ver()[0] == "glibc":
        for option, value in _MALLOC_OPTIONS.items():
            ctypes.CDLL(None).mallopt(option, value)
