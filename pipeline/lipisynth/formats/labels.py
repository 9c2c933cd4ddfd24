"""The labels of any source, without its images: what `generate-synthaudio --labels` reads."""

from pathlib import Path

import pyarrow.compute as pc

from lipisynth.dataset.reader import Location, is_dataset, open_dataset
from lipisynth.skips import Skips
from lipisynth.text.wordlists import WordList, read_word_list


def read_labels(
    source: Location, column: str | None = None, encoding: str | None = None, layout: str | None = None
) -> WordList:
    """The distinct labels of a word list or of one of our datasets."""
    if not is_dataset(source):
        return read_word_list(Path(source), column, encoding)
    labels: dict[str, None] = {}
    for table in open_dataset(source).tables(columns=["text"]):
        labels.update(dict.fromkeys(pc.unique(table["text"]).to_pylist()))
    return WordList(list(labels), None, Skips())
