"""Images per CPU-second through the command, beside doctr-synth-generator on the same words and fonts.

    python benchmarks/images.py --lang hi --corpus WORDS --fonts DIR --peer PYTHON
    python benchmarks/images.py --lang hi bn gu ta te ml en --height 48
    python benchmarks/images.py --lang hi --crowded

PYTHON is an interpreter that has doctr-synth-generator 0.4.1. Start-up is taken out by timing a small
and a large run; encoding and writing are in. `--crowded` adds a run with 1,200 fonts and 12-megapixel photos.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from itertools import cycle
from pathlib import Path

import cv2

from lipisynth.assets.bundled import BACKGROUNDS, FONTS
from lipisynth.text.languages import LANGUAGES

PEER = """
import sys
from generator import generate_dataset
corpus, fonts, photos, count, out = sys.argv[1:]
generate_dataset(out, int(count), wordlist_path=corpus, font_dir=fonts, bg_image_dir=photos, num_workers=1,
                 output_jpeg=True, auto_download_fonts=False, auto_download_backgrounds=False)
"""
Command = Callable[[int, str], list[object]]  # from a count and a folder


def cost(command: Command, count: int) -> tuple[float, float]:
    """CPU seconds, and peak megabytes, of the process and its children."""
    with tempfile.TemporaryDirectory() as scratch:
        process = subprocess.Popen(
            list(map(str, command(count, f"{scratch}/out"))), stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{process.args} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def rate(command: Command, count: int) -> tuple[float, float]:
    small, _ = cost(command, count // 10)
    large, memory = cost(command, count + count // 10)
    return count / (large - small), memory


def ours(*flags: object) -> Command:
    program = Path(sys.executable).with_name("generate-indic-synth")
    return lambda count, out: [program, *flags, "--workers", 1, "--quiet", "--count", count, "--out", out]


def peer(python: Path, corpus: Path, fonts: Path) -> Command:
    return lambda count, out: [python, "-c", PEER, corpus, fonts, BACKGROUNDS, count, out]


def crowd(folder: Path, lang: str) -> list[object]:
    """Copies that differ in a trailing byte or two count, and are loaded, as fonts of their own."""
    fonts = sorted((FONTS / LANGUAGES[lang].script.lower()).glob("*.?tf"))
    for number, font in zip(range(1200), cycle(fonts)):
        (folder / f"{number}{font.suffix}").write_bytes(font.read_bytes() + b"%d" % number)
    for number, photo in zip(range(100), cycle(sorted(BACKGROUNDS.glob("*.jpg")))):
        cv2.imwrite(folder / f"{number}.jpg", cv2.resize(cv2.imread(photo), (4000 + number, 3000)))
    return ["--fonts", folder, "--backgrounds", folder]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--lang", nargs="+", default=["hi"])
    parser.add_argument("--height", type=int, default=32)
    parser.add_argument("--count", type=int, default=30_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--corpus", type=Path)
    parser.add_argument("--fonts", type=Path)
    parser.add_argument("--peer", type=Path)
    parser.add_argument("--crowded", action="store_true")
    args = parser.parse_args()
    if args.peer and not (args.corpus and args.fonts):
        parser.error("--peer needs --corpus and --fonts")

    print("| language | generator | images per CPU-second (median) | peak MB |\n|---|---|---|---|")
    for lang in args.lang:
        flags = ["--lang", lang, "--height", args.height, *(["--corpus", args.corpus] if args.corpus else [])]
        with tempfile.TemporaryDirectory() as scratch:
            runs = {"lipisynth": (ours(*flags, *(["--fonts", args.fonts] if args.fonts else [])), args.count)}
            if args.crowded:
                runs["lipisynth, crowded"] = ours(*flags, *crowd(Path(scratch), lang)), args.count
            for command, _ in runs.values():
                cost(command, 3000)  # fills the cache
            if args.peer:
                runs["doctr-synth-generator"] = peer(args.peer, args.corpus, args.fonts), args.count // 10
            rounds = [{name: rate(*run) for name, run in runs.items()} for _ in range(args.repeats)]
        for name in runs:
            rates, memory = zip(*(results[name] for results in rounds), strict=True)
            print(f"| {lang} | {name} | {statistics.median(rates):,.0f} | {max(memory):,.0f} |", flush=True)


if __name__ == "__main__":
    main()
