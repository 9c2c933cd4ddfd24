"""Which script a label is in, and the units that it is written in."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

import regex
from fontTools import unicodedata

# What a reader takes for one character: a letter with its marks, or a whole conjunct with its vowel sign.
CLUSTER = regex.compile(r"\X")
HEADLINE_SCRIPTS = ("Devanagari", "Bengali", "Gurmukhi")


@cache
def script_of(character: str) -> str | None:
    """Unicode's name for the script, or None for digits, punctuation and marks that all scripts share."""
    code = unicodedata.script(character)
    return None if code in ("Zyyy", "Zinh", "Zzzz") else unicodedata.script_name(code)


def is_right_to_left(script: str) -> bool:
    return unicodedata.script_horizontal_direction(unicodedata.script_code(script)) == "RTL"


def script_runs(label: str) -> list[tuple[int, int]]:
    """Start and end of each stretch in one script. Marks and shared characters stay with what precedes."""
    runs, start, current = [], 0, None
    for at, script in enumerate(map(script_of, label)):
        if script and script != current and not (current and unicodedata.category(label[at])[0] == "M"):
            if current:
                runs.append((start, at))
                start = at
            current = script
    return [*runs, (start, len(label))]


def count_scripts(labels: Iterable[str]) -> Counter[str]:
    """How many of the labels have a character of each script."""
    return Counter(script for label in labels for script in sorted(filter(None, set(map(script_of, label)))))
