"""Where the page goes: never among a dataset's shards, and not over a stranger's file unless it is named."""

import os
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

import regex

from lipisynth.dataset.reader import Dataset, Location, is_dataset
from lipisynth.dataset.store import Folder
from lipisynth.errors import InputError

NAME = "report.html"
SIGNATURE = b'<meta name="generator" content="lipisynth'
LONGEST_STEM = 60


def page_path(datasets: Sequence[Dataset], out: Location | None) -> Path:
    """`out`, or inside the one local dataset, or else in the working folder and named after the datasets."""
    return _checked(_usual_path(datasets), "--out", named=False) if out is None else named_page(out, "--out")


def named_page(out: Location, flag: str) -> Path:
    """The file that the user named with this flag, or one in the folder that they named."""
    if "://" in os.fspath(out):
        raise InputError(f"{flag} must be a local file, not {out}: write the page here and copy it there")
    return _checked(out, flag, named=True)


def _checked(out: Location, flag: str, named: bool) -> Path:
    path = Path(out).expanduser()
    try:
        if named and (path.is_dir() or os.fspath(out).endswith(("/", os.sep))):
            path, named = path / NAME, False
        problem = _problem(path, named)
    except OSError as error:
        problem = f"cannot be used ({error.strerror})"
    if problem:
        raise InputError(f"{path} {problem}: name another file with {flag}, such as {flag} ~/{NAME}")
    return path


def _usual_path(datasets: Sequence[Dataset]) -> Path:
    store = datasets[0].store
    if len(datasets) == 1 and isinstance(store, Folder) and os.access(store.root, os.W_OK):
        return Path(store.root if "://" in store.location else store.location, NAME).expanduser()
    stem = "-vs-".join(PurePosixPath(dataset.store.root).name for dataset in datasets)
    return Path(regex.sub(r"[^\w.-]+|^[.-]", "_", stem)[:LONGEST_STEM] + f"-{NAME}")


def _problem(path: Path, named: bool) -> str | None:
    folders = path.resolve().parents
    if path.suffix.lower() not in (".html", ".htm"):
        return "does not end in .html"
    if any(folder.name == "data" and is_dataset(folder.parent) for folder in folders):
        return "would lie in a dataset's data folder, which holds nothing but shards"
    nearest = next(folder for folder in folders if folder.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        return f"cannot be written, as {nearest} is not a folder that you can write to"
    if not named and path.exists():
        with path.open("rb") as file:
            if SIGNATURE not in file.read(1024):
                return "is already there, and is not one of our reports"
    return None
