"""Loaders for lipisynth's datasets, and recognisers to train on them. Names load on first use."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from lipisynth.errors import InputError

if TYPE_CHECKING:
    from lipisynth_trainer.checkpoints import load_recogniser as load_recogniser
    from lipisynth_trainer.loaders.batches import Batch as Batch
    from lipisynth_trainer.loaders.batches import Batches as Batches
    from lipisynth_trainer.loaders.mels import Mels as Mels
    from lipisynth_trainer.loaders.pictures import InputShape as InputShape
    from lipisynth_trainer.scoring.evaluation import evaluate as evaluate
    from lipisynth_trainer.scoring.exporting import export_onnx as export_onnx
    from lipisynth_trainer.scoring.reading import predict as predict
    from lipisynth_trainer.studies.guidance import audio_study as audio_study
    from lipisynth_trainer.studies.transfer import transfer_study as transfer_study
    from lipisynth_trainer.training.loop import train as train
    from lipisynth_trainer.training.recipe import TrainRecipe as TrainRecipe

_HOMES = {
    "Batch": "loaders.batches",
    "Batches": "loaders.batches",
    "InputShape": "loaders.pictures",
    "Mels": "loaders.mels",
    "TrainRecipe": "training.recipe",
    "audio_study": "studies.guidance",
    "evaluate": "scoring.evaluation",
    "export_onnx": "scoring.exporting",
    "load_recogniser": "checkpoints",
    "predict": "scoring.reading",
    "train": "training.loop",
    "transfer_study": "studies.transfer",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lipisynth_trainer' has no attribute {name!r}")
    for package in ("torch", "safetensors", "rapidfuzz", "tensorboard"):
        if not find_spec(package):
            raise InputError(f"the trainer needs {package}: install lipisynth's `train` extra")
    return getattr(import_module(f"lipisynth_trainer.{_HOMES[name]}"), name)
