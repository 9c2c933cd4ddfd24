"""Plain lists, CSV and TSV: the separator, the quoting and the header, as spreadsheets leave them."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter

from lipisynth.errors import InputError
from lipisynth.skips import Skips
from lipisynth.text.columns import (
    FREQUENCY_NAMES,
    IMAGE_NAMES,
    TEXT_NAMES,
    Table,
    column_key,
    is_image_path,
    is_number,
    mostly,
)
from lipisynth.text.textfiles import Text

Row = list[str]
QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')
_ONE_COLUMN = "\x1f"  # a separator that text does not hold
_TITLE_ROWS = 20
_RANKED_ROWS = 10


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quoted: bool

    def rows(self, lines: Iterable[str], name: str) -> Iterator[Row]:
        if self.separator == " ":
            yield from map(str.split, lines)
            return
        if not self.quoted:
            yield from (_tab_cells(line) if '"' in line else line.split("\t") for line in lines)
            return
        ended = (line + "\n" for line in lines)
        reader = csv.reader(ended, delimiter=self.separator, skipinitialspace=True, strict=True)
        start = 1
        try:
            for row in reader:
                yield row
                start = reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f'{name} line {start} is not valid CSV ({error}): put the cell in quotes and write " as ""'
            ) from None

    def sample(self, text: Text) -> list[Row]:
        rows: list[Row] = []
        with suppress(InputError):  # the sample may end inside a cell
            rows.extend(self.rows(text.sample(), text.name))
        return rows


def delimited_table(text: Text, column: str | None, is_table: bool, skipped: Skips) -> Table:
    """Unless `is_table` says so, text is a table only where that is evident, and else a label a row."""
    names = {*TEXT_NAMES, *FREQUENCY_NAMES, *IMAGE_NAMES}
    if column and not column.isdecimal():
        names.add(column_key(column))
    dialect = _dialect(text, names, is_table or column is not None)
    if dialect is None:
        return Table(text.name, [], [[line] for line in text.sample()], lambda _: zip(text.lines()))
    sample = dialect.sample(text)
    start, header = _header(sample, names, skipped)
    body = [row for row in sample[start:] if _filled(row)]
    width = len(header) or _commonest(map(len, body))

    def select(columns: Sequence[int]) -> Iterator[tuple[str, ...]]:
        pick = itemgetter(*columns) if len(columns) > 1 else lambda row: (row[columns[0]],)
        for row in islice(dialect.rows(text.lines(), text.name), start, None):
            if len(row) > width and _filled(row[width:]):
                skipped.add("has more cells than the other rows", dialect.separator.join(row))
            elif "".join(row).strip():
                yield pick(row if len(row) >= width else row + [""] * width)

    return Table(text.name, header, [row[:width] for row in body], select)


def _tab_cells(line: str) -> Row:
    """Programs write quotes in TSV as they are. A spreadsheet shows by doubling them that it quotes."""
    return [
        quoted[1].replace('""', '"')
        if (quoted := QUOTED_CELL.fullmatch(cell)) and '""' in quoted[1]
        else cell
        for cell in line.split("\t")
    ]


def _dialect(text: Text, names: set[str], is_table: bool) -> _Dialect | None:
    if declared := re.match(r'"?sep=([^\n"])"?\n', text.head):
        return _Dialect(declared[1], quoted=True)
    dialects = [_tab_dialect(text, names), *(_Dialect(separator, quoted=True) for separator in ";,|")]
    samples = {dialect: [row for row in dialect.sample(text) if _filled(row)] for dialect in dialects}
    # In a plain list, one row such as `word, for word` is no header: the rows below must agree.
    wide = [dialect for dialect, rows in samples.items() if mostly(lambda row: len(row) > 1, rows)]
    for dialect in wide:
        rows = samples[dialect]
        at = _named_header(rows, names)
        if at is not None and len(rows[at]) > 1 and (is_table or _regular(rows)):
            return dialect
    if is_table:
        lone_header = column_key(text.sample()[0].strip('"')) in names
        return wide[0] if wide and not lone_header else _Dialect(_ONE_COLUMN, quoted=True)
    if dialects[0] in wide:
        return dialects[0]
    return next((d for d in (*wide, _Dialect(" ", quoted=False)) if _ranked(d.sample(text))), None)


def _tab_dialect(text: Text, names: set[str]) -> _Dialect:
    """Quoted if every row starts with a quote, or if a cell was quoted for its line break or comma."""
    bare, quoted = _Dialect("\t", quoted=False), _Dialect("\t", quoted=True)
    rows = [row for row in bare.sample(text) if _filled(row)]
    if not any('"' in cell for row in rows for cell in row):
        return bare
    parsed = [row for row in quoted.sample(text) if _filled(row)]
    with_quotes = [cell for line in text.sample() for cell in line.split("\t") if '"' in cell]
    well_formed = all(map(QUOTED_CELL.fullmatch, with_quotes))
    by_spreadsheet = _named_header(parsed, names) is not None and any("," in cell for cell in with_quotes)
    all_quoted = mostly(lambda line: line.startswith('"'), list(filter(str.strip, text.sample())))
    if well_formed and (by_spreadsheet or all_quoted):
        return quoted
    line_break = any("\n" in cell for row in parsed for cell in row)
    return quoted if line_break and _regular(parsed) and not _regular(rows) else bare


def _regular(rows: Sequence[Row]) -> bool:
    return len({len(row) for row in rows if not _is_remark(row)}) == 1


def _ranked(rows: Sequence[Row]) -> bool:
    """`word 1234` or `1234 word`, commonest first: a frequency list, not labels such as `Sector 12`."""
    rows = [row for row in rows if _filled(row)]
    if len(rows) < _RANKED_ROWS or any(len(row) != 2 for row in rows):
        return False
    for counts, words in ((0, 1), (1, 0)):
        if all(row[counts].isdecimal() for row in rows) and not mostly(is_number, [r[words] for r in rows]):
            values = [float(row[counts]) for row in rows]
            return values == sorted(values, reverse=True) and len({row[words] for row in rows}) == len(rows)
    return False


def _header(rows: Sequence[Row], names: set[str], skipped: Skips) -> tuple[int, Row]:
    """Where the data starts, and the names above it."""
    at = _named_header(rows, names)
    has_header = at is not None
    if at is None:
        usual = min(2, _commonest(_filled(row) for row in rows if _filled(row)))
        at = next((n for n, row in enumerate(rows) if _filled(row) >= max(usual, 1)), 0)
        if has_header := bool(rows) and _unlike_the_rest(rows[at], rows[at + 1 :]):
            skipped.add("taken for the header", " ".join(rows[at]))
    for row in rows[:at]:
        if _filled(row) and not row[0].startswith("sep="):
            skipped.add("lies above the table", " ".join(row).strip())
    return (at + 1, [name.strip() for name in rows[at]]) if has_header else (at, [])


def _named_header(rows: Sequence[Row], names: set[str]) -> int | None:
    """The first row with a known column name and nothing but titles above it."""
    for at, row in enumerate(rows[:_TITLE_ROWS]):
        known = sum(column_key(cell) in names for cell in row)
        if known and not any(map(_is_data, row)):
            titles = all(_filled(above) < _filled(row) or _is_remark(above) for above in rows[:at])
            if titles or known > 1 or (at <= 3 and not _filled(rows[at - 1])):
                return at
    return None


def _unlike_the_rest(first: Row, rest: Sequence[Row]) -> bool:
    """A word above a column of numbers or file names, or an English one above a column in another script."""
    if any(map(_is_data, first)):
        return False
    for index, name in enumerate(first):
        cells = [row[index] for row in rest if index < len(row) and row[index].strip()]
        if name.strip() and len(first) > 1 and mostly(_is_data, cells):
            return True
        if name.strip() and name.isascii() and len(cells) > 2 and not any(map(str.isascii, cells)):
            return True
    return False


def _is_remark(row: Row) -> bool:
    return row[0].startswith(("#", "sep="))


def _is_data(cell: str) -> bool:
    return is_number(cell) or is_image_path(cell)


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _commonest(values: Iterable[int]) -> int:
    counts = Counter(values)
    return max(counts, key=lambda value: (counts[value], value), default=0)
