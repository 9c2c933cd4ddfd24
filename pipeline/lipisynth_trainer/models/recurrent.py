"""The recurrent part of an encoder."""

from torch import Tensor, nn

from lipisynth_trainer.models.recogniser import as_columns


class BiLSTM(nn.Module):
    """Reads the columns in both directions, and gives one row. `outputs` adds a projection."""

    def __init__(self, inputs: int, hidden: int, layers: int = 1, outputs: int | None = None) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs, hidden, layers, batch_first=True, bidirectional=True)
        self.project = nn.Linear(2 * hidden, outputs) if outputs else nn.Identity()
        self.channels = outputs or 2 * hidden

    def forward(self, features: Tensor) -> Tensor:
        return self.project(self.lstm(as_columns(features))[0])[:, None].permute(0, 3, 1, 2)
