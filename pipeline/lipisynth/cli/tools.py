"""`lipisynth`: everything but generating. Each subcommand has a file of its own."""

from lipisynth.cli.app import new_app

app = new_app(
    "Look at, check and convert datasets. Generate them with generate-indic-synth and generate-synthaudio."
)
