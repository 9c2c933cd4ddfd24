"""Any file of rows as a table: a plain list, CSV, TSV, JSON, JSON Lines or Parquet."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from lipisynth.errors import InputError
from lipisynth.skips import Skips
from lipisynth.text.columns import TEXT_NAMES, Table, column_key, is_number
from lipisynth.text.delimited import delimited_table
from lipisynth.text.textfiles import SAMPLE_ROWS, Text, as_file, open_text, parse_json, text_suffix

MAX_PARQUET_ROWS = 200_000_000
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")


@contextmanager
def open_table(
    path: Path, column: str | None, encoding: str | None, skipped: Skips, is_table: bool = False
) -> Iterator[Table]:
    """`path` may be `-` for standard input. `is_table` rules out a plain list, as the suffix `.csv` does."""
    name, suffix = "standard input" if str(path) == "-" else str(path), text_suffix(path)
    with as_file(path) as file:
        if suffix == ".parquet" or _is_parquet(file):
            with parquet_errors(name), pq.ParquetFile(file, buffer_size=2**20, pre_buffer=False) as parquet:
                yield _parquet_table(parquet, name)
            return
        with open_text(file, encoding, name) as text:
            if suffix in JSON_SUFFIXES or "".join(text.head[:200].split()).startswith(('{"', '[{"', '["')):
                yield _json_table(text, suffix)
            else:
                yield delimited_table(text, column, is_table or suffix in (".csv", ".tsv"), skipped)


def _is_parquet(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return file.read(5) == b"PAR1\x15"
    return False


@contextmanager
def parquet_errors(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"cannot read {name} as Parquet: {str(error).splitlines()[0]}") from None


def _parquet_table(file: pq.ParquetFile, name: str) -> Table:
    if file.metadata.num_rows > MAX_PARQUET_ROWS:
        raise InputError(f"{name} has over {MAX_PARQUET_ROWS:,} rows: use a part of it")
    header = file.schema_arrow.names

    def select(columns: Sequence[int]) -> Iterator[tuple[Any, ...]]:
        names = [header[index] for index in columns]
        for batch in file.iter_batches(1024, columns=list(dict.fromkeys(names)), use_threads=False):
            yield from zip(*(_as_text(batch[name]).to_pylist() for name in names), strict=True)

    return Table(name, header, list(islice(select(range(len(header))), 100)), select)


def _as_text(column: pa.Array) -> pa.Array:
    is_numeric = pa.types.is_integer(column.type) or pa.types.is_floating(column.type)
    return column.cast(pa.string()) if is_numeric else column


def _json_table(text: Text, suffix: str) -> Table:
    records = _json_records(text, suffix)
    first = list(islice(records, SAMPLE_ROWS))
    keys = list(dict.fromkeys(key for record in first if isinstance(record, dict) for key in record))

    def cells(record: Any) -> Sequence[Any]:
        if isinstance(record, dict):
            return [record.get(key) for key in keys]
        return record if isinstance(record, list) else [record]

    def select(columns: Sequence[int]) -> Iterator[tuple[Any, ...]]:
        for row in map(cells, chain(first, records)):
            yield tuple(row[index] if index < len(row) else None for index in columns)

    return Table(text.name, keys, list(map(cells, first)), select)


def _json_records(text: Text, suffix: str) -> Iterator[Any]:
    lines = [line.strip() for line in text.sample() if line.strip()]
    starts_whole = bool(lines) and lines[0][0] + lines[0][-1] in ("{}", '""', "[]")
    if not lines or (starts_whole and len(lines) > 1) or (suffix == ".jsonl" and lines[0] != "["):
        numbered = enumerate(text.lines(), 1)
        return (parse_json(line, text.name, number) for number, line in numbered if line.strip())
    return iter(_document_records(parse_json(text.read(), text.name)))


def _document_records(document: Any) -> Iterable[Any]:
    """A list, a list under one key, one record, or an object from names to records, text or counts."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    lists = [value for value in document.values() if isinstance(value, list)]
    if len(lists) == 1:
        return lists[0]
    if any(column_key(key) in TEXT_NAMES and not is_number(str(document[key])) for key in document):
        return [document]
    return (value if isinstance(value, dict) else [key, value] for key, value in document.items())
