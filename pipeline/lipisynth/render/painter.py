"""From a label to a picture: choose a font that can write it, shape, bend, paint, photograph, encode."""

from dataclasses import dataclass
from random import Random

import cv2

from lipisynth.render.bends import draw_bend
from lipisynth.render.colours import flat, lay
from lipisynth.render.effects import Effects
from lipisynth.render.fills import Palette, draw_palette, fill
from lipisynth.render.font_pool import FontPool
from lipisynth.render.framing import Frame, frame
from lipisynth.render.legibility import SMALLEST_DETAIL, is_legible
from lipisynth.render.lettering import Lettering, letter
from lipisynth.render.photos import Photos
from lipisynth.render.raster import Mask, Pixels
from lipisynth.render.relief import Relief, draw_relief
from lipisynth.render.shot import Finish, Shot
from lipisynth.render.surroundings import surround

MOST_ATTEMPTS = 20
OVERSAMPLING = 1.05
DETAILS_PER_EM = {"Latin": 8.0}  # other scripts have finer features
DETAILS_PER_EM_ELSEWHERE = 9.5


@dataclass(frozen=True, slots=True)
class Picture:
    jpeg: bytes
    font: str
    attempts: int
    word: Lettering
    frame: Frame

    @property
    def mask(self) -> Mask:
        """The word's own ink: no outline, underline or neighbours."""
        return self.frame.mask

    def boxes(self) -> list[tuple[str, list[int]]]:
        """Each cluster with its left, top, right and bottom (the last two exclusive), in reading order."""
        found = ((text, cv2.boundingRect(self.frame.place(ink))) for text, ink in self.word.clusters())
        return [(text, [x, y, x + across, y + down]) for text, (x, y, across, down) in found]


class Painter:
    def __init__(self, effects: Effects, photos: Photos, height: int, script: str) -> None:
        self._effects, self._photos, self._height = effects, photos, height
        self._finishes = [effect for _, effect in effects if isinstance(effect, Finish)]
        self._details_per_em = DETAILS_PER_EM.get(script, DETAILS_PER_EM_ELSEWHERE)

    def picture(self, label: str, fonts: FontPool, rng: Random) -> Picture | None:
        """None if no font can write the label, or no attempt came out legible."""
        for attempt in range(1, MOST_ATTEMPTS + 1):
            for typeface in fonts.candidates(rng):
                if word := letter(label, typeface, self._height * OVERSAMPLING, self._effects, rng):
                    break
            else:
                return None
            if made := self._photograph(word, rng):
                return Picture(
                    self._effects.jpeg.encode(made[0], rng), typeface.face.name, attempt, word, made[1]
                )
        return None

    def _photograph(self, word: Lettering, rng: Random) -> tuple[Pixels, Frame] | None:
        effects = self._effects
        around = surround(word, effects, rng)
        relief = draw_relief(effects, rng)
        room = sum(ems for _, ems in relief) * word.em
        bend = draw_bend(word.ink.shape, around.pad, effects, rng)
        framed = frame(
            word, bend, [max(margin, room) for margin in around.margins], self._height, effects, rng
        )
        if not framed:
            return None
        em = word.em * framed.zoom
        detail = em / self._details_per_em
        if detail < min(SMALLEST_DETAIL, self._height / 20):
            return None
        ink = framed.mask
        if around.others is not None:
            ink = cv2.max(ink, framed.place(around.others, around.pad))

        palette = draw_palette(effects.colours, rng)
        board = fill(
            ink.shape, palette.board, palette, effects.board_gradient, effects.board_photo, self._photos, rng
        )
        pixels = self._paint(board, ink, [(layer, ems * em) for layer, ems in relief], palette, rng)
        shot = Shot(framed.mask, board, palette, em, detail)
        for finish in self._finishes:
            if finish.happens(rng):
                pixels = finish.apply(pixels, shot, rng)
        return (pixels, framed) if is_legible(pixels, shot) else None

    def _paint(
        self, board: Pixels, ink: Mask, relief: list[tuple[Relief, float]], palette: Palette, rng: Random
    ) -> Pixels:
        for layer, size in relief:
            board = lay(board, flat(ink.shape, layer.paint(palette, rng)), layer.behind(ink, size, rng))
        effects = self._effects
        text = fill(
            ink.shape, palette.text, palette, effects.text_gradient, effects.text_photo, self._photos, rng
        )
        return lay(board, text, ink)
