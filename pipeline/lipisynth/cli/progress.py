"""What a run shows while it works."""

from collections.abc import Iterator
from contextlib import contextmanager

from lipisynth.cli.app import say
from lipisynth.run.options import Progress


@contextmanager
def progress(unit: str, quiet: bool) -> Iterator[Progress | None]:
    yield None if quiet else lambda done, total: say(f"{done:,} of {total:,} {unit}")
