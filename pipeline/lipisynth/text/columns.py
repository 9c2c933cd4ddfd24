"""What a table's columns hold, told by their names or, failing that, by their cells."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from lipisynth.errors import InputError
from lipisynth.text.languages import LANGUAGES

TEXT_NAMES = ("text", "word", "words", "label", "labels", "transcription", "gt", "groundtruth", "token",
              "term", "sentence", "line", "utf8string", "expectedtext")  # fmt: skip
FREQUENCY_NAMES = ("frequency", "freq", "count", "counts", "weight", "occurrences", "wordcount")
IMAGE_NAMES = ("image", "img", "file", "filename", "path", "filepath", "imagepath", "imgpath", "imagename")
IMAGE_SUFFIX = r"\.(?i:jpe?g|png|bmp|tiff?|webp|gif)"
NO_LANGUAGE = ("latin", "devanagari", "han", "symbols", "mixed", "none")  # yet found in such columns

_NUMBER = re.compile(r"[-+]?\.?\d[\d.,\s']*(?:[eE][-+]?\d+)?")
_IMAGE_PATH = re.compile(rf"{IMAGE_SUFFIX}\s*$")
_LANGUAGE_NAMES = {
    name.lower()
    for known in LANGUAGES.values()
    for name in (known.code, known.name, known.script, *known.aliases)
} | {"assamese", "kannada", "marathi", "meitei", "odia", "punjabi", "urdu", *NO_LANGUAGE}


def column_key(name: str) -> str:
    """`File Name` and `file_name` are one name."""
    return re.sub(r"[\s_\-\ufeff]+", "", name).casefold()


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip()))


def is_image_path(cell: str) -> bool:
    return bool(_IMAGE_PATH.search(cell))


def mostly(test: Callable[[Any], object], cells: Collection[Any]) -> bool:
    return 2 * sum(bool(test(cell)) for cell in cells) > len(cells)


@dataclass(frozen=True)
class Table:
    name: str
    header: Sequence[str]  # empty if there is none
    sample: Sequence[Sequence[Any]]  # the first rows
    select: Callable[[Sequence[int]], Iterator[tuple[Any, ...]]]  # these columns of every row, once

    @property
    def width(self) -> int:
        return len(self.header) or max(map(len, self.sample), default=0)

    def cells(self, index: int) -> list[str]:
        """The text in the column's first rows."""
        cells = (row[index] for row in self.sample if index < len(row))
        return [cell.strip() for cell in cells if isinstance(cell, str) and cell.strip()]

    def named(self, *names: str) -> list[int]:
        return [index for index, name in enumerate(self.header) if column_key(name) in names]

    def holding(self, test: Callable[[str], object]) -> list[int]:
        return [index for index in range(self.width) if mostly(test, self.cells(index))]

    def languages(self) -> list[int]:
        if self.header:
            return self.named("lang", "language")
        return self.holding(lambda cell: cell.lower() in _LANGUAGE_NAMES)

    def text_column(self, column: str | None) -> int:
        """The column of that name or number (from 1), or the evident one."""
        if column is not None:
            if found := self.named(column_key(column)):
                return found[0]
            if column.isdecimal() and 1 <= int(column) <= self.width:
                return int(column) - 1
            raise InputError(f"{self.name} has no column {column!r}: choose one of {self._choices()}")
        candidates = self.named(*TEXT_NAMES)
        if not candidates:
            others = self.named(*FREQUENCY_NAMES, *IMAGE_NAMES, "id", "photo", "split")
            candidates = [index for index in range(self.width) if self.cells(index) and index not in others]
        for unlikely in (self.holding(is_image_path), self.languages(), self.holding(is_number)):
            candidates = [index for index in candidates if index not in unlikely] or candidates
        if len(candidates) != 1:
            raise InputError(
                f"cannot tell which column of {self.name} holds the text: "
                f"give --column with one of {self._choices()}"
            )
        return candidates[0]

    def frequency_column(self, text: int) -> int | None:
        """A column named so or, without a header, the only column of numbers that does not count rows."""
        found = [index for index in self.holding(is_number) if index != text]
        if self.header:
            found = [index for index in found if index in self.named(*FREQUENCY_NAMES)][:1]
        elif self.holding(is_image_path):
            return None
        else:
            found = [index for index in found if not _counts_rows(self.cells(index))]
        return found[0] if len(found) == 1 else None

    def _choices(self) -> str:
        if self.header:
            return ", ".join(repr(name[:40]) for name in self.header[:20])
        shown = range(min(self.width, 20))
        return ", ".join(f"{index + 1} (such as {''.join(self.cells(index)[:1])[:40]!r})" for index in shown)


def _counts_rows(cells: Sequence[str]) -> bool:
    whole = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 20]
    return len(whole) == len(cells) > 1 and all(b == a + 1 for a, b in pairwise(whole))
