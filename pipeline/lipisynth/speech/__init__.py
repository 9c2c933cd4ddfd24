"""From a label to a waveform and its spectrogram."""

import os

# Both libraries report to their makers unless told otherwise, and both read these when first imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
