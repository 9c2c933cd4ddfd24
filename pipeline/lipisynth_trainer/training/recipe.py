"""Everything that decides what a run learns."""

import math
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from lipisynth.dataset.store import Location
from lipisynth.jobs.recipes import Place, Places, Recipe
from lipisynth_trainer.models.audio import AudioDecoderSettings
from lipisynth_trainer.models.catalogue import ModelSettings
from lipisynth_trainer.training.optimisers import OptimiserSettings

# With no budget given: so many epochs, within these numbers of images.
USUAL_EPOCHS, FEWEST_IMAGES, MOST_IMAGES = 4, 64_000, 2_000_000


class TrainRecipe(Recipe):
    PATHS = ("data", "validation", "audio", "init")

    data: Annotated[Places, Field(min_length=1)]
    weights: tuple[Annotated[float, Field(gt=0)], ...] = ()
    validation: Place | None = None
    init: Place | None = None
    map_scripts: bool = True
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0

    steps: Annotated[int, Field(ge=1)] | None = None
    epochs: Annotated[float, Field(gt=0)] | None = None
    batch_size: Annotated[int, Field(ge=2, le=2**16)] = 128  # over all ranks
    augment: bool = True
    validations: Annotated[int, Field(ge=1)] = 10

    audio: Places = ()
    audio_fraction: Annotated[float, Field(gt=0, le=1)] = 1
    shuffle_audio: bool = False
    alpha: Annotated[float, Field(ge=0)] = 1

    model: ModelSettings = ModelSettings()
    optimiser: OptimiserSettings = OptimiserSettings()
    audio_decoder: AudioDecoderSettings = AudioDecoderSettings()

    @classmethod
    def load(cls, recipe: Self | Location | None = None, /, **overrides: Any) -> Self:
        """`model` may be just a name. A budget among the overrides replaces the recipe's, of either kind."""
        if isinstance(overrides.get("model"), str):
            overrides["model"] = {"name": overrides["model"]}
        budget = {key: overrides.pop(key, None) for key in ("steps", "epochs")}
        loaded = super().load(recipe, **overrides)
        if budget == {"steps": None, "epochs": None}:
            return loaded
        return super().load(None, **loaded.model_dump(exclude_unset=True) | budget)

    def budget(self, images: int) -> int:
        """In steps, for a training set of so many images."""
        usual = min(max(USUAL_EPOCHS * images, FEWEST_IMAGES), MOST_IMAGES)
        if self.epochs:
            return math.ceil(self.epochs * math.ceil(images / self.batch_size))
        return self.steps or math.ceil(usual / self.batch_size)

    @model_validator(mode="after")
    def _agrees_with_itself(self) -> Self:
        if self.steps and self.epochs:
            raise ValueError("give steps or epochs, not both")
        if self.weights and len(self.weights) != len(self.data):
            raise ValueError(f"give one --weight for each --data: {len(self.data)}, not {len(self.weights)}")
        if not self.audio and (self.shuffle_audio or self.audio_fraction < 1):
            raise ValueError("--audio is missing: name a dataset that generate-synthaudio made")
        return self
