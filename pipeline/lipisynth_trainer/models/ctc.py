"""Connectionist temporal classification, and the correction BiLSTM that plugs in after it."""

from itertools import pairwise

from torch import Tensor, nn

from lipisynth_trainer.models.charset import NOTHING, CharacterEmbedding, CharacterScores
from lipisynth_trainer.models.recogniser import Decoder, Targets, as_columns


class Correction(nn.Module):
    """Reads the scores of a whole word and amends them. It starts by changing nothing."""

    def __init__(self, classes: int, hidden: int = 256) -> None:
        super().__init__()
        self.embedding = CharacterEmbedding(classes, hidden // 2)
        self.lstm = nn.LSTM(hidden // 2, hidden, batch_first=True, bidirectional=True)
        self.amend = CharacterScores(2 * hidden, classes)
        for parameter in self.amend.parameters():
            nn.init.zeros_(parameter)

    def forward(self, scores: Tensor) -> Tensor:
        return scores + self.amend(self.lstm(self.embedding.expected(scores))[0])


class CTC(Decoder):
    """Each column of features is a frame."""

    too_long = "label that needs more frames than its picture gives (raise the model's width)"

    def __init__(self, inputs: int, classes: int) -> None:
        super().__init__(max_length=0)
        self.classify = CharacterScores(inputs, classes)
        self.correction: nn.Module = nn.Identity()

    def forward(self, features: Tensor) -> Tensor:
        return self.correction(self.classify(as_columns(features)))

    def judge(self, scores: Tensor, targets: Targets) -> Tensor:
        frames = targets.lengths.new_full(targets.lengths.shape, scores.shape[1])
        chances = scores.log_softmax(-1).transpose(0, 1)
        # A label that does not fit comes here only where CTC is an aid to another decoder.
        whole = nn.functional.ctc_loss(
            chances, targets.ids, frames, targets.lengths, NOTHING, "none", zero_infinity=True
        )
        return whole / targets.lengths.clamp(min=1)

    def ids(self, scores: Tensor) -> Tensor:
        best = scores.argmax(-1)
        return best * (best != nn.functional.pad(best, (1, 0))[:, :-1])

    def room(self, columns: int) -> int:
        return columns

    def needs(self, text: str) -> int:
        """A blank must part two of the same character."""
        return len(text) + sum(first == second for first, second in pairwise(text))
