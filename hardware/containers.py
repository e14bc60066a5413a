"""Checks a video file against its own headers, since the decoder passes over damage in silence.

The stated number of frames would not do: trimmed and variable-rate videos overstate it.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

HEADER_BYTES = 16
MATROSKA_MAGIC = bytes.fromhex("1a45dfa3")
MATROSKA_SEGMENT = bytes.fromhex("18538067")
MATROSKA_CLUSTER = bytes.fromhex("1f43b675")

Lengths = tuple[int, int]
"""A chunk's bytes up to the next header, which may lie inside it, and the bytes of video
that it says follow."""


def is_whole(path: Path) -> bool:
    """False for an MP4, MOV, AVI, MKV or WebM file that is cut short or has a broken header."""
    with path.open("rb") as file:
        header = file.read(HEADER_BYTES)
        size = file.seek(0, os.SEEK_END)
        if header.startswith(b"RIFF"):
            return _chunks_fit(file, size, _avi_chunk)
        if header.startswith(MATROSKA_MAGIC):
            return _chunks_fit(file, size, _matroska_element)
        return header[4:8] != b"ftyp" or _chunks_fit(file, size, _mp4_box)


def _chunks_fit(file: BinaryIO, size: int, measure: Callable[[bytes, int], Lengths | None]) -> bool:
    """Whether each header leads to the next, for as far as the file says that the video goes.

    What follows is not judged: some phones append notes that are no chunk at all.
    """
    start = video_end = 0
    while start < size:
        file.seek(start)
        lengths = measure(file.read(HEADER_BYTES), size - start)
        if lengths is None or start + lengths[0] > size:
            return start >= video_end and not (lengths and lengths[1])
        video_end = max(video_end, start + lengths[1])
        start += lengths[0]
    return video_end <= size


def _mp4_box(header: bytes, _left: int) -> Lengths | None:
    """A box states 1 when its length follows in 64 bits, and 0 when it runs to the end."""
    length = int.from_bytes(header[:4])
    length = int.from_bytes(header[8:16]) if length == 1 else length
    return (length, length if header[4:8] in (b"mdat", b"moof") else 0) if length else None


def _avi_chunk(header: bytes, left: int) -> Lengths | None:
    name, length = header[:4], 8 + int.from_bytes(header[4:8], "little")
    if not name.replace(b" ", b"").isalnum():
        return None
    if name in (b"RIFF", b"LIST"):
        return 12, length
    return length + (length % 2 if length < left else 0), 0


def _matroska_element(header: bytes, left: int) -> Lengths | None:
    """An id and a length, each as many bytes long as it has bits up to its first 1."""
    id_bytes = 9 - header[0].bit_length()
    if id_bytes > 4 or not any(header[id_bytes : id_bytes + 1]):
        return None
    length_bytes = 9 - header[id_bytes].bit_length()
    head = id_bytes + length_bytes
    # A live recording leaves its lengths open, by setting every bit.
    open_ended = 2 ** (7 * length_bytes) - 1
    length = int.from_bytes(header[id_bytes:head]) & open_ended
    if header[:id_bytes] in (MATROSKA_SEGMENT, MATROSKA_CLUSTER):
        return head, left if length == open_ended else head + length
    return head + length, 0
