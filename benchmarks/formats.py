"""Speed and memory of import, export and reading labels. Each step runs in a process of its own.

python benchmarks/formats.py [CROPS] [LABELS]
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

DISTINCT_CROPS, DISTINCT_LABELS = 5000, 90_000
START = "import lipisynth.formats.exporting, lipisynth.formats.importing, lipisynth.formats.labels\n"

# Generated crops, over and over, each with a label of its own: the cache of labels gets no hits.
MAKE_DATASET = """
import pyarrow as pa
from lipisynth.dataset.writer import write_dataset
crops = pa.concat_tables(lipisynth.open_dataset("crops").tables())
def shards():
    for start in range(0, {rows}, len(crops)):
        table = crops.slice(0, {rows} - start)
        texts = [f"{{text}}{{start // len(crops)}}" for text in table["text"].to_pylist()]
        yield "train", table.set_column(table.column_names.index("text"), "text", pa.array(texts))
write_dataset("{out}", shards(), recipe={{}}, preview=lambda rows: b"none")
"""
MAKE_LABELS = """
import pyarrow as pa
from lipisynth.dataset.writer import write_dataset
batches = pa.csv.open_csv("list.txt", pa.csv.ReadOptions(column_names=["text"], block_size=2**14))
shards = (("train", pa.table(batch)) for batch in batches)
write_dataset("labels", shards, recipe={}, preview=lambda rows: b"none")
"""


def run(code: str, folder: str) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak megabytes, start-up included."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-c", START + code], cwd=folder)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {code}")
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak


def report(step: str, rows: int, code: str, folder: str) -> None:
    wall, cpu, peak = run(code, folder)
    rates = f"{rows / wall:,.0f} | {rows / cpu:,.0f}"
    print(f"| {step} | {rows:,} | {wall:.1f} | {cpu:.1f} | {rates} | {peak:,.0f} |", flush=True)


def images(crops: int, folder: str) -> None:
    run(f"lipisynth.generate_images(lang='hi', count={DISTINCT_CROPS}, out='crops', workers=1)", folder)
    for rows in (crops // 4, crops):
        run(MAKE_DATASET.format(rows=rows, out=f"data{rows}"), folder)
        for format in ("lmdb", "webdataset"):
            out = f"{format}{rows}"
            report(
                f"export to {format}",
                rows,
                f"lipisynth.export_dataset('data{rows}', '{format}', '{out}')",
                folder,
            )
            report(f"import from {format}", rows, f"lipisynth.import_dataset('{out}', '{out}-back')", folder)


def labels(rows: int, folder: str) -> None:
    draw = random.Random(0)
    words = ["".join(draw.choices("abcdefghijklmnopqrstuvwxyz", k=8)) for _ in range(DISTINCT_LABELS)]
    with Path(folder, "list.txt").open("w") as plain, Path(folder, "annotation.txt").open("w") as mjsynth:
        for row in range(rows):
            word = draw.randrange(DISTINCT_LABELS)
            plain.write(f"{words[word]}\n")
            mjsynth.write(f"./{row // 3000}/{row % 7}/{row % 500}_{words[word]}_{word}.jpg {word}\n")
    run("import pyarrow.csv\n" + MAKE_LABELS, folder)
    for step, source in (
        ("a plain list", "list.txt"),
        ("MJSynth", "annotation.txt"),
        ("a dataset", "labels"),
    ):
        report(f"labels of {step}", rows, f"lipisynth.formats.labels.read_labels('{source}')", folder)


def main(crops: int = 400_000, rows: int = 9_000_000) -> None:
    print("| step | rows | seconds | CPU seconds | rows a second | rows a CPU-second | peak MB |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        if crops:
            images(crops, folder)
        if rows:
            labels(rows, folder)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
