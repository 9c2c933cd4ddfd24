"""A recogniser is a rectifier, an encoder and a decoder."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from lipisynth_trainer.loaders.pictures import InputShape
from lipisynth_trainer.models.charset import NOTHING, Charset

UNKNOWN = "label with a character that the model lacks"
LEAST_SPREAD = 5  # of 255, so that a blank picture's noise is not blown up


class Targets(NamedTuple):
    ids: Tensor  # [batch, longest + 1], padded with NOTHING
    lengths: Tensor  # [batch]


class Encoder(nn.Sequential):
    """Parts that each turn a feature map into another, and say how many `channels` that has."""

    @property
    def channels(self) -> int:
        return int(self[-1].channels)  # type: ignore[arg-type]


def as_sequence(features: Tensor) -> Tensor:
    """[batch, channels, rows, columns] to [batch, rows * columns, channels]."""
    return features.flatten(2).transpose(1, 2)


def as_columns(features: Tensor) -> Tensor:
    """[batch, channels, rows, columns] to [batch, columns, channels]."""
    return features.permute(0, 2, 3, 1).mean(1)


class Decoder(nn.Module):
    """`forward` turns features into scores [batch, steps, classes], without labels.

    As it stands here, a decoder writes one character a step and then NOTHING.
    """

    too_long = "label longer than the model's max_length"

    def __init__(self, max_length: int) -> None:
        super().__init__()
        self.max_length = max_length

    def taught(self, features: Tensor, targets: Targets) -> list[Tensor]:
        """The scores that training judges. Those of a step may depend on the characters before it."""
        return [self(features)]

    def loss(self, features: Tensor, targets: Targets) -> Tensor:
        """For each sample, per character."""
        return torch.stack(
            [self.judge(scores.float(), targets) for scores in self.taught(features, targets)]
        ).mean(0)

    def judge(self, scores: Tensor, targets: Targets) -> Tensor:
        steps = targets.ids.shape[1]
        each = nn.functional.cross_entropy(scores[:, :steps].transpose(1, 2), targets.ids, reduction="none")
        wanted = torch.arange(steps, device=scores.device) <= targets.lengths[:, None]
        return (each * wanted).sum(1) / (targets.lengths + 1)

    def ids(self, scores: Tensor) -> Tensor:
        """The likeliest classes, with NOTHING wherever there is no character to write."""
        best = scores.argmax(-1)
        return best * ((best == NOTHING).long().cumsum(1) == 0)

    def room(self, columns: int) -> int:
        """How many steps there are for a label, given so many columns of features."""
        return self.max_length

    def needs(self, text: str) -> int:
        """How many steps a label takes: never more than twice its length."""
        return len(text)


class Recogniser(nn.Module):
    def __init__(
        self,
        shape: InputShape,
        charset: Charset,
        encoder: Encoder,
        decoder: Decoder,
        rectifier: nn.Module | None = None,
    ) -> None:
        super().__init__()
        self.shape, self.charset = shape, charset
        self.rectifier, self.encoder, self.decoder = rectifier or nn.Identity(), encoder, decoder

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def features(self, images: Tensor) -> Tensor:
        """Of images [batch, channels, height, width] with levels from 0 to 255."""
        levels = images.float()
        levels = levels - levels.mean((1, 2, 3), keepdim=True)
        levels = levels / ((levels * levels).mean((1, 2, 3), keepdim=True).sqrt() + LEAST_SPREAD)
        return self.encoder(self.rectifier(levels))

    def forward(self, images: Tensor) -> Tensor:
        """Classes [batch, steps]. The text is their characters, leaving out NOTHING."""
        return self.decoder.ids(self.decoder(self.features(images)))

    @torch.no_grad()
    def read(self, images: Tensor) -> list[str]:
        return [self.charset.decode(ids) for ids in self(images.to(self.device)).tolist()]

    @torch.no_grad()
    def columns(self, width: int) -> int:
        """Of the features of a picture of this width. Call it in eval mode."""
        blank = torch.zeros(1, self.shape.channels, self.shape.height, width, device=self.device)
        return self.features(blank).shape[3]

    def obstacle(self, text: str, columns: int) -> str | None:
        """Why the model cannot emit this label, or None if it can."""
        if not self.charset.ids.keys() >= set(text):
            return UNKNOWN
        return self.decoder.too_long if self.decoder.needs(text) > self.decoder.room(columns) else None

    def loss(self, features: Tensor, texts: Sequence[str]) -> tuple[Tensor, int]:
        """The mean over the labels that can be emitted, and how many cannot."""
        usable = [not self.obstacle(text, features.shape[3]) for text in texts]
        targets = self.targets([text if fits else "" for text, fits in zip(texts, usable, strict=True)])
        weights = torch.tensor(usable, device=features.device) / max(1, sum(usable))
        return (self.decoder.loss(features, targets) * weights).sum(), len(texts) - sum(usable)

    def targets(self, texts: Sequence[str]) -> Targets:
        steps = max(map(len, texts)) + 1
        ids = [self.charset.encode(text) + [NOTHING] * (steps - len(text)) for text in texts]
        return Targets(*(torch.tensor(each, device=self.device) for each in (ids, list(map(len, texts)))))
