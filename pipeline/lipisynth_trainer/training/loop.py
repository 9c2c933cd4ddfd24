"""`train`: step, log, validate, save."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from lipisynth.dataset.reader import Location
from lipisynth.run.cores import usable_cores
from lipisynth.run.options import Progress
from lipisynth_trainer.checkpoints import LAST, Checkpoint, Standing
from lipisynth_trainer.devices import choose_device, choose_precision, own_cores
from lipisynth_trainer.loaders.order import MOST_LANES
from lipisynth_trainer.training.folder import claimed, run_folder
from lipisynth_trainer.training.journal import Journal
from lipisynth_trainer.training.learner import Learner
from lipisynth_trainer.training.plan import plan_training
from lipisynth_trainer.training.ranks import joined
from lipisynth_trainer.training.recipe import TrainRecipe


@dataclass(frozen=True)
class Run:
    """A finished run. It serves wherever the path of one does."""

    folder: Path
    recipe: TrainRecipe
    standing: Standing

    def __fspath__(self) -> str:
        return str(self.folder)


def train(
    recipe: TrainRecipe | Location | None = None,
    /,
    *,
    out: Location,
    device: str | None = None,
    precision: str | None = None,
    workers: int | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
    say: Callable[[str], None] | None = None,
    **settings: Any,
) -> Run:
    """Train a model in the folder `out`, or finish the run begun there. `settings` override the recipe."""
    recipe, folder = TrainRecipe.load(recipe, **settings), run_folder(out)
    place = choose_device(device)
    dtype = choose_precision(precision, place)
    with joined(place) as ranks, own_cores(), _private_chance(place), ExitStack() as held:
        plan = plan_training(recipe, ranks)
        if ranks.leads:
            held.enter_context(claimed(folder, plan, overwrite))
        ranks.wait()
        learner, standing = Learner(plan, ranks, place, dtype), Standing()
        if (folder / LAST).exists():
            learner.restore(last := Checkpoint.open(folder / LAST))
            standing = last.card.standing
        journal = Journal(folder, plan, learner, standing, progress, say) if ranks.leads else None
        if journal:
            held.callback(journal.close)
            journal.begin(f"{ranks.size} x {place.type}" if ranks.size > 1 else str(place), dtype)
        workers = _usual_workers(place, ranks.size) if workers is None else workers
        for step, batch in enumerate(plan.batches.steps(standing.step, plan.steps, workers), standing.step):
            outcome = learner.step(batch, step)
            if journal:
                journal.record(outcome)
        ranks.wait()
    return Run(folder, plan.recipe, Checkpoint.open(folder / LAST).card.standing)


@contextmanager
def _private_chance(device: torch.device) -> Iterator[None]:
    """The caller's random state is put back. Denormal numbers, which make a CPU crawl, count as zero."""
    with torch.random.fork_rng([device] if device.type == "cuda" else []):
        torch.set_flush_denormal(True)
        try:
            yield
        finally:
            torch.set_flush_denormal(False)


def _usual_workers(device: torch.device, ranks: int) -> int:
    """On a CPU the model needs the cores more than the loader does."""
    spare = usable_cores() // ranks // (2 if device.type == "cuda" else 8)
    return min(MOST_LANES, 1 << spare.bit_length() >> 1)
