"""The transfer paper's study: one language from scratch, and from the weights of each other."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from lipisynth.dataset.reader import Location
from lipisynth_trainer.checkpoints import BEST
from lipisynth_trainer.loaders.sources import is_recipe
from lipisynth_trainer.studies.trials import SILENT, Study, Trial, short_names, spread
from lipisynth_trainer.training.recipe import TrainRecipe


def transfer_study(
    recipe: TrainRecipe | Location | None = None,
    /,
    *,
    sources: Sequence[Location],
    out: Location,
    tests: Sequence[Location] = (),
    seeds: int = 1,
    protocol: str = "letters",
    device: str | None = None,
    say: Callable[[str], None] = lambda _: None,
    **settings: Any,
) -> str:
    """Train on the recipe's data from scratch and from each source, on equal budgets. Returns the table.

    A source is a finished run, or data on which one is first trained by the same recipe.
    Models are scored on the held-out split of the first dataset, and on `tests`.
    """
    target = TrainRecipe.load(recipe, **settings)
    synthetic = [data for data in target.data[:1] if not is_recipe(data)]
    study = Study(out, [*synthetic, *tests], seeds, protocol, device, say)
    rate = {"learning_rate": target.optimiser.rate(fine_tuning=False)}  # the same for every row
    target = TrainRecipe.load(target, optimiser=rate)
    own = SILENT | {"weights": (), "validation": None}
    starts = [
        TrainRecipe.load(target, init=source)
        if _is_run(source)
        else target.model_copy(update=own | {"data": (os.fspath(source),)})
        for source in sources
    ]
    study.check([target, *starts])

    trials = {"scratch": study.trial("scratch", target)}
    for name, source, start in zip(short_names(sources), sources, starts, strict=True):
        init = source if _is_run(source) else study.train(f"source-{name}", start)
        trials[f"from {name}"] = study.trial(f"from-{name}", target, init=init)
    head = [f"{name} {rate}" for name in short_names(study.tests) for rate in ("CRR", "WRR")]
    return study.table([["Start", "Steps", *head], *(_row(*named) for named in trials.items())])


def _is_run(source: Location) -> bool:
    path = Path(source).expanduser()
    return path.suffix == Path(BEST).suffix or (path / BEST).exists()


def _row(name: str, trial: Trial) -> list[str]:
    row = [name, f"{trial.runs[0].standing.step:,}"]
    for seeds in trial.scores:
        row += [
            spread([score.crr.percent for score in seeds]),
            spread([score.wrr.percent for score in seeds]),
        ]
    return row
