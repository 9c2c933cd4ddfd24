"""Synthetic word images and speech for training scene text recognisers.

Names load on first use, so that importing the package (and `--help`) stays instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lipisynth.dataset.reader import Dataset as Dataset
    from lipisynth.dataset.reader import open_dataset as open_dataset
    from lipisynth.dataset.verify import verify_dataset as verify_dataset
    from lipisynth.errors import InputError as InputError
    from lipisynth.errors import RunError as RunError
    from lipisynth.formats.exporting import export_dataset as export_dataset
    from lipisynth.formats.importing import import_dataset as import_dataset
    from lipisynth.jobs.fonts import survey_fonts as survey_fonts
    from lipisynth.jobs.image_recipe import ImageRecipe as ImageRecipe
    from lipisynth.jobs.images import generate_images as generate_images
    from lipisynth.jobs.preview import preview_images as preview_images
    from lipisynth.jobs.speech import generate_speech as generate_speech
    from lipisynth.jobs.speech_estimate import estimate_speech as estimate_speech
    from lipisynth.jobs.speech_recipe import SpeechRecipe as SpeechRecipe
    from lipisynth.jobs.voices import list_voices as list_voices
    from lipisynth.report.page import write_report as write_report

_HOMES = {
    "Dataset": "dataset.reader",
    "ImageRecipe": "jobs.image_recipe",
    "InputError": "errors",
    "RunError": "errors",
    "SpeechRecipe": "jobs.speech_recipe",
    "estimate_speech": "jobs.speech_estimate",
    "export_dataset": "formats.exporting",
    "generate_images": "jobs.images",
    "generate_speech": "jobs.speech",
    "import_dataset": "formats.importing",
    "list_voices": "jobs.voices",
    "open_dataset": "dataset.reader",
    "preview_images": "jobs.preview",
    "survey_fonts": "jobs.fonts",
    "verify_dataset": "dataset.verify",
    "write_report": "report.page",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lipisynth' has no attribute {name!r}")
    return getattr(import_module(f"lipisynth.{_HOMES[name]}"), name)
