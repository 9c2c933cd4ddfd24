"""Tar members in and out. `tarfile` takes several times as long for each, and remembers them all."""

import os
import re
from collections.abc import Iterator
from typing import BinaryIO

BLOCK = 512
END = bytes(2 * BLOCK)
_MAX_EXTENDED_HEADER = 2**16

# A ustar header around its name, size and checksum: a plain file, mode 644, with no owner and no date.
_MODE_AND_OWNER = b"0000644\0" + b"0000000\0" * 2
_DATE = b"00000000000\0"
_REST = (b"0".ljust(101, b"\0") + b"ustar\x0000").ljust(BLOCK - 156, b"\0")
_FIXED_SUM = sum(_MODE_AND_OWNER + _DATE + b" " * 8 + _REST)


def member(name: bytes, data: bytes) -> bytes:
    """`name` has at most 100 bytes."""
    size = b"%011o\0" % len(data)
    checksum = b"%06o\0 " % (_FIXED_SUM + sum(name + size))
    header = (name.ljust(100, b"\0"), _MODE_AND_OWNER, size, _DATE, checksum, _REST)
    return b"".join((*header, data, bytes(-len(data) % BLOCK)))


def members(file: BinaryIO) -> Iterator[tuple[str, int]]:
    """The name and size of each plain file, with `file` at its data. Damage raises ValueError."""
    position, long_name = 0, None
    while True:
        file.seek(position, os.SEEK_SET)
        header = file.read(BLOCK)
        if len(header) < BLOCK:
            raise ValueError("it is cut short")
        if not header[0]:
            if header.strip(b"\0") or file.read(BLOCK).strip(b"\0"):
                raise ValueError(f"it is damaged at byte {position:,}")
            return
        try:
            size, kind = abs(int(header[124:136].strip(b"\0 "), 8)), header[156:157]
        except ValueError:
            raise ValueError(f"it has no tar header at byte {position:,}") from None
        position += BLOCK + size + -size % BLOCK
        if kind in b"0\0":
            yield (long_name or _name(header)).decode(errors="replace"), size
            long_name = None
        else:
            long_name = _long_name(kind, file.read(min(size, _MAX_EXTENDED_HEADER)))


def _name(header: bytes) -> bytes:
    name = header[:100].partition(b"\0")[0]
    if header[345] and header[257:263] == b"ustar\0":
        return header[345:500].partition(b"\0")[0] + b"/" + name
    return name


def _long_name(kind: bytes, data: bytes) -> bytes | None:
    """GNU and PAX archives give a long name in a member of its own, before the file."""
    if kind == b"L":
        return data.rstrip(b"\0")
    path = re.search(rb"(?m)^\d+ path=(.*)$", data) if kind == b"x" else None
    return path[1] if path else None
