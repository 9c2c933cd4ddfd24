"""What a run says when it is done: where the data is, how much, what was left out, and what to run next."""

import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lipisynth.dataset.reader import Dataset


def summary(dataset: "Dataset") -> str:
    manifest = dataset.manifest
    lines = [contents(dataset), *manifest.notes]
    if manifest.skipped.counts:
        lines += ["Skipped:", *(f"  {line}" for line in manifest.skipped.lines())]
    lines += [f"Preview: {dataset.location.rstrip('/')}/preview.png", "Next:"]
    return "\n".join([*lines, *(f"  {step}" for step in _next_steps(dataset))])


def contents(dataset: "Dataset") -> str:
    from rich.filesize import decimal

    unit = "image" if dataset.manifest.kind == "images" else "spoken label"
    splits = ", ".join(f"{rows:,} {split}" for split, rows in dataset.splits.items())
    size = decimal(sum(shard.size for shard in dataset.manifest.shards))
    return f"{len(dataset):,} {unit}{'s' * (len(dataset) != 1)} in {dataset.location} ({splits}; {size})"


def _next_steps(dataset: "Dataset") -> Iterator[str]:
    place, lang = shlex.quote(dataset.location), dataset.manifest.recipe.get("lang")
    yield f"lipisynth report {place}"
    if dataset.manifest.kind == "speech":
        yield f"lipisynth verify {place} --thorough"
        return
    if "train" in dataset.splits:
        yield f"lipisynth-trainer train --data {place} --out {_beside(dataset, 'reader')}"
    yield f"lipisynth export {place} --format lmdb --out {_beside(dataset, 'lmdb')}"
    if isinstance(lang, str):
        yield f"generate-synthaudio --labels {place} --lang {lang} --out {_beside(dataset, 'speech')}"


def _beside(dataset: "Dataset", name: str) -> str:
    place = dataset.location.rstrip("/")
    if "://" in place or place.endswith("."):
        place = dataset.store.root.rpartition("/")[2]
    return shlex.quote(f"{place}-{name}")
