"""How both generating commands carry out a run."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from lipisynth.cli.app import required, say

if TYPE_CHECKING:
    from lipisynth.dataset.reader import Dataset


def generate(make: "Callable[..., Dataset]", unit: str, flags: dict[str, Any]) -> None:
    """Call `make` with the run's own flags, show its progress, and say what came of it."""
    from lipisynth.cli.progress import progress
    from lipisynth.cli.summary import summary

    options = {name: flags[name] for name in ("workers", "address", "overwrite")}
    with progress(unit, flags["quiet"]) as shown:
        dataset = make(out=required(flags["out"]), progress=shown, **options)
    if not flags["quiet"]:
        say(summary(dataset))
