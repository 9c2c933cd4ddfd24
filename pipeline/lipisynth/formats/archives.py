"""Tar members in and out. `tarfile` takes several times as long for each, and remembers them all."""

import os
import re
from collections.abc import Iterator
from typing import BinaryIO

BLOCK = 512
END = bytes(2 * BLOCK)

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


def members(file: BinaryIO, largest: int) -> Iterator[tuple[bytes, bytes]]:
    """The name of each plain file and at most `largest` bytes of it. Damage raises ValueError."""
    read, long_name = file.read, None
    while len(header := read(BLOCK)) == BLOCK and header[0]:
        try:
            size, kind = abs(int(header[124:136].strip(b"\0 "), 8)), header[156]
        except ValueError:
            raise ValueError(f"it has no tar header at byte {file.tell() - BLOCK:,}") from None
        stored = size + -size % BLOCK
        data = read(stored if stored < largest else largest)[:size]
        if stored > largest:
            file.seek(stored - largest, os.SEEK_CUR)
        if kind in b"0\0":
            name = long_name or header[:100].partition(b"\0")[0]
            if header[345] and header[257:263] == b"ustar\0" and not long_name:
                name = header[345:500].partition(b"\0")[0] + b"/" + name
            yield name, data
            long_name = None
        else:
            long_name = _long_name(kind, data)
    if len(header) < BLOCK:
        raise ValueError("it is cut short")
    if (header + read(2**16)).strip(b"\0"):
        raise ValueError("it is damaged, or has another archive joined to its end")


def _long_name(kind: int, data: bytes) -> bytes | None:
    """GNU and PAX archives give a long name in a member of its own, before the file."""
    if kind == ord("L"):
        return data.rstrip(b"\0")
    path = re.search(rb"(?m)^\d+ path=(.*)$", data) if kind == ord("x") else None
    return path[1] if path else None
