"""manifest.json: written last, so a dataset that has one is finished."""

from typing import Any, Literal

from lipisynth.settings import Settings
from lipisynth.skips import Skips

FORMAT_VERSION = 1
Kind = Literal["images", "speech"]


class Receipt(Settings):
    """Proof that one shard was published whole."""

    file: str  # relative to the dataset
    split: str
    rows: int
    size: int
    sha256: str


class Manifest(Settings):
    format_version: int = FORMAT_VERSION
    kind: Kind
    plan: str
    recipe: dict[str, Any]
    assets: dict[str, str]
    libraries: dict[str, str]
    shards: list[Receipt]
    skipped: Skips
    notes: list[str]
