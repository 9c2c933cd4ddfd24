"""ABINet's decoder: a vision model reads all characters at once, and a language model corrects it."""

import torch
from torch import Tensor, nn

from lipisynth_trainer.models.attention import glimpse
from lipisynth_trainer.models.charset import NOTHING, CharacterEmbedding, CharacterScores
from lipisynth_trainer.models.recogniser import Decoder, Targets
from lipisynth_trainer.models.resnet import HALVED, conv
from lipisynth_trainer.models.transformer import Stack, TransformerDecoder, placed, sinusoids

TURNS = 3


class _UNet(nn.Module):
    def __init__(self, width: int, narrow: int) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [conv(width, narrow, (1, 2)), *(conv(narrow, narrow, HALVED) for _ in range(3))]
        )
        self.up = nn.ModuleList([*(conv(narrow, narrow) for _ in range(3)), conv(narrow, width)])

    def forward(self, features: Tensor) -> Tensor:
        levels = [features]
        for layer in self.down:
            levels.append(layer(levels[-1]))
        features = levels.pop()
        for layer in self.up:
            beside = levels.pop()
            features = layer(nn.functional.interpolate(features, beside.shape[2:])) + beside
        return features


class PositionAttention(nn.Module):
    """The vision model's head: each step's number is its query. Gives [batch, steps, width]."""

    def __init__(self, width: int, narrow: int, steps: int) -> None:
        super().__init__()
        self.steps, self.keys, self.query = steps, _UNet(width, narrow), nn.Linear(width, width)

    def forward(self, features: Tensor) -> Tensor:
        queries = self.query(sinusoids(self.steps, self.query.in_features, features.device))
        return glimpse(queries, self.keys(features), features)


class ClozeModel(nn.Module):
    """The language model: it tells each character from the others, and never sees that one itself."""

    def __init__(self, stack: Stack, classes: int) -> None:
        super().__init__()
        self.embedding = CharacterEmbedding(classes, stack.width)
        self.transformer = TransformerDecoder(stack, causal=False)

    def forward(self, scores: Tensor) -> Tensor:
        """[batch, steps, classes] to [batch, steps, width]. No gradient goes back to the scores."""
        characters = self.embedding.expected(scores.detach())
        ends = (scores.argmax(-1) == NOTHING).long()
        places = torch.arange(scores.shape[1], device=scores.device)
        written = (ends.cumsum(1) == ends) | (places < 2)  # up to the first end; each step must see another
        allowed = written[:, None, None] & (places[:, None] != places)
        memories = self.transformer.remember(placed(characters))
        return self.transformer(placed(torch.zeros_like(characters)), memories, allowed)


class AbinetDecoder(Decoder):
    def __init__(self, language: Stack, narrow: int, classes: int, max_length: int) -> None:
        super().__init__(max_length)
        width = language.width
        self.vision = PositionAttention(width, narrow, max_length + 1)
        self.language = ClozeModel(language, classes)
        self.gate = nn.Sequential(nn.Linear(2 * width, width), nn.Sigmoid())
        self.by_vision, self.by_language, self.by_both = (CharacterScores(width, classes) for _ in range(3))

    def taught(self, features: Tensor, targets: Targets) -> list[Tensor]:
        """Vision, language and fusion weigh the same."""
        vision, *turns = self._opinions(features)
        return [vision] * TURNS + turns

    def forward(self, features: Tensor) -> Tensor:
        return self._opinions(features)[-1]

    def _opinions(self, features: Tensor) -> list[Tensor]:
        """The vision model's scores, then for each turn the language model's and the fused ones."""
        seen = self.vision(features)
        opinions = [self.by_vision(seen)]
        for _ in range(TURNS):
            guessed = self.language(opinions[-1])
            trust = self.gate(torch.cat([seen, guessed], -1))
            opinions += [self.by_language(guessed), self.by_both(trust * seen + (1 - trust) * guessed)]
        return opinions
