"""What a run says when it is done."""

from lipisynth.dataset.reader import Dataset


def summary(dataset: Dataset) -> str:
    manifest = dataset.manifest
    return "\n".join(
        [f"{len(dataset):,} rows in {dataset.location}", *manifest.notes, *manifest.skipped.lines()]
    )
