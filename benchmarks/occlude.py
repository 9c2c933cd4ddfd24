"""Copy a labelled folder with part of each word hidden, to test what a model can guess.

    python benchmarks/occlude.py FOLDER OUT

FOLDER holds labels.tsv: an image's path, a tab, and its text. Two seeded strokes of the background's
colour cross the place of one character, taking the characters to be equally wide.
"""

import random
import sys
from pathlib import Path

import cv2
import numpy as np


def occluded(pixels: np.ndarray, characters: int, rng: random.Random) -> np.ndarray:
    height, width = pixels.shape[:2]
    paint = np.median(np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]]), 0).tolist()
    cell, place = width / characters, rng.randrange(characters)
    for _ in range(2):
        top, bottom = (round((place + rng.random()) * cell) for _ in range(2))
        cv2.line(pixels, (top, 0), (bottom, height), paint, max(1, round(min(cell, height) / 5)), cv2.LINE_AA)
    return pixels


def main(folder: Path, out: Path) -> None:
    out.mkdir(parents=True)
    rng, lines = random.Random(0), []
    for number, line in enumerate((folder / "labels.tsv").read_text("utf-8").splitlines()):
        name, text = line.split("\t", 1)
        cv2.imwrite(out / f"{number}.png", occluded(cv2.imread(folder / name), len(text), rng))
        lines.append(f"{number}.png\t{text}\n")
    (out / "labels.tsv").write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
