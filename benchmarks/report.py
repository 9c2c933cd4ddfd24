"""Time `lipisynth report` on a large dataset.

    python benchmarks/report.py [ROWS] [--lang ml] [--dataset DIR]

Without --dataset, ROWS images are put together: the pictures and fonts of a short real run, over and over,
under labels from the bundled word list. That is done twice: with the list's words, and with a worst case
in which nearly every label is distinct, being the start of one word and the end of another.
"""

import argparse
import lzma
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lipisynth import Dataset, generate_images, open_dataset
from lipisynth.assets.bundled import CORPORA
from lipisynth.dataset.schemas import SPLITS
from lipisynth.dataset.writer import write_dataset
from lipisynth.text.splits import split_sizes

SHARD, DRAWN = 10_000, 1_000


def shards(drawn: Dataset, rows: int, lang: str, spliced: bool) -> Iterator[tuple[str, pa.Table]]:
    words = pa.array(lzma.decompress((CORPORA / f"{lang}.txt.xz").read_bytes()).decode().splitlines())
    pictures, rng = pa.concat_tables(drawn.tables()).combine_chunks(), np.random.default_rng(0)
    for split, size in zip(SPLITS, split_sizes(rows, (98, 1, 1)), strict=True):
        for start in range(0, size, SHARD):
            count = min(SHARD, size - start)
            labels, others = (words.take(rng.integers(len(words), size=count)) for _ in range(2))
            if spliced:
                halves = pc.utf8_slice_codeunits(labels, 0, 6), pc.utf8_slice_codeunits(others, -6)
                labels = pc.binary_join_element_wise(*halves, "")
            table = pictures.take(np.arange(count) % len(pictures))
            yield split, table.set_column(table.schema.get_field_index("text"), "text", labels)


def measure(name: str, dataset: Dataset, page: Path) -> None:
    command = [
        Path(sys.executable).with_name("lipisynth"),
        "report",
        dataset.location,
        "--out",
        page,
        "--quiet",
    ]
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit("the report failed")
    labels = pa.concat_tables(dataset.tables(columns=["text"]))["text"]
    print(
        f"| {name} | {len(dataset):,} | {pc.count_distinct(labels).as_py():,} "
        f"| {sum(shard.size for shard in dataset.manifest.shards) / 1e9:.1f} | {seconds:.1f} "
        f"| {usage.ru_utime + usage.ru_stime:.1f} | {usage.ru_maxrss / 1e3:,.0f} "
        f"| {page.stat().st_size / 1e6:.1f} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="?", type=int, default=2_500_000)
    parser.add_argument("--lang", default="ml", help="Malayalam has the longest words")
    parser.add_argument("--dataset", help="measure this dataset instead")
    options = parser.parse_args()
    print("| labels | rows | distinct labels | data, GB | seconds | CPU seconds | peak MB | page, MB |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        page = Path(scratch, "report.html")
        if options.dataset:
            return measure(options.dataset, open_dataset(options.dataset), page)
        drawn = generate_images(lang=options.lang, count=DRAWN, out=Path(scratch, "drawn"), workers=1)
        for name, spliced in ((f"{options.lang} words", False), (f"{options.lang} words, spliced", True)):
            rows = shards(drawn, options.rows, options.lang, spliced)
            dataset = write_dataset(
                Path(scratch, "large"), rows, recipe={"labels": name}, preview=lambda _: b"", overwrite=True
            )
            measure(name, dataset, page)


if __name__ == "__main__":
    main()
