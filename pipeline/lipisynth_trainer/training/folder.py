"""A run's folder: one run at a time may have it, and only the same run resumes there."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from lipisynth.assets.cache import write_result
from lipisynth.dataset.manifest import changes
from lipisynth.dataset.reader import Location
from lipisynth.errors import InputError
from lipisynth_trainer.checkpoints import BEST, LAST, Card, Checkpoint
from lipisynth_trainer.training.plan import Plan
from lipisynth_trainer.training.recipe import TrainRecipe

RECIPE, LOGS, LOCK = "recipe.toml", "logs", ".lock"
HEADING = "# This repeats the run: lipisynth-trainer train --recipe recipe.toml --out NEW\n"


def run_folder(out: Location) -> Path:
    """Raises InputError unless it is new, empty or a run's."""
    folder = Path(out).expanduser()
    if "://" in str(out) or folder.is_file():
        raise InputError(f"--out {out} must be a local folder")
    recipe = folder / RECIPE  # written before all else
    is_run = recipe.is_file() and recipe.read_bytes().startswith(HEADING.strip().encode())
    if not is_run and (stranger := next(folder.glob("[!.]*"), None)):
        raise InputError(f"{out} is not a training run, and holds {stranger.name}: name a new folder")
    return folder


@contextmanager
def claimed(folder: Path, plan: Plan, overwrite: bool) -> Iterator[None]:
    lock = FileLock(folder / LOCK)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"another run is training in {folder}: wait for it, or name another --out") from None
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None
    try:
        if differences := _differences(folder, plan.card):
            if plan.recipe.init and Checkpoint.open(plan.recipe.init).path.parent.samefile(folder):
                raise InputError(f"--out {folder} holds the run that --init starts from: name a new folder")
            if not overwrite:
                raise InputError(
                    f"{folder} holds another run: {differences}. Name a new --out, with --init {folder} "
                    "to go on from its weights, or replace it with --overwrite."
                )
            shutil.rmtree(folder / LOGS, ignore_errors=True)
            for name in (BEST, LAST):
                (folder / name).unlink(missing_ok=True)
        write_result(folder / RECIPE, (HEADING + plan.recipe.toml()).encode())
        yield
    finally:
        lock.release()


def _differences(folder: Path, new: Card) -> str:
    """Inputs are compared by content, so they may move."""
    if not (kept := next((folder / name for name in (LAST, BEST) if (folder / name).exists()), None)):
        return ""
    try:
        old = Checkpoint.open(kept).card
    except InputError as error:
        return str(error)
    settings = [
        f"{key} was {was!r} and is now {now!r}"
        for key, was, now in changes(old.recipe, new.recipe)
        if key not in TrainRecipe.PATHS
    ]
    return "; ".join(
        [*(f"--{key} has changed" for key, _, _ in changes(old.inputs, new.inputs)), *settings][:4]
    )
