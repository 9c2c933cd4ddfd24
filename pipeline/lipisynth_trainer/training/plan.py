"""From a recipe to all that a run needs. All bad input is found here, before any work."""

from dataclasses import dataclass
from pathlib import Path

import torch

from lipisynth.assets.files import Asset
from lipisynth.errors import InputError
from lipisynth_trainer.checkpoints import Card, Checkpoint
from lipisynth_trainer.loaders.batches import Batches
from lipisynth_trainer.loaders.mels import Mels
from lipisynth_trainer.models.audio import AudioDecoder
from lipisynth_trainer.models.catalogue import USUAL_LENGTH, ModelSettings, build_recogniser
from lipisynth_trainer.models.charset import Charset
from lipisynth_trainer.models.recogniser import Recogniser
from lipisynth_trainer.training.census import census
from lipisynth_trainer.training.ranks import Ranks
from lipisynth_trainer.training.recipe import TrainRecipe
from lipisynth_trainer.training.transfer import carried_over, scripts, transfer
from lipisynth_trainer.training.validation import Validation


@dataclass(frozen=True)
class Plan:
    recipe: TrainRecipe  # with every choice made
    steps: int
    rate: float
    model: Recogniser
    audio_decoder: AudioDecoder | None
    batches: Batches
    validation: Validation
    card: Card
    notes: list[str]


def plan_training(recipe: TrainRecipe, ranks: Ranks) -> Plan:
    if recipe.batch_size % ranks.size or recipe.batch_size < 2 * ranks.size:
        raise InputError(
            f"--batch-size {recipe.batch_size} is shared by {ranks.size} ranks: "
            f"give a multiple of {ranks.size}, from {2 * ranks.size}"
        )
    init = Checkpoint.open(recipe.init) if recipe.init else None
    settings = _model_settings(recipe.model, init)
    mels = (
        Mels(recipe.audio, recipe.audio_fraction, recipe.shuffle_audio, recipe.seed) if recipe.audio else None
    )
    batches = Batches(
        recipe.data,
        recipe.batch_size // ranks.size,
        shape=settings.shape,
        weights=recipe.weights,
        mels=mels,
        seed=recipe.seed,
        rank=ranks.rank,
        ranks=ranks.size,
    )
    validation = Validation(recipe.validation, recipe.data, settings.shape)

    characters = set().union(*(source.characters() for source in batches.sources))
    fine_tuning = init is not None and scripts(characters) <= scripts(init.card.charset)
    if init:
        characters |= carried_over(Charset(init.card.charset), characters)
    if not recipe.model.max_length:
        longest = max(settings.max_length or USUAL_LENGTH, *(source.longest() for source in batches.sources))
        settings = settings.model_copy(update={"max_length": longest})
    torch.manual_seed(recipe.seed)
    model = _usable(settings, Charset("".join(sorted(characters))))
    audio_decoder = None
    if mels:
        audio_decoder = AudioDecoder(
            model.encoder.channels, mels.bands, mels.most_frames, recipe.audio_decoder
        )
    notes = [*census(model, batches), *validation.notes]
    if init:
        shared, mapped = transfer(init.recogniser(), model, recipe.map_scripts)
        notes.append(
            f"Starting from {init.path}, which has {shared} of the {len(characters)} characters, "
            f"and counterparts of {mapped} more."
        )

    steps, rate = recipe.budget(batches.order.rows), recipe.optimiser.rate(fine_tuning)
    recipe = _settled(recipe, settings, steps, rate)
    inputs = {
        "data": [source.identity for source in batches.sources],
        "validation": validation.identity,
        "audio": mels and mels.identity,
        "init": init and Asset.of(init.path).sha256,
    }
    card = Card(
        model=settings, charset=model.charset.characters, recipe=recipe.model_dump(mode="json"), inputs=inputs
    )
    return Plan(recipe, steps, rate, model, audio_decoder, batches, validation, card, notes)


def _model_settings(asked: ModelSettings, init: Checkpoint | None) -> ModelSettings:
    """Those of --init, but for what is asked for. The input's shape is spelt out."""
    if init:
        known, given = init.card.model, asked.model_dump(exclude_unset=True)
        if any(given.get(key, value) != value for key, value in (("name", known.name), ("size", known.size))):
            raise InputError(
                f"{init.path} is a {known.name} of {known.size} size: leave out --model and --size"
            )
        asked = known.model_copy(update=given)
    return asked.model_copy(update=asked.shape.model_dump())


def _usable(settings: ModelSettings, charset: Charset) -> Recogniser:
    shape = settings.shape
    try:
        model = build_recogniser(settings, charset).eval()
        model.columns(int(shape.width_for(0)))
    except RuntimeError:
        raise InputError(
            f"{settings.name} cannot take such small pictures: raise the model's height ({shape.height}) "
            "or width, or leave them out"
        ) from None
    return model


def _settled(recipe: TrainRecipe, model: ModelSettings, steps: int, rate: float) -> TrainRecipe:
    """So that it repeats the run from any folder, whatever the defaults become."""

    def absolute(place: str | None) -> str | None:
        return str(Path(place).expanduser().absolute()) if place and "://" not in place else place

    return recipe.model_copy(
        update={
            "data": tuple(map(absolute, recipe.data)),
            "audio": tuple(map(absolute, recipe.audio)),
            "validation": absolute(recipe.validation),
            "init": absolute(recipe.init),
            "steps": steps,
            "epochs": None,
            "model": model,
            "optimiser": recipe.optimiser.model_copy(update={"learning_rate": rate}),
        }
    )
