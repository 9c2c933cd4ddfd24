"""Every effect in one table, as recipes have it under `[effects]`, and the presets."""

from typing import Any, Literal

from lipisynth.render.bends import BendEffects
from lipisynth.render.camera import Blur, Jpeg, LowResolution, Motion, Noise, Sharpen
from lipisynth.render.effect import Effect
from lipisynth.render.fills import FillEffects
from lipisynth.render.framing import FramingEffects
from lipisynth.render.lettering import LetteringEffects
from lipisynth.render.relief import ReliefEffects
from lipisynth.render.street import Glare, Occlusion, SignEdge, UnevenLight, Wear
from lipisynth.render.surroundings import SurroundingEffects


class Effects(ReliefEffects, FillEffects, FramingEffects, BendEffects, SurroundingEffects, LetteringEffects):
    """The defaults are the `scene` preset. The finishes below are applied in this order."""

    sign_edge: SignEdge = SignEdge()
    wear: Wear = Wear()
    occlusion: Occlusion = Occlusion()
    uneven_light: UnevenLight = UnevenLight()
    glare: Glare = Glare()
    blur: Blur = Blur()
    motion: Motion = Motion()
    low_resolution: LowResolution = LowResolution()
    sharpen: Sharpen = Sharpen()
    noise: Noise = Noise()
    jpeg: Jpeg = Jpeg()


Preset = Literal["scene", "document", "clean", "hard"]

_CHANCES = {
    name: field.default.p for name, field in Effects.model_fields.items() if isinstance(field.default, Effect)
}
_NOTHING = {name: {"p": 0} for name in _CHANCES}

PRESETS: dict[Preset, dict[str, Any]] = {
    "scene": {},
    "clean": _NOTHING
    | {
        "tight_crop": {"margin": (0.08, 0.08)},
        "colours": {"contrast": (255, 255), "saturation": (0, 0), "light_text": 0},
        "jpeg": {"quality": (95, 95)},
    },
    "document": _NOTHING
    | {
        "weight": {"p": 0.3, "axis": (350, 700)},
        "slant": {"p": 0.06, "degrees": (8, 14)},
        "tight_crop": {"margin": (0.02, 0.3)},
        "neighbours": {"p": 0.15},
        "underline": {"p": 0.04},
        "rotation": {"p": 0.5, "degrees": (0, 2)},
        "colours": {"contrast": (150, 250), "saturation": (0, 0.2), "light_text": 0},
        "wear": {"p": 0.1},
        "uneven_light": {"p": 0.3, "shade": (0.05, 0.3)},
        "blur": {"p": 0.3, "details": (0.1, 0.3)},
        "low_resolution": {"p": 0.2},
        "noise": {"p": 0.6},
    },
    "hard": {name: {"p": round(1 - (1 - p) ** 2, 2)} for name, p in _CHANCES.items()}
    | {
        "curve": {"p": 0.3, "depth": (0.2, 1.2)},
        "rotation": {"p": 0.7, "degrees": (0, 25)},
        "perspective": {"p": 0.6, "taper": (0.05, 0.35)},
        "occlusion": {"p": 0.2, "ems": (0.04, 0.14)},
        "colours": {"contrast": (35, 180)},
    },
}
