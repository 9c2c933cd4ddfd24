"""Files that a job needs on every node, known by their content."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from lipisynth.assets.cache import cache_folder


@dataclass(frozen=True)
class Asset:
    """A font, photo or voice. Workers open `path`; the runner sees to it that it exists on their node."""

    origin: Path
    sha256: str

    @classmethod
    def of(cls, path: Path) -> "Asset":
        with path.open("rb") as file:
            return cls(path.absolute(), hashlib.file_digest(file, "sha256").hexdigest())

    @property
    def copy(self) -> Path:
        """Where a node that lacks the original keeps it."""
        return cache_folder() / "assets" / self.sha256

    @property
    def path(self) -> Path:
        return self.copy if self.copy.exists() else self.origin
