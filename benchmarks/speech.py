"""Words per CPU-second of whole runs, start-up and writing included, and the cost of planning.

python benchmarks/speech.py [WORDS] [LABELS] [PIPER_VOICE]
"""

import lzma
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lipisynth import InputError
from lipisynth.assets.bundled import CORPORA
from lipisynth.speech.piper_catalogue import voice_files
from lipisynth.speech.sessions import runtimes

DISTINCT = 90_000  # labels of MJSynth

# What a user of piper-tts and librosa would write, but on one thread, which costs the least CPU time.
STOCK = """
import json, librosa, numpy as np, onnxruntime, piper
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
config = piper.PiperConfig.from_dict(json.load(open({model!r} + ".json")))
voice, mels = piper.PiperVoice(onnxruntime.InferenceSession({model!r}, options), config), []
for word in open("words.txt").read().split():
    audio = np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(word)])
    mel = librosa.feature.melspectrogram(
        y=librosa.effects.trim(audio, top_db=40)[0], sr=22050, n_fft=2048, win_length=1102, hop_length=275,
        power=1, n_mels=80, htk=True,
    )
    mels.append(((20 * np.log10(np.maximum(mel, 1e-5)) + 80) / 100).clip(0, 1).astype(np.float16))
np.savez("stock.npz", *mels)
"""
OURS = """
import lipisynth, tempfile
lipisynth.generate_speech(labels="words.txt", lang="en", out=tempfile.mkdtemp(dir="."), workers=1, **{})
"""
PLAN = """
from lipisynth.jobs.speech_job import SpeechJob, SpeechRecipe
SpeechJob.of(SpeechRecipe(labels={!r}, lang="en")).plan.hash
"""


def vocabulary(count: int, commonest: int | None = None) -> list[str]:
    """Distinct in sound too, so that we gain nothing from speaking `Exit` and `EXIT` once."""
    rows = lzma.decompress((CORPORA / "en.txt.xz").read_bytes()).decode().lower().split()[:commonest]
    words = sorted({row for row in rows if row.isascii() and row.isalpha()})
    words += [word + "ish" for word in words[: max(0, 2 * (count - len(words)))]]
    return random.Random(0).sample(sorted(set(words)), count)


def has_openvino() -> bool:
    try:
        return bool(runtimes("openvino"))
    except InputError:
        return False


def run(code: str, folder: Path, **variables: str) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak megabytes, child processes included."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-c", code], cwd=folder, env=os.environ | variables)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {code}")
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak


def speaking(count: int, voice: str, folder: Path) -> None:
    def row(name: str, words: int, code: str, stock: float = 0, **variables: str) -> float:
        (folder / "words.txt").write_text("\n".join(vocabulary(words)))
        wall, cpu, peak = run(code, folder, **variables)
        ratio = f"{words / cpu / stock:.2f}" if stock else ""
        print(f"| {name} | {words:,} | {wall:.1f} | {words / cpu:,.1f} | {ratio} | {peak:,.0f} |", flush=True)
        return words / cpu

    stock_code = STOCK.format(model=str(voice_files(voice, "en")[0]))
    (folder / "words.txt").write_text("warm\nup")
    for code in (stock_code, OURS.format({"voice": voice})):  # numba compiles on first use
        run(code, folder)
    print("| run | words | wall s | words per CPU-second | times stock | peak MB |\n" + "|---" * 6 + "|")
    stock = row(f"piper-tts + librosa, {voice}", count, stock_code, OPENBLAS_NUM_THREADS="1")
    row("Piper", count, OURS.format({"voice": voice}), stock)
    if has_openvino():
        row("Piper, --device openvino", count, OURS.format({"voice": voice, "device": "openvino"}), stock)
    row("Piper, a small job", 100, OURS.format({"voice": voice}))
    row("eSpeak NG", min(5 * count, DISTINCT), OURS.format({"engine": "espeak"}))


def planning(count: int, folder: Path) -> None:
    words, draw = vocabulary(DISTINCT), random.Random(0).randrange
    with (folder / "list.txt").open("w") as plain, (folder / "annotation.txt").open("w") as mjsynth:
        for row in range(count):
            number = draw(DISTINCT)
            plain.write(f"{words[number]}\n")
            mjsynth.write(f"./{row // 3000}/{row % 7}/{row % 500}_{words[number]}_{number}.jpg {number}\n")
    print("\n| planning | labels | distinct at most | wall s | CPU s | peak MB |\n" + "|---" * 6 + "|")
    for name, file in (("a word list", "list.txt"), ("MJSynth's annotation.txt", "annotation.txt")):
        wall, cpu, peak = run(PLAN.format(file), folder)
        print(f"| {name} | {count:,} | {DISTINCT:,} | {wall:.1f} | {cpu:.1f} | {peak:,.0f} |", flush=True)


def main(words: str = "3000", labels: str = "9000000", voice: str = "en_US-ljspeech-medium") -> None:
    with tempfile.TemporaryDirectory() as folder:
        if int(words):
            speaking(int(words), voice, Path(folder))
        if int(labels):
            planning(int(labels), Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
