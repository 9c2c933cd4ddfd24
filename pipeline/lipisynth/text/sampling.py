"""Which label a sample gets: a word of the corpus, or text as signs have it."""

from functools import cached_property
from random import Random
from typing import Annotated, Self

from pydantic import Field, model_validator

from lipisynth.settings import Settings
from lipisynth.text.labels import fault, normalise
from lipisynth.text.languages import Language
from lipisynth.text.made_up import WordMaker
from lipisynth.text.numbers import number
from lipisynth.text.splits import Shares, split_of
from lipisynth.text.vocabulary import Vocabulary

Share = Annotated[float, Field(ge=0, le=1)]
MOST_DRAWS = 300  # to find a new label that hashes to this split, which may have a hundredth of them
PUNCTUATION = """{}, {}, {}, {}. {}. {}- {}! {}? ({}) ({} {}) "{}" '{}' {}..."""
SCRIPT_PUNCTUATION = {
    "Latin": "{}: {}'s {}.com www.{}.com {}.in & #{} @{}",  # elsewhere a colon would pass for the visarga
    "Devanagari": "{}। {}।",
    "Bengali": "{}। {}।",
}


class TextMix(Settings):
    """Shares of the labels. What the first four leave goes to the corpus, word by word."""

    common: Share = 0.45
    made_up: Share = 0.25
    numbers: Share = 0.05
    lines: Share = 0.01
    words_per_line: Annotated[int, Field(ge=2, le=12)] = 3
    native_digits: Share = 0.4
    punctuation: Share = 0.06
    upper_case: Share = 0.5
    title_case: Share = 0.27

    @model_validator(mode="after")
    def _shares_fit(self) -> Self:
        if self.common + self.made_up + self.numbers + self.lines > 1 + 1e-9:
            raise ValueError("common, made_up, numbers and lines add up to more than 1")
        if self.upper_case + self.title_case > 1 + 1e-9:
            raise ValueError("upper_case and title_case add up to more than 1")
        return self


class LabelSource:
    """The labels of one split. With no `mix` they are the corpus's own."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        mix: TextMix | None,
        language: Language,
        shares: Shares,
        split: int,
        seed: int,
    ) -> None:
        self._vocabulary, self._mix, self._language = vocabulary, mix, language
        self._shares, self._split, self._seed = shares, split, seed
        self._punctuation = f"{PUNCTUATION} {SCRIPT_PUNCTUATION.get(language.script, '')}".split()

    def label(self, sample: int, rng: Random) -> str:
        if mix := self._mix:
            kind = rng.random()
            for _ in range(MOST_DRAWS):
                label = normalise(self._dressed(self._text(kind, sample, mix, rng), mix, rng))
                if not fault(label) and split_of(label, self._shares) == self._split:
                    return label
        return self._vocabulary.word(sample, self._seed, rng)

    def _text(self, kind: float, sample: int, mix: TextMix, rng: Random) -> str:
        if (kind := kind - mix.common) < 0:
            return self._vocabulary.common_word(rng)
        if (kind := kind - mix.made_up) < 0:
            return self._maker.word(rng)
        if (kind := kind - mix.numbers) < 0:
            digits = self._language.digits if rng.random() < mix.native_digits else "0123456789"
            return number(digits, self._language.script == "Latin", rng)
        if kind < mix.lines:
            return " ".join(
                self._vocabulary.common_word(rng) for _ in range(rng.randint(2, mix.words_per_line))
            )
        return self._vocabulary.word(sample, self._seed, rng)

    def _dressed(self, text: str, mix: TextMix, rng: Random) -> str:
        """With punctuation, and in one of the three cases."""
        if rng.random() < mix.punctuation:
            text = rng.choice(self._punctuation).format(text)
        case = rng.random()
        if case < mix.upper_case:
            return text.upper()
        if case < mix.upper_case + mix.title_case:
            return " ".join(word.capitalize() for word in text.split(" "))
        return text.lower()

    @cached_property
    def _maker(self) -> WordMaker:
        return WordMaker(self._vocabulary)
