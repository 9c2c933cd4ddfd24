"""preview.png of a speech dataset: spectrograms, each above its label."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from PIL import Image

from lipisynth.report.sheet import contact_sheet

SHOWN = 40
HEIGHT, PIXELS_A_FRAME, WIDEST = 120, 3, 600
_DARK_TO_BRIGHT = np.array([(0, 0, 8), (70, 16, 110), (185, 55, 100), (250, 140, 50), (252, 250, 190)])


def speech_preview(rows: pa.Table) -> bytes:
    rows = rows.slice(0, SHOWN)
    described = rows.select(["text", "spoken", "frames"]).to_pylist()
    return contact_sheet(
        [
            (_picture(mel.values.flatten().to_numpy().reshape(row["frames"], -1)), _caption(row))
            for mel, row in zip(rows["mel"], described, strict=True)
        ]
    )


def _caption(row: dict[str, str]) -> str:
    return row["text"] if row["text"].lower() == row["spoken"].lower() else f"{row['text']} = {row['spoken']}"


def _picture(mel: NDArray[np.float16]) -> NDArray[np.uint8]:
    """Time runs to the right, and frequency up."""
    levels, stops = mel.T[::-1].astype(np.float32), np.linspace(0, 1, len(_DARK_TO_BRIGHT))
    colours = np.dstack([np.interp(levels, stops, channel) for channel in _DARK_TO_BRIGHT.T]).astype(np.uint8)
    return np.asarray(Image.fromarray(colours).resize((min(len(mel) * PIXELS_A_FRAME, WIDEST), HEIGHT)))
