"""Synthetic word images and speech for training scene text recognisers.

Names load on first use, so that importing the package (and `--help`) stays instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lipisynth.dataset.reader import Dataset as Dataset
    from lipisynth.dataset.reader import open_dataset as open_dataset
    from lipisynth.errors import InputError as InputError
    from lipisynth.errors import RunError as RunError

_HOMES = {
    "Dataset": "dataset.reader",
    "InputError": "errors",
    "RunError": "errors",
    "open_dataset": "dataset.reader",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lipisynth' has no attribute {name!r}")
    return getattr(import_module(f"lipisynth.{_HOMES[name]}"), name)
