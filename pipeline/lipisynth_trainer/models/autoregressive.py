"""Decoders that write one character at a time, each knowing those before it."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from lipisynth_trainer.models.charset import NOTHING, CharacterEmbedding, CharacterScores
from lipisynth_trainer.models.ctc import CTC
from lipisynth_trainer.models.recogniser import Decoder, Targets, as_sequence
from lipisynth_trainer.models.transformer import Stack, TransformerDecoder, placed

# Takes further characters [batch, steps], and gives the scores of what follows each [batch, steps, classes].
Writer = Callable[[Tensor], Tensor]


class Autoregressive(Decoder):
    """Training gives the writer whole labels at once; reading gives it its own output, step by step."""

    def writer(self, features: Tensor) -> Writer:
        """It keeps its state between calls, so that no step is worked out twice."""
        raise NotImplementedError

    def taught(self, features: Tensor, targets: Targets) -> list[Tensor]:
        return [self.writer(features)(nn.functional.pad(targets.ids[:, :-1], (1, 0), value=NOTHING))]

    def forward(self, features: Tensor) -> Tensor:
        write, scores = self.writer(features), []
        last = torch.full_like(features[:, :1, 0, 0], NOTHING, dtype=torch.long)
        ended = last != NOTHING
        for _ in range(self.max_length):
            scores.append(write(last))
            last = scores[-1].argmax(-1)
            ended = ended | (last == NOTHING)
            if not torch.onnx.is_in_onnx_export() and ended.all():
                break
        return torch.cat(scores, 1)


class TransformerWriter(Autoregressive):
    """The decoder of SATRN and of MASTER."""

    def __init__(self, stack: Stack, classes: int, max_length: int) -> None:
        super().__init__(max_length)
        self.embedding = CharacterEmbedding(classes, stack.width)
        self.transformer = TransformerDecoder(stack)
        self.classify = CharacterScores(stack.width, classes)

    def writer(self, features: Tensor) -> Writer:
        memories = self.transformer.remember(placed(as_sequence(features)))

        def write(characters: Tensor) -> Tensor:
            steps = placed(self.embedding(characters), first=memories[0].steps)
            return self.classify(self.transformer(steps, memories))

        return write


class AidedWriter(TransformerWriter):
    """In training, a CTC head on the same features shows the encoder early where the characters are."""

    AID = 0.3

    def __init__(self, stack: Stack, classes: int, max_length: int) -> None:
        super().__init__(stack, classes, max_length)
        self.aid = CTC(stack.width, classes)

    def loss(self, features: Tensor, targets: Targets) -> Tensor:
        return super().loss(features, targets) + self.AID * self.aid.loss(features, targets)
