"""Before training: the labels that the model cannot emit, and those that have no audio."""

from functools import cache
from itertools import chain

import numpy as np
import pyarrow.compute as pc

from lipisynth.errors import InputError
from lipisynth.skips import Skips
from lipisynth_trainer.loaders.batches import Batches
from lipisynth_trainer.models.recogniser import Recogniser


def census(model: Recogniser, batches: Batches) -> list[str]:
    """What to tell the user. Raises InputError if there would be nothing to learn, or nothing to hear."""
    columns, obstacles, images, voiced = cache(model.columns), Skips(), 0, 0
    for table in chain.from_iterable(each.survey(["text", "width", "height"]) for each in batches.sources):
        widths, places = np.unique(
            model.shape.width_for(table["width"].to_numpy() / table["height"].to_numpy()), return_inverse=True
        )
        rooms = np.array([model.decoder.room(columns(int(width))) for width in widths])[places]
        for row in np.flatnonzero(2 * pc.utf8_length(table["text"]).to_numpy() > rooms):
            text = table["text"][row].as_py()
            if reason := model.obstacle(text, columns(int(widths[places[row]]))):
                obstacles.add(reason, text)
        images += len(table)
        if batches.mels:
            texts, counts = pc.value_counts(table["text"]).flatten()
            voiced += counts.to_numpy() @ list(map(bool, batches.mels.voices(texts.to_pylist())))
    notes = [f"Left out of the loss: {line}" for line in obstacles.lines()]
    if images < batches.order.rows:
        return [*notes, "Rendered labels that the model cannot emit will be counted as they come."]
    if sum(obstacles.counts.values()) == images:
        raise InputError(f"the model can emit none of the labels: {obstacles}")
    if batches.mels and not voiced:
        raise InputError(
            "--audio has none of the training labels: generate it with --labels set to the --data"
        )
    return notes + [f"--audio has the labels of {voiced:,} of the {images:,} images."] * bool(batches.mels)
