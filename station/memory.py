"""Keeps glibc from holding on to memory that frames and photos no longer need."""

import ctypes
import sys

# From malloc.h.
M_ARENA_MAX = -8

_libc = ctypes.CDLL("msvcrt" if sys.platform == "win32" else None)
_is_glibc = hasattr(_libc, "gnu_get_libc_version")


def share_one_heap() -> None:
    """Call before threads start. Each would otherwise keep a heap as large as its largest image."""
    if _is_glibc:
        _libc.mallopt(M_ARENA_MAX, 1)


def give_back() -> None:
    if _is_glibc:
        _libc.malloc_trim(0)
