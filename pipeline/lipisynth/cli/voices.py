"""`lipisynth voices`."""

from typing import Annotated

import typer

from lipisynth.cli.app import exit_statuses, say

HEADINGS = ("lang", "engine", "voice", "accent", "sex", "speakers")


def command(
    lang: Annotated[str | None, typer.Option(metavar="CODE", help="Only this language.")] = None,
    engine: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this engine. google asks Google for its list.")
    ] = None,
) -> None:
    """List the voices that generate-synthaudio --voice takes."""
    from lipisynth import list_voices

    with exit_statuses():
        voices = list_voices(lang, engine)
    rows = [(v.lang, v.engine, v.name, v.accent or "-", v.sex or "-", str(v.speakers)) for v in voices]
    widths = [max(map(len, column)) for column in zip(HEADINGS, *rows, strict=True)]
    for row in [HEADINGS, *rows]:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    say("The first voice of each engine is its default. Pick one of several speakers with VOICE:SPEAKER.")
