"""How well one dataset prepares a model for another."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

from lipisynth.report.census import Census
from lipisynth.report.characters import Finding, findings
from lipisynth.report.tally import share_within, total, with_any


@dataclass(frozen=True)
class Coverage:
    """What the training labels of `source` have of all the labels of `target`."""

    source: Census
    target: Census
    lacking: list[Finding]  # counted in the target
    unspellable: int  # rows of the target that have a lacking character
    labels: float | None  # share of the target's rows whose label the source has
    ngrams: dict[int, float | None]  # the same for n-gram occurrences; None where the target has none


def coverages(censuses: Sequence[Census]) -> list[Coverage]:
    return [_coverage(source, target) for source, target in _pairs(censuses)]


def _pairs(censuses: Sequence[Census]) -> list[tuple[Census, Census]]:
    """Generated against imported sets, of one script where possible. Failing that, any two of one script."""
    generated = [census for census in censuses if census.dataset.manifest.origin == "generated"]
    sources = [census for census in generated if census.dataset.manifest.kind == "images"] or generated
    pairs = [
        (source, target)
        for target in censuses
        if target not in generated
        for source in [census for census in sources if _alike(census, target)] or sources
    ]
    return pairs or [pair for pair in permutations(censuses, 2) if _alike(*pair)]


def _alike(one: Census, other: Census) -> bool:
    return one.scripts[:1] == other.scripts[:1]


def _coverage(source: Census, target: Census) -> Coverage:
    known, wanted = source.taught, target.whole
    lacking = {letter: count for letter, count in wanted.characters.items() if letter not in known.characters}
    return Coverage(
        source,
        target,
        lacking=findings(lacking, wanted.labels),
        unspellable=total(with_any(wanted.labels, lacking)),
        labels=share_within(wanted.labels, known.labels),
        ngrams={n: share_within(ngrams, known.ngrams[n]) for n, ngrams in wanted.ngrams.items()},
    )
