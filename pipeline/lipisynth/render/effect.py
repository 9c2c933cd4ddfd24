"""What every effect has: a probability, and ranges to draw its strength from."""

from random import Random
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from lipisynth.settings import Settings

Probability = Annotated[float, Field(ge=0, le=1)]
Range = tuple[float, float]


def within(least: float, most: float) -> Any:
    """The check for a `Range` whose ends must lie between these."""

    def check(ends: Range) -> Range:
        if not least <= ends[0] <= ends[1] <= most:
            raise ValueError(f"give [low, high] with {least} <= low <= high <= {most}, not {list(ends)}")
        return ends

    return AfterValidator(check)


def mild(ends: Range, rng: Random) -> float:
    """A draw that favours the low end: on real signs slight effects are common and strong ones rare."""
    return ends[0] + (ends[1] - ends[0]) * rng.random() ** 2


def either_way(ends: Range, rng: Random) -> float:
    return mild(ends, rng) * (1 if rng.random() < 0.5 else -1)


class Effect(Settings):
    p: Probability

    def happens(self, rng: Random) -> bool:
        return rng.random() < self.p
