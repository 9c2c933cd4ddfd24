"""The one reader of word lists, for `--corpus` and `--labels`."""

import lzma
from dataclasses import dataclass
from pathlib import Path

from lipisynth.errors import InputError
from lipisynth.skips import Skips
from lipisynth.text.labels import fault, normalise


@dataclass(frozen=True)
class WordList:
    labels: list[str]  # normalised, usable and distinct, in order of first appearance
    frequencies: list[float] | None  # one for each label, if the file has such a column
    skipped: Skips


def read_word_list(path: Path, column: str | None = None, encoding: str | None = None) -> WordList:
    """Raises InputError if the file cannot be read or holds no usable label."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    text = (lzma.decompress(data) if path.suffix == ".xz" else data).decode(encoding or "utf-8-sig")
    labels: dict[str, None] = {}
    skipped = Skips()
    for line in filter(str.strip, text.splitlines()):
        label = normalise(line)
        if reason := fault(label):
            skipped.add(reason, line)
        else:
            labels[label] = None
    if not labels:
        raise InputError(f"{path} holds no usable label: put one word or line on each row")
    return WordList(list(labels), None, skipped)
