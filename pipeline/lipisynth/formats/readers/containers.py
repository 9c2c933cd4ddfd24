"""Files that hold the images as well as their labels: LMDB and WebDataset."""

import gzip
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

from lipisynth.errors import InputError
from lipisynth.formats.archives import members
from lipisynth.formats.databases import COUNT_KEY, IMAGE_KEY, LABEL_KEY, lmdb_package
from lipisynth.formats.entries import Entry, Layout, Reading, as_text
from lipisynth.formats.pictures import MAX_IMAGE_BYTES
from lipisynth.text.columns import TEXT_NAMES

_ROWS_PER_MAPPING = 10_000  # pages that were read stay in memory until the database is closed
_MAX_TEXT_BYTES = 2**20
_IMAGE_MEMBERS = frozenset(("jpg", "jpeg", "png", "webp", "bmp", "tif", "tiff", "gif"))
_TEXT_MEMBERS = ("txt", "text", "gt.txt", "label")
_MEMBER = re.compile(r"((?:.*/)?[^./]+)\.([^/]*)")  # the key ends at the file name's first dot


def _read_lmdb(path: Path, reading: Reading) -> Iterator[Entry]:
    with _transaction(path) as database:
        count, keys = database.get(COUNT_KEY, b"").strip(), database.stat()["entries"]
        first = 0 if database.get(LABEL_KEY % 0) else 1  # a few converters count from 0
    if not count.isdigit() or int(count) > 2 * keys:
        raise InputError(f"{path} has no true num-samples: it is unfinished, or no text recognition dataset")
    end = first + int(count)
    for start in range(first, end, _ROWS_PER_MAPPING):
        with _transaction(path) as database:
            for number in range(start, min(start + _ROWS_PER_MAPPING, end)):
                key = IMAGE_KEY % number
                text = _decode(database.get(LABEL_KEY % number), key.decode(), reading)
                if text is not None:
                    yield Entry(key.decode(), text, database.get(key, b"") if reading.images else b"")


@contextmanager
def _transaction(path: Path) -> Iterator[Any]:
    lmdb = lmdb_package()
    try:
        with lmdb.open(str(path), subdir=False, readonly=True, lock=False) as database:
            # Reading a page past the end of the file would kill the process.
            if (database.info()["last_pgno"] + 1) * database.stat()["psize"] > path.stat().st_size:
                raise InputError(f"{path} is cut short: copy or download it again")
            with database.begin() as transaction:
                yield transaction
    except lmdb.Error as error:
        raise InputError(f"cannot read {path} as LMDB: {error}") from None


def _read_webdataset(path: Path, reading: Reading) -> Iterator[Entry]:
    for key, parts in _samples(path, reading.images):
        name = f"{path.name}/{key}"
        try:
            fields = json.loads(parts["json"]) if "json" in parts else {}
            named = [reading.column] if reading.column else TEXT_NAMES
            if kind := next((kind for kind in _TEXT_MEMBERS if kind in parts and not reading.column), None):
                text = _decode(parts[kind], name, reading)
            else:
                text = as_text(next(fields[field] for field in named if field in fields))
            lang = as_text(fields.get("lang"))
        except (ValueError, TypeError, AttributeError, StopIteration):
            reading.skipped.add("has no label", name)
            continue
        if text is not None:
            yield Entry(name, text, parts.get("image", b""), lang=lang)


def _samples(path: Path, images: bool) -> Iterator[tuple[str, dict[str, bytes]]]:
    """Runs of members with one key, by suffix; any image is under `image`."""
    key, parts = None, dict[str, bytes]()
    try:
        packed = path.suffix.lower() in (".gz", ".tgz")
        with cast(BinaryIO, gzip.open(path)) if packed else path.open("rb", buffering=2**18) as file:
            for name, size in members(file):
                if not (match := _MEMBER.fullmatch(name)):
                    continue
                if match[1] != key:
                    if key is not None:
                        yield key, parts
                    key, parts = match[1], {}
                if (kind := match[2].lower()) not in _IMAGE_MEMBERS:
                    parts[kind] = file.read(min(size, _MAX_TEXT_BYTES))
                elif images:
                    parts["image"] = file.read(min(size, MAX_IMAGE_BYTES + 1))
    except (OSError, ValueError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read {path} as a tar file: {error}") from None
    if key is not None:
        yield key, parts


def _decode(label: bytes | None, name: str, reading: Reading) -> str | None:
    if label is None:
        reading.skipped.add("has no label", name)
        return None
    try:
        return label.decode(reading.encoding or "utf-8")
    except UnicodeDecodeError:
        reading.skipped.add("has a label that does not decode (see --encoding)", name)
        return None


LMDB = Layout("lmdb", (".mdb", ".lmdb"), lambda file: file.path.name != "lock.mdb", _read_lmdb)
WEBDATASET = Layout("webdataset", (".tar", ".tgz"), lambda file: True, _read_webdataset)
