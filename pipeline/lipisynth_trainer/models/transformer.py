"""Transformer encoders and decoders. Layers normalise first, which trains without a long warm-up."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from lipisynth_trainer.models.recogniser import as_sequence
from lipisynth_trainer.models.resnet import conv, normed, pointwise


class Stack(NamedTuple):
    layers: int
    width: int
    heads: int
    hidden: int  # of the feed-forward part
    dropout: float = 0


class Keys(NamedTuple):
    keys: Tensor  # [batch, heads, places, width / heads]
    values: Tensor


def sinusoids(places: int, width: int, device: torch.device, first: int = 0) -> Tensor:
    """[places, width]"""
    rates = torch.exp(torch.arange(0, width, 2, device=device) * (-math.log(10_000) / width))
    angles = torch.arange(first, first + places, device=device)[:, None] * rates
    return torch.cat([angles.sin(), angles.cos()], 1)


def placed(sequence: Tensor, first: int = 0) -> Tensor:
    """[batch, places, width] with its positions added."""
    return sequence + sinusoids(sequence.shape[1], sequence.shape[2], sequence.device, first)


class Attention(nn.Module):
    """Unlike torch's, it hands out its keys, so that they need be made only once."""

    def __init__(self, stack: Stack) -> None:
        super().__init__()
        self.heads, self.size = stack.heads, stack.width // stack.heads
        self.query, self.key, self.value, self.out = (nn.Linear(stack.width, stack.width) for _ in range(4))

    def keys(self, sequence: Tensor) -> Keys:
        return Keys(self._split(self.key(sequence)), self._split(self.value(sequence)))

    def forward(self, sequence: Tensor, keys: Keys, allowed: Tensor | None = None) -> Tensor:
        parts = self._split(self.query(sequence)), *keys
        if sequence.is_cpu:  # where attention takes several times as long in 16 bits
            with torch.autocast("cpu", enabled=False):
                query, key, value = (part.float() for part in parts)
                found = nn.functional.scaled_dot_product_attention(query, key, value, allowed)
        else:
            found = nn.functional.scaled_dot_product_attention(*parts, allowed)
        return self.out(found.transpose(1, 2).flatten(2))

    def _split(self, sequence: Tensor) -> Tensor:
        return sequence.reshape(sequence.shape[0], -1, self.heads, self.size).transpose(1, 2)


def feed_forward(stack: Stack) -> nn.Module:
    return nn.Sequential(
        nn.LayerNorm(stack.width),
        nn.Linear(stack.width, stack.hidden),
        nn.ReLU(inplace=True),
        nn.Linear(stack.hidden, stack.width),
    )


def _as_map(sequence: Tensor, like: Tensor) -> Tensor:
    return sequence.transpose(1, 2).reshape(like.shape)


class _EncoderLayer(nn.Module):
    def __init__(self, stack: Stack, local: bool) -> None:
        super().__init__()
        self.norm, self.attention, self.local = nn.LayerNorm(stack.width), Attention(stack), local
        self.dropout = nn.Dropout(stack.dropout)
        self.feed = (
            nn.Sequential(
                pointwise(stack.width, stack.hidden),
                conv(stack.hidden, stack.hidden, groups=stack.hidden),
                normed(stack.hidden, stack.width, kernel=(1, 1)),
            )
            if local
            else feed_forward(stack)
        )

    def forward(self, sequence: Tensor, like: Tensor) -> Tensor:
        normal = self.norm(sequence)
        sequence = sequence + self.dropout(self.attention(normal, self.attention.keys(normal)))
        fed = as_sequence(self.feed(_as_map(sequence, like))) if self.local else self.feed(sequence)
        return sequence + self.dropout(fed)


class TransformerEncoder(nn.Module):
    """With `local` it is SATRN's: convolutions feed forward, and the picture weighs its own positions."""

    def __init__(self, stack: Stack, local: bool = False) -> None:
        super().__init__()
        self.channels = width = stack.width
        self.weigh = nn.ModuleList(
            nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, width), nn.Sigmoid())
            for _ in range(2 * local)
        )
        self.layers = nn.ModuleList(_EncoderLayer(stack, local) for _ in range(stack.layers))
        self.norm = nn.LayerNorm(width)

    def forward(self, features: Tensor) -> Tensor:
        sequence = as_sequence(self._positioned(features)) if self.weigh else placed(as_sequence(features))
        for layer in self.layers:
            sequence = layer(sequence, features)
        return _as_map(self.norm(sequence), features)

    def _positioned(self, features: Tensor) -> Tensor:
        rows, columns = (sinusoids(side, self.channels, features.device).T for side in features.shape[2:])
        down, across = (weigh(features.mean((2, 3)))[:, :, None, None] for weigh in self.weigh)
        return features + down * rows[:, :, None] + across * columns[:, None]


@dataclass
class Memory:
    """What one layer attends to: the features, and the steps so far."""

    features: Keys
    past: Keys | None = None

    @property
    def steps(self) -> int:
        return self.past.keys.shape[2] if self.past else 0


class _CausalAttention(nn.Module):
    def __init__(self, stack: Stack) -> None:
        super().__init__()
        self.norm, self.attention = nn.LayerNorm(stack.width), Attention(stack)

    def forward(self, sequence: Tensor, memory: Memory) -> Tensor:
        normal, before = self.norm(sequence), memory.steps
        keys = self.attention.keys(normal)
        if memory.past:
            keys = Keys(*(torch.cat(both, 2) for both in zip(memory.past, keys, strict=True)))
        memory.past = keys
        places = torch.arange(memory.steps, device=sequence.device)
        return self.attention(normal, keys, places[before:, None] >= places)


class _DecoderLayer(nn.Module):
    def __init__(self, stack: Stack, causal: bool) -> None:
        super().__init__()
        self.recall = _CausalAttention(stack) if causal else None
        self.norm, self.look, self.feed = nn.LayerNorm(stack.width), Attention(stack), feed_forward(stack)
        self.dropout = nn.Dropout(stack.dropout)

    def forward(self, sequence: Tensor, memory: Memory, allowed: Tensor | None) -> Tensor:
        if self.recall:
            sequence = sequence + self.dropout(self.recall(sequence, memory))
        sequence = sequence + self.dropout(self.look(self.norm(sequence), memory.features, allowed))
        return sequence + self.dropout(self.feed(sequence))


class TransformerDecoder(nn.Module):
    """Each step attends to the features, and, if it is `causal`, to the steps up to itself."""

    def __init__(self, stack: Stack, causal: bool = True) -> None:
        super().__init__()
        self.layers = nn.ModuleList(_DecoderLayer(stack, causal) for _ in range(stack.layers))
        self.norm = nn.LayerNorm(stack.width)

    def remember(self, features: Tensor) -> list[Memory]:
        """Of features [batch, places, width]."""
        return [Memory(layer.look.keys(features)) for layer in self.layers]  # type: ignore[union-attr, operator]

    def forward(self, steps: Tensor, memories: list[Memory], allowed: Tensor | None = None) -> Tensor:
        """The steps that follow those in `memories`, which take them in."""
        for layer, memory in zip(self.layers, memories, strict=True):
            steps = layer(steps, memory, allowed)
        return self.norm(steps)
