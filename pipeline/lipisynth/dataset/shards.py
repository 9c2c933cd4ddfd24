"""One shard: from a table to Parquet bytes and their receipt, and whether a file still matches that."""

import hashlib
from collections.abc import Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.parquet as pq

from lipisynth.dataset.manifest import Receipt
from lipisynth.dataset.store import Store
from lipisynth.skips import Skips

ROW_GROUP = 256  # small, so that a loader can shuffle by row group
PLAN_DIGITS = 8
THREADS = 8  # for requests that mostly wait
CHANGED = "has changed: its SHA-256 is not the manifest's"
_REPEATING = ("lang", "font", "voice")
_SEARCHED = ("id", "text", "width", "height", "frames", *_REPEATING)


@dataclass(frozen=True)
class Packed:
    """A shard that is ready to publish."""

    receipt: Receipt
    data: bytes


def shard_file(plan: str, split: str, number: int) -> str:
    return f"data/{split}-{number:05d}-{plan[:PLAN_DIGITS]}.parquet"


def pack(table: pa.Table, file: str, split: str, samples: int, skipped: Skips | None = None) -> Packed:
    data = _parquet(table) if len(table) else b""
    receipt = Receipt(
        file=file,
        split=split,
        rows=len(table),
        size=len(data),
        sha256=hashlib.sha256(data).hexdigest(),
        samples=samples,
        characters="".join(sorted(set("".join(table["text"].to_pylist())))),
        skipped=skipped if skipped and skipped.counts else None,
    )
    return Packed(receipt, data)


def faults(store: Store, receipts: Iterable[Receipt], hashes: bool) -> Generator[str | None, None, None]:
    """For each receipt, what is wrong with its file, if anything. Without `hashes` no file is read."""
    sizes = store.sizes("data")

    def digest(file: str) -> str:
        with store.open(file) as source:
            return hashlib.file_digest(source, "sha256").hexdigest()

    def fault(receipt: Receipt) -> str | None:
        file = receipt.file
        if not receipt.rows:
            return None
        if file not in sizes:
            return "is missing"
        if sizes[file] != receipt.size:
            return f"has {sizes[file] or 0:,} bytes, not {receipt.size:,}"
        if hashes and store.attempt("read", file, lambda: digest(file)) != receipt.sha256:
            return CHANGED
        return None

    with ThreadPoolExecutor(THREADS) as pool:
        yield from (pool.map if hashes else map)(fault, receipts)


def _parquet(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(
        table.combine_chunks(),  # or the bytes would depend on how the table was put together
        sink,
        row_group_size=ROW_GROUP,
        compression="zstd",
        compression_level=1,
        use_dictionary=[name for name in _REPEATING if name in table.column_names],
        write_statistics=[name for name in _SEARCHED if name in table.column_names],
        write_page_checksum=True,
    )
    return sink.getvalue().to_pybytes()
