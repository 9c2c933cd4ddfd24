"""A folder of things that can be made again, each named by what it was made from."""

import hashlib
import json
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """`$LIPISYNTH_CACHE`, or the user's cache folder."""
    return Path(os.environ.get("LIPISYNTH_CACHE") or platformdirs.user_cache_dir("lipisynth"))


def fingerprint(value: object) -> str:
    """SHA-256 of a JSON value."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def write_atomically(path: Path, data: bytes) -> None:
    """Whoever reads `path` sees all of `data` or no change, even after a power cut."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as scratch:
        draft = Path(scratch, "draft")
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def cached(kind: str, key: object, make: Callable[[], bytes]) -> bytes:
    """What `make` returned for this key before, or returns now. A cache that cannot be written is no error."""
    path = cache_folder() / kind / fingerprint(key)
    with suppress(OSError):
        return path.read_bytes()
    data = make()
    with suppress(OSError):
        write_atomically(path, data)
    return data
