"""The flags that describe images, shared by `generate-indic-synth`, `preview` and `fonts`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from lipisynth.errors import InputError

Lang = Annotated[
    str | None,
    typer.Option(
        metavar="CODE",
        help="hi, bn, gu, ta, te, ml or en, or its name. Any other, given --corpus and --fonts.",
    ),
]
Corpus = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Your words or lines: text, CSV, TSV, JSON Lines, Parquet or - (stdin)."
    ),
]
Mix = Annotated[
    bool | None,
    typer.Option(
        "--mix/--no-mix",
        help="Add made-up words, numbers, punctuation and letter case. Off by default with --corpus.",
    ),
]
Fonts = Annotated[
    list[Path] | None,
    typer.Option(metavar="DIR|FILE", help="Your own fonts, or `system` or `bundled`. May be repeated."),
]
Backgrounds = Annotated[Path | None, typer.Option(metavar="DIR", help="Your own background photos.")]
Height = Annotated[int | None, typer.Option(metavar="PIXELS", help="From 16 to 256. Width follows the word.")]
Preset = Annotated[
    str | None, typer.Option(metavar="NAME", help="scene (the default), document, clean or hard.")
]
Png = Annotated[Path, typer.Option("--out", metavar="FILE", help="The PNG to write.")]


def settings(flags: dict[str, Any]) -> dict[str, Any]:
    """Those of a command's flags that were given, and that override the recipe."""
    from lipisynth import ImageRecipe

    return {name: value for name, value in flags.items() if name in ImageRecipe.model_fields and value != []}


def save_png(path: Path, png: bytes) -> None:
    if path.suffix.lower() != ".png":
        raise InputError(f"--out must name a .png file, not {path}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(png)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}; choose another --out") from None
