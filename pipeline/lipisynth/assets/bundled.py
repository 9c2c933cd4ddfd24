"""Where the bundled data lies. It is installed as two packages, so a checkout and a wheel are alike."""

from importlib.resources import files
from pathlib import Path

FONTS = Path(str(files("lipisynth_fonts")))
CORPORA = Path(str(files("lipisynth_corpora")))
BACKGROUNDS = CORPORA / "backgrounds"
