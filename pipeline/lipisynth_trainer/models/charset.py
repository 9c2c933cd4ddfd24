"""Characters as classes, and the two layers that have a row for each class."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from torch import Tensor, nn

NOTHING = 0  # CTC's blank, and the other decoders' start, end and padding


@dataclass(frozen=True)
class Charset:
    characters: str  # of classes 1, 2, ...

    @property
    def classes(self) -> int:
        return len(self.characters) + 1

    @cached_property
    def ids(self) -> dict[str, int]:
        return {character: place for place, character in enumerate(self.characters, 1)}

    def encode(self, text: str) -> list[int]:
        return [self.ids[character] for character in text]

    def decode(self, ids: Iterable[int]) -> str:
        return "".join(self.characters[place - 1] for place in ids if place != NOTHING)


class Readout(nn.Linear):
    """A last layer, whose outputs have a meaning of their own. Muon leaves these to Adam."""


class CharacterScores(Readout):
    pass


class CharacterEmbedding(nn.Embedding):
    def expected(self, scores: Tensor) -> Tensor:
        """The embedding of uncertain characters: [..., classes] to [..., width]."""
        return scores.softmax(-1) @ self.weight
