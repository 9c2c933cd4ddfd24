"""How a run is carried out. Nothing here changes a byte of the result."""

from collections.abc import Callable
from typing import TypedDict

Progress = Callable[[int, int], None]  # samples done (a resumed run starts above 0), samples in all


class RunOptions(TypedDict, total=False):
    workers: int | None  # default: every usable core
    address: str | None  # of a Ray cluster to join
    overwrite: bool
    progress: Progress | None


def counter(rows: int, progress: Progress | None) -> Callable[[int], None]:
    """From how many more rows are done, to reports of progress."""
    done = 0

    def advance(more: int) -> None:
        nonlocal done
        done += more
        if progress:
            progress(done, rows)

    return advance
