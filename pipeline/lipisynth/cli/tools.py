"""`lipisynth`: everything but generating. Each subcommand has a file of its own."""

from lipisynth.cli import exporting, fonts, importing, preview, report, verify, voices
from lipisynth.cli.app import new_app

app = new_app(
    "Look at, check and convert datasets. Generate them with generate-indic-synth and generate-synthaudio."
)
app.command("preview", no_args_is_help=True)(preview.command)
app.command("fonts", no_args_is_help=True)(fonts.command)
app.command("voices", no_args_is_help=False)(voices.command)
app.command("verify", no_args_is_help=True)(verify.command)
app.command("report", no_args_is_help=True)(report.command)
app.command("import", no_args_is_help=True)(importing.command)
app.command("export", no_args_is_help=True)(exporting.command)
