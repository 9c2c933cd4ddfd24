"""`evaluate`: how well a model reads labelled images."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import tee
from pathlib import Path

from lipisynth.dataset.reader import Dataset, Location
from lipisynth.errors import InputError
from lipisynth.report.destination import named_page
from lipisynth.run.options import Progress
from lipisynth.skips import Skips
from lipisynth_trainer.checkpoints import load_recogniser
from lipisynth_trainer.models.recogniser import Recogniser
from lipisynth_trainer.scoring.labelled import Sample, open_test_set
from lipisynth_trainer.scoring.metrics import Rate, Score, protocol_named
from lipisynth_trainer.scoring.mistakes import Mistakes
from lipisynth_trainer.scoring.reading import GATHERED, fitted, read_all


@dataclass(frozen=True)
class Evaluation:
    name: str
    words: int
    wrr: Rate
    crr: Rate
    skipped: Skips
    beyond_charset: int  # words that were scored, though the model lacks a character of theirs
    page: Path | None


def evaluate(
    run: Location | Recogniser,
    data: Location | Dataset,
    *,
    split: str | None = None,
    protocol: str = "letters",
    errors: Location | None = None,
    column: str | None = None,
    encoding: str | None = None,
    device: str | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """Score a run on a dataset or a labelled folder. `errors` names an HTML page of mistakes to write."""
    form, page = protocol_named(protocol), None if errors is None else named_page(errors, "--errors")
    model, test = load_recogniser(run, device), open_test_set(data, split, column, encoding)
    known = set("".join(map(form, model.charset.characters)) + " ")
    score, mistakes, beyond_charset = Score(), Mistakes(), 0

    def scorable() -> Iterator[Sample]:
        for sample in test.samples:
            if form(sample.label):
                yield sample
            else:
                test.skipped.add(f"label that the {protocol} protocol does not score", sample.label)

    report = progress or (lambda *_: None)
    report(0, test.size)
    samples, shown = tee(scorable())
    texts = read_all(model, (fitted(sample.image, model.shape) for sample in shown))
    for text, sample in zip(texts, samples, strict=True):
        label, prediction = form(sample.label), form(text)
        score.add(label, prediction)
        beyond_charset += not known >= set(label)
        if page and label != prediction:
            mistakes.add(sample, text, label, prediction)
        if score.words % GATHERED == 0:
            report(score.words, max(test.size, score.words + 1))
    if not score.words:
        raise InputError(f"{test.name} has nothing to score: {test.skipped}. Choose another --protocol.")
    report(score.words, score.words)
    if page:
        mistakes.write(page, name=test.name, protocol=protocol, score=score, skipped=test.skipped)
    return Evaluation(test.name, score.words, score.wrr, score.crr, test.skipped, beyond_charset, page)
