"""A page of the words that a model misread, made for those who cannot read the script themselves."""

from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path
from random import Random
from typing import NamedTuple

from lipisynth.report.markup import write_page
from lipisynth.report.media import picture_url
from lipisynth.text.scripts import CLUSTER
from lipisynth_trainer.scoring.labelled import Sample

SHOWN = 400
CONFUSIONS = 24
Marked = list[tuple[str, bool]]  # stretches of a text, and whether each differs from the other text


class Shown(NamedTuple):
    name: str
    url: str | None
    label: Marked
    prediction: Marked


class Mistakes:
    """Counts every confusion, and keeps a uniform sample of the pictures."""

    def __init__(self) -> None:
        self._count, self._rng = 0, Random(0)
        self._kept: list[tuple[Sample, str]] = []
        self._confusions = Counter[tuple[str, str]]()

    def add(self, sample: Sample, text: str, scored_label: str, scored_text: str) -> None:
        for kind, start, stop, first, last in SequenceMatcher(None, scored_label, scored_text).get_opcodes():
            if kind != "equal" and max(stop - start, last - first) <= 2:
                self._confusions[scored_label[start:stop], scored_text[first:last]] += 1
        self._count += 1
        if len(self._kept) < SHOWN:
            self._kept.append((sample, text))
        elif (place := self._rng.randrange(self._count)) < SHOWN:
            self._kept[place] = sample, text

    def write(self, path: Path, **values: object) -> None:
        shown = [
            Shown(sample.name, picture_url(sample.image), *_marked(sample.label, text))
            for sample, text in self._kept
        ]
        template, confusions = Path(__file__).with_suffix(".html"), self._confusions.most_common(CONFUSIONS)
        write_page(path, template, shown=shown, confusions=confusions, **values)


def _marked(label: str, prediction: str) -> tuple[Marked, Marked]:
    """By whole clusters, since a mark that is set apart from its letter is not drawn on it."""
    ours, theirs = CLUSTER.findall(label), CLUSTER.findall(prediction)
    stretches = SequenceMatcher(None, [*map(str.lower, ours)], [*map(str.lower, theirs)]).get_opcodes()
    return (
        [("".join(ours[start:stop]), kind != "equal") for kind, start, stop, _, _ in stretches],
        [("".join(theirs[first:last]), kind != "equal") for kind, _, _, first, last in stretches],
    )
