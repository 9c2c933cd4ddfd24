"""Which fonts can be trusted with a script, judged by what they draw and never by what they claim."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import regex
import uharfbuzz as hb
from fontTools import unicodedata

from lipisynth.assets.cache import cached
from lipisynth.assets.files import Asset
from lipisynth.render.font_files import font_blob
from lipisynth.render.likeness import false_groups
from lipisynth.render.raster import rasterise
from lipisynth.render.shaping import Face, Typeface, shape

AUDIT_VERSION = 2  # raise it when a verdict may change, so that cached ones are not used

# Sequences that every font of the script must join, each with the character that then loses its own glyph.
MUST_JOIN = {
    "Devanagari": {"त्र": "र", "श्र": "र", "प्र": "र", "क्ष": "ष", "र्क": "र", "स्त": "्"},
    "Bengali": {"প্র": "র", "ক্ষ": "ষ", "র্ক": "র", "ক্য": "য", "ন্ত": "্"},
    "Gujarati": {"ત્ર": "ર", "પ્ર": "ર", "ક્ષ": "ષ", "ર્ક": "ર", "સ્ત": "્"},
    "Tamil": {"கு": "ு", "டு": "ு", "ரூ": "ூ"},
    "Telugu": {"క్క": "్", "ప్ర": "్", "త్య": "్", "కి": "ి"},
    "Malayalam": {"ക്ക": "്", "പ്ര": "ര", "ക്യ": "യ", "ന്ത": "്"},
}
# For these we have no such list, and ask only that the font has rules for the script.
NEED_RULES = ("Gurmukhi", "Kannada", "Khmer", "Myanmar", "Oriya", "Sinhala", "Tibetan")
# Many fonts give each weight a family name of its own.
_STYLE_WORDS = regex.compile(
    r"(?i)(?<=\S)([ -](semi|demi|extra|ultra)?[ -]?(thin|light|regular|medium|bold|black|heavy|italic))+$"
)


@dataclass(frozen=True)
class Verdict:
    face: Face
    refusal: str | None


def audit(paths: Iterable[Path], script: str) -> list[Verdict]:
    """A verdict on each face of each file, in an order that does not depend on where the files lie."""
    verdicts, seen = [], set()
    for path in paths:
        try:
            file = Asset.of(path)
        except OSError:
            verdicts.append(Verdict(Face(Asset(path, ""), 0, "", ""), "cannot be read"))
            continue
        if file.sha256 not in seen:
            seen.add(file.sha256)
            verdicts += _cached_verdicts(file, script)
    return sorted(verdicts, key=lambda v: (v.face.family, v.face.name, v.face.file.sha256, v.face.index))


def _cached_verdicts(file: Asset, script: str) -> list[Verdict]:
    def examine() -> bytes:
        blob = font_blob(file)
        return json.dumps([_examine(file, i, script) for i in range(hb.Face(blob).count or 1)]).encode()

    found = json.loads(
        cached("font-audits", [AUDIT_VERSION, hb.version_string(), file.sha256, script], examine)
    )
    return [
        Verdict(Face(file, index, name, family, tuple(false), *measures), refusal)
        for index, (name, family, false, measures, refusal) in enumerate(found)
    ]


def _examine(file: Asset, index: int, script: str) -> list[Any]:
    typeface = Typeface(Face(file, index, "", ""), "und")
    outlines, names = typeface.outlines, hb.OTNameIdPredefined
    if not outlines.glyph_count or not len(outlines.unicodes):
        return ["", "", [], [], "is damaged or is not a Unicode font"]
    unnamed = f"font {file.sha256[:8]}"
    family = outlines.get_name(names.TYPOGRAPHIC_FAMILY) or outlines.get_name(names.FONT_FAMILY) or unnamed
    family = _STYLE_WORDS.sub("", family)
    name = family if outlines.has_var_data else outlines.get_name(names.FULL_NAME) or family
    false = false_groups(typeface.instance((("wght", 600),)), script)
    typeface.face = replace(typeface.face, false_groups=false)
    code = unicodedata.script_code(script)
    letters = [c for c in map(chr, outlines.unicodes) if unicodedata.script(c) == code and c.isalpha()]
    refusal = _refusal(typeface, script, letters)
    return [name, family, false, [] if refusal else _measure(typeface, letters[:52]), refusal]


def _measure(typeface: Typeface, letters: list[str]) -> list[float]:
    """A `Face`'s stroke (twice the area of the ink over the length of its edge) and body."""
    font, units = typeface.instance(), typeface.outlines.upem
    glyphs = shape(font, " ".join(letters), "und")
    ink = rasterise(font, glyphs, 64 / units)[0]
    down, across = np.gradient(np.pad(ink, 2).astype(float))
    stroke = 2 * ink.sum() / (np.hypot(down, across).sum() + 1) / 64
    body = np.median([top for glyph in glyphs if (top := typeface.reach([glyph])[1]) > 0] or [units]) / units
    return [round(float(stroke), 3), round(float(body), 3)]


def _refusal(typeface: Typeface, script: str, letters: list[str]) -> str | None:
    font, outlines = typeface.instance(), typeface.outlines
    code = unicodedata.script_code(script)
    if script == "Latin" and {"lower case", "capitals"} <= set(typeface.face.false_groups):
        return "draws pictures or another script for Latin letters"
    if not any(map(typeface.write, MUST_JOIN.get(script, letters))):
        return f"has no {script} letters"
    for sequence, merged in MUST_JOIN.get(script, {}).items():
        if font.get_nominal_glyph(ord(merged)) in [glyph.id for glyph in shape(font, sequence, "und")]:
            return f"does not join {script} letters"
    if script in NEED_RULES and code not in map(hb.ot_tag_to_script, outlines.get_table_script_tags("GSUB")):
        return f"does not join {script} letters"
    return None
