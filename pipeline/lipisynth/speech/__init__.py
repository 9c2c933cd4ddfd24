"""From a label to a waveform and its spectrogram."""
