"""The audio paper's Table 1: each recogniser without audio and with it, on each benchmark."""

import os
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

from lipisynth.dataset.reader import Location
from lipisynth.errors import InputError
from lipisynth_trainer.studies.trials import SILENT, Study, Trial, short_names, spread
from lipisynth_trainer.training.recipe import TrainRecipe


def audio_study(
    recipes: Sequence[TrainRecipe | Location] = (),
    /,
    *,
    out: Location,
    tests: Sequence[Location],
    audio: Sequence[Location] = (),
    models: Sequence[str] = (),
    control: bool = False,
    seeds: int = 1,
    protocol: str = "letters",
    device: str | None = None,
    say: Callable[[str], None] = lambda _: None,
    **settings: Any,
) -> str:
    """Train each recipe, as each of `models` if any are named, without audio and with each of `audio`.

    `control` adds a row with the first audio shuffled. Returns the table of WRR.
    """
    if not tests:
        raise InputError("--test is missing: name each benchmark, as a dataset or a labelled folder")
    study = Study(out, tests, seeds, protocol, device, say)
    loaded = [
        TrainRecipe.load(recipe, **settings, audio=tuple(audio) or None) for recipe in recipes or (None,)
    ]
    methods = [TrainRecipe.load(recipe, model=name) for recipe in loaded for name in models] or loaded
    arms = [
        (f"{name}-{voice}", voice, arm)
        for name, method in zip(short_names([method.model.name for method in methods]), methods, strict=True)
        for voice, arm in _arms(method, audio, control).items()
    ]
    study.check([arm for _, _, arm in arms])
    head = ["Decoder", "Method", "Img. data", "Audio data", *short_names(tests), "Avg.", "ms/image"]
    return study.table([head, *(_row(voice, study.trial(name, arm)) for name, voice, arm in arms)])


def _arms(method: TrainRecipe, audio: Sequence[Location], control: bool) -> dict[str, TrainRecipe]:
    """Each of `audio` on its own; or else the recipe's, together."""
    voices: dict[str, tuple[str, ...]] = {
        name: (os.fspath(one),) for name, one in zip(short_names(audio), audio, strict=True)
    }
    if not voices and method.audio:
        voices = {"+".join(short_names(method.audio)): method.audio}
    arms = {"none": SILENT} | {name: {"audio": speech} for name, speech in voices.items()}
    if control and voices:
        name, speech = next(iter(voices.items()))
        arms[f"{name}-shuffled"] = {"audio": speech, "shuffle_audio": True}
    return {name: method.model_copy(update=changes) for name, changes in arms.items()}


def _row(voice: str, trial: Trial) -> list[str]:
    recipe = trial.runs[0].recipe
    rates = [[score.wrr.percent for score in seeds] for seeds in trial.scores]
    seconds = fmean(run.standing.seconds / run.standing.step for run in trial.runs)
    return [
        recipe.model.architecture.family,
        recipe.model.architecture.title,
        "+".join(short_names(recipe.data)),
        voice,
        *map(spread, rates),
        spread([fmean(of_seed) for of_seed in zip(*rates, strict=True)]),
        f"{1000 * seconds / recipe.batch_size:.2f}",
    ]
