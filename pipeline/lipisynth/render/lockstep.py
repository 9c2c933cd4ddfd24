"""Taking many pictures through the same stage before any goes on to the next.

One picture touches more library code than a CPU's caches hold, so making pictures one after another
spends much of the time fetching code. Each has its own random generator, so the order changes no pixel.
"""

from collections.abc import Generator, Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")
Staged = Generator[None, None, T]  # work that yields between its stages, and returns a T
BATCH = 64


def in_lockstep(work: Iterable[Staged[T]]) -> Iterator[T]:
    """The results, in order."""
    waiting = iter(work)
    while running := dict(enumerate(islice(waiting, BATCH))):
        results = {}
        while running:
            for place, staged in list(running.items()):
                try:
                    next(staged)
                except StopIteration as finished:
                    results[place] = finished.value
                    del running[place]
        yield from (results[place] for place in sorted(results))
