import librosa
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipisynth import InputError
from lipisynth.speech.spectrogram import Spectrogram, SpectrogramSettings

pytestmark = pytest.mark.filterwarnings("ignore:n_fft")


def by_librosa(clip, s):
    stft = librosa.stft(
        clip / 32768,
        n_fft=s.fft_size,
        hop_length=s.hop_length,
        win_length=s.window_length,
        window=s.window,
        center=s.centre,
        pad_mode=s.padding,
    )
    values = np.abs(stft) ** s.power
    if s.scale == "mel":
        bands = {"n_mels": s.bands, "fmin": s.min_hz, "fmax": s.max_hz, "htk": s.mel_formula == "htk"}
        norm = "slaney" if s.area_normalised else None
        values = librosa.feature.melspectrogram(S=values, sr=s.sample_rate, norm=norm, **bands)
    to_db = librosa.amplitude_to_db if s.power == 1 else librosa.power_to_db
    return ((to_db(values, amin=1e-12, top_db=None) - s.floor_db) / s.range_db).clip(0, 1).T


def chirp(length):
    return (30000 * np.sin(np.arange(1, length + 1) ** 1.5 / 500)).astype(np.int16)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"scale": "linear"},
        {"sample_rate": 16000, "fft_size": 512, "window_length": 401, "hop_length": 160, "bands": 40},
        {"mel_formula": "slaney", "area_normalised": False, "min_hz": 80, "max_hz": 7600},
        {"window": "hamming", "power": 2, "floor_db": -100, "range_db": 150},
        {"window": "blackman", "padding": "reflect"},
        {"centre": False},
    ],
)
def test_equals_librosa(changes):
    settings, clip = SpectrogramSettings(**changes), chirp(9000)
    ours = Spectrogram.of(settings)(clip)
    assert (ours.dtype, ours.shape[1]) == (np.float16, settings.columns)
    np.testing.assert_allclose(ours, by_librosa(clip, settings), atol=2**-11)


@given(st.integers(1, 3000))
def test_a_clip_shorter_than_the_window_has_a_spectrogram(length):
    settings = SpectrogramSettings()
    ours = Spectrogram.of(settings)(chirp(length))
    np.testing.assert_allclose(ours, by_librosa(chirp(length), settings), atol=2**-11)


def test_empty_bands_are_refused():
    with pytest.raises(InputError, match="fewer bands"):
        Spectrogram.of(SpectrogramSettings(fft_size=128, window_length=128, hop_length=32))
