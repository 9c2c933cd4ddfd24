"""Reading a finished dataset."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from lipisynth.dataset.manifest import Manifest
from lipisynth.errors import InputError

Location = str | os.PathLike[str]  # a folder, or an object-store prefix such as s3://bucket/name


@dataclass(frozen=True)
class Dataset:
    location: str
    manifest: Manifest

    @property
    def splits(self) -> dict[str, int]:
        """Rows in each split that has any."""
        rows: dict[str, int] = {}
        for shard in self.manifest.shards:
            rows[shard.split] = rows.get(shard.split, 0) + shard.rows
        return rows

    def __len__(self) -> int:
        return sum(self.splits.values())

    def tables(self, split: str | None = None, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        """The rows in order, one row group at a time."""
        for shard in self.manifest.shards:
            if split in (None, shard.split):
                with pq.ParquetFile(Path(self.location, shard.file)) as file:
                    for group in range(file.num_row_groups):
                        yield file.read_row_group(group, columns)

    def rows(
        self, split: str | None = None, columns: Sequence[str] | None = None
    ) -> Iterator[dict[str, Any]]:
        for table in self.tables(split, columns):
            yield from table.to_pylist()


def is_dataset(location: Location) -> bool:
    """Whether one of our runs, finished or not, has claimed this place."""
    return Path(location, "manifest.json").exists()


def open_dataset(location: Location) -> Dataset:
    """Raises InputError unless a finished dataset lies there."""
    if not is_dataset(location):
        raise InputError(f"{location} is not a finished dataset: it has no manifest.json")
    return Dataset(str(location), Manifest.model_validate_json(Path(location, "manifest.json").read_bytes()))
