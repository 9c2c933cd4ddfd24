"""A checkpoint is one safetensors file: tensors, and a card of JSON that says how to use them."""

import json
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch
from pydantic import Field
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from lipisynth.assets.cache import write_result
from lipisynth.dataset.reader import Location
from lipisynth.errors import InputError
from lipisynth.settings import Settings
from lipisynth_trainer.devices import choose_device
from lipisynth_trainer.models.catalogue import ModelSettings, build_recogniser
from lipisynth_trainer.models.charset import Charset
from lipisynth_trainer.models.recogniser import Recogniser

FORMAT_VERSION = 1
BEST, LAST = "best.safetensors", "last.safetensors"
MODEL = "model."  # what the names of the recogniser's tensors begin with
_CARD = "lipisynth"


class Standing(Settings):
    """How far a run has come."""

    step: int = 0
    seconds: float = 0  # spent in its steps
    left_out: int = 0  # times that a label was left out of the loss, as the model could not emit it
    best_step: int = 0
    best_wrr: float | None = None  # on the validation images


class Card(Settings):
    format_version: int = FORMAT_VERSION
    version: str = Field(default_factory=lambda: version("lipisynth"))
    model: ModelSettings
    charset: str
    recipe: dict[str, Any]  # with every choice made, so that it repeats the run
    inputs: dict[str, Any]  # the hashes of what the recipe names
    standing: Standing = Standing()


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    card: Card

    @classmethod
    def open(cls, run: Location) -> "Checkpoint":
        """A checkpoint file, or the best one of a run's folder."""
        path = Path(run).expanduser()
        if path.is_dir():
            path = path / BEST if (path / BEST).exists() else path / LAST
        if not path.is_file():
            raise InputError(f"{run} has no checkpoint: name the --out of a `train` run, or a file in it")
        try:
            with safe_open(path, "pt") as file:
                fields = json.loads((file.metadata() or {})[_CARD])
            if (found := fields["format_version"]) == FORMAT_VERSION:
                return cls(path, Card.model_validate(fields))
        except (SafetensorError, OSError, ValueError, KeyError, TypeError):
            raise InputError(f"{path} is damaged, or is not a checkpoint of lipisynth-trainer") from None
        raise InputError(f"{path} is in format {found}, and we read {FORMAT_VERSION}: upgrade lipisynth")

    def tensors(self, prefix: str = "") -> dict[str, Tensor]:
        """Those whose names begin so, without that beginning."""
        with safe_open(self.path, "pt") as file:
            names = [name for name in file.keys() if name.startswith(prefix)]  # noqa: SIM118, as it is no dict
            return {name.removeprefix(prefix): file.get_tensor(name) for name in names}

    def recogniser(self) -> Recogniser:
        with torch.random.fork_rng(devices=[]):
            model = build_recogniser(self.card.model, Charset(self.card.charset))
        try:
            model.load_state_dict(self.tensors(MODEL))
        except RuntimeError:
            raise InputError(f"{self.path} is damaged: its weights are not those of its model") from None
        return model.eval()


def write_checkpoint(path: Path, card: Card, tensors: dict[str, Tensor]) -> None:
    data = save(
        {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}, {_CARD: card.model_dump_json()}
    )
    write_result(path, data)


def load_recogniser(run: Location | Recogniser, device: str | None = None) -> Recogniser:
    """The best model of a run's folder, or that of a checkpoint file, ready to read."""
    return run if isinstance(run, Recogniser) else Checkpoint.open(run).recogniser().to(choose_device(device))
