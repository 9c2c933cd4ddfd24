"""The three decoders that join an LSTM to attention: those of ASTER, SAR and RobustScanner."""

import torch
from torch import Tensor, nn

from lipisynth_trainer.models.autoregressive import Autoregressive, Writer
from lipisynth_trainer.models.charset import CharacterEmbedding, CharacterScores
from lipisynth_trainer.models.recogniser import as_sequence


class AdditiveAttention(nn.Module):
    """A place's key is made from the `kernel` x `kernel` features around it."""

    def __init__(self, inputs: int, hidden: int, kernel: int) -> None:
        super().__init__()
        self.key = nn.Conv2d(inputs, hidden, kernel, padding=kernel // 2)
        self.query, self.weigh = nn.Linear(hidden, hidden, bias=False), nn.Linear(hidden, 1, bias=False)

    def over(self, features: Tensor) -> Writer:
        """From states [batch, steps, hidden] to glimpses [batch, steps, inputs]."""
        keys, values = as_sequence(self.key(features))[:, None], as_sequence(features)
        return lambda states: (
            self.weigh((keys + self.query(states)[:, :, None]).tanh())[..., 0].softmax(-1) @ values
        )


def glimpse(queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    """Dot-product attention over two feature maps."""
    return (queries @ keys.flatten(2) / keys.shape[1] ** 0.5).softmax(-1) @ as_sequence(values)


def _running(lstm: nn.LSTM) -> Writer:
    """The LSTM, carrying its state from call to call."""
    state = None

    def run(steps: Tensor) -> Tensor:
        nonlocal state
        outputs, state = lstm(steps, state)
        return outputs

    return run


class AsterDecoder(Autoregressive):
    """The state chooses a glimpse, and the glimpse and the last character make the next state."""

    def __init__(self, inputs: int, hidden: int, classes: int, max_length: int) -> None:
        super().__init__(max_length)
        self.embedding = CharacterEmbedding(classes, hidden)
        self.attention = AdditiveAttention(inputs, hidden, kernel=1)
        self.cell = nn.LSTMCell(inputs + hidden, hidden)
        self.classify = CharacterScores(hidden, classes)

    def writer(self, features: Tensor) -> Writer:
        look = self.attention.over(features)
        blank = features.new_zeros(features.shape[0], self.cell.hidden_size)
        state = blank, blank

        def write(characters: Tensor) -> Tensor:
            nonlocal state
            outputs = []
            for character in self.embedding(characters).unbind(1):
                state = self.cell(torch.cat([look(state[0][:, None])[:, 0], character], 1), state)
                outputs.append(state[0])
            return self.classify(torch.stack(outputs, 1))

        return write


class SarDecoder(Autoregressive):
    """An LSTM sums up the picture. A second starts from that summary, and attends in two dimensions."""

    def __init__(self, inputs: int, hidden: int, layers: int, classes: int, max_length: int) -> None:
        super().__init__(max_length)
        self.summarise = nn.LSTM(inputs, hidden, layers, batch_first=True)
        self.embedding = CharacterEmbedding(classes, hidden)
        self.lstm = nn.LSTM(hidden, hidden, layers, batch_first=True)
        self.attention = AdditiveAttention(inputs, hidden, kernel=3)
        self.classify = CharacterScores(hidden + inputs, classes)

    def writer(self, features: Tensor) -> Writer:
        look, run = self.attention.over(features), _running(self.lstm)
        run(self.summarise(features.amax(2).transpose(1, 2))[0][:, -1:])

        def write(characters: Tensor) -> Tensor:
            states = run(self.embedding(characters))
            return self.classify(torch.cat([states, look(states)], -1))

        return write


class RobustScannerDecoder(Autoregressive):
    """One glimpse follows the characters so far, another only the step's number, and a gate mixes them."""

    def __init__(self, width: int, layers: int, classes: int, max_length: int) -> None:
        super().__init__(max_length)
        self.embedding = CharacterEmbedding(classes, width)
        self.lstm = nn.LSTM(width, width, layers, batch_first=True)
        self.positions = nn.Embedding(max_length + 1, width)
        self.scan = nn.LSTM(width, width, layers, batch_first=True)
        self.position_keys = nn.Sequential(
            nn.Conv2d(width, width, 3, padding=1), nn.ReLU(), nn.Conv2d(width, width, 3, padding=1)
        )
        self.fuse = nn.Sequential(nn.Linear(2 * width, 2 * width), nn.GLU())
        self.classify = CharacterScores(width, classes)

    def writer(self, features: Tensor) -> Writer:
        rows = features.permute(0, 2, 3, 1)
        scanned = self.scan(rows.flatten(0, 1))[0].reshape(rows.shape).permute(0, 3, 1, 2)
        by_position = glimpse(self.positions.weight, self.position_keys(scanned), features)
        run, done = _running(self.lstm), 0

        def write(characters: Tensor) -> Tensor:
            nonlocal done
            by_context = glimpse(run(self.embedding(characters)), features, features)
            steps = slice(done, done := done + characters.shape[1])
            return self.classify(self.fuse(torch.cat([by_context, by_position[:, steps]], -1)))

        return write
