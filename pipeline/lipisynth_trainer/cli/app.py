"""The subcommands."""

from lipisynth.cli.app import new_app
from lipisynth_trainer.cli import studies, train, use

app = new_app("Train scene text recognisers on lipisynth's datasets, score them, and use them.")
app.command("train", no_args_is_help=True, epilog=train.EXAMPLES)(train.command)
for command in (use.evaluate, use.predict, use.export, studies.transfer, studies.compare):
    app.command(no_args_is_help=True)(command)
