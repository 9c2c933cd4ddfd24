"""`lipisynth-trainer evaluate`, `predict` and `export`"""

import sys
from typing import Annotated

import typer

import lipisynth_trainer as trainer
from lipisynth.cli.app import Column, Encoding, Quiet, exit_statuses, say
from lipisynth_trainer.cli import flags


def evaluate(
    run: flags.Run,
    data: Annotated[str, typer.Argument(metavar="DATA", help="A dataset, or labelled images to import.")],
    split: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="If unset, the first there is of test, validation, train."),
    ] = None,
    protocol: flags.Protocol = "letters",
    errors: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write an HTML page of the mistakes, with pictures.")
    ] = None,
    column: Column = None,
    encoding: Encoding = None,
    device: flags.Device = None,
    quiet: Quiet = False,
) -> None:
    """Print word and character recognition rates, with 95% confidence intervals."""
    from lipisynth.cli.progress import progress

    with exit_statuses(), progress("images", quiet, if_stopped="") as shown:
        options = {"split": split, "errors": errors, "column": column, "encoding": encoding, "device": device}
        result = trainer.evaluate(run, data, protocol=protocol, progress=shown, **options)
    print(f"{result.name}: {result.words:,} words\nWRR {result.wrr}\nCRR {result.crr}")
    if quiet:
        return
    for line in result.skipped.lines():
        say(f"Not scored: {line}")
    if result.beyond_charset:
        say(f"{result.beyond_charset:,} of the words have a character that the model was never taught.")
    if result.page:
        say(f"Mistakes: {result.page}")


def predict(
    run: flags.Run,
    images: Annotated[list[str], typer.Argument(metavar="IMAGE...", help="Word crops, or folders of them.")],
    device: flags.Device = None,
) -> None:
    """Print the path of each image, a tab, and its text."""
    sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")  # type: ignore[union-attr]
    with exit_statuses():
        for path, text in trainer.predict(run, images, device=device):
            print(path, text, sep="\t")


def export(
    run: flags.Run,
    out: Annotated[
        str | None, typer.Option(metavar="FILE", help="If unset, model.onnx beside the checkpoint.")
    ] = None,
) -> None:
    """Write the recogniser as ONNX, with its characters."""
    with exit_statuses():
        say(f"Wrote {trainer.export_onnx(run, out)}")
