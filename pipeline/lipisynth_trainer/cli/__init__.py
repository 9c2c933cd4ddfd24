"""`lipisynth-trainer`: parses flags, calls the Python API, prints. `--help` imports no torch."""
