"""Times a job at two sizes, each in a process of its own, and prints a row of a table."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

Command = Sequence[object]
Job = Callable[[int], Command]  # from a size. It may write to `out`, which is removed after it.
GROWTH = 10
HEAD = ("job", "n", "seconds for n", "for 10n", "peak MB for n", "for 10n", "per CPU-second", "x peer")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # of the largest process


def command(program: str, *arguments: object) -> Command:
    return [Path(sys.executable).with_name(program), *arguments]


def python(code: str) -> Command:
    return [sys.executable, "-c", code]


def table_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


@dataclass(frozen=True)
class Bench:
    folder: Path
    peer: Path | None  # a Python that has doctr-synth-generator

    def section(self, title: str, head: Sequence[str] = HEAD) -> None:
        print(f"\n### {title}\n")
        table_row(*head)
        table_row("---", *["--:"] * (len(head) - 1))

    def run(self, arguments: Command, **variables: str) -> Cost:
        with tempfile.TemporaryFile("w+") as log:
            started = time.perf_counter()
            process = subprocess.Popen(
                list(map(str, arguments)), cwd=self.folder, env=os.environ | variables, stdout=log, stderr=log
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
            if status:
                log.seek(0)
                sys.exit(f"{process.args} failed:\n{log.read()[-2000:]}")
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)

    def row(self, name: str, size: int, job: Job, peer: float = 0, **variables: str) -> float:
        """The rate is that of the further work in the larger job, and so without start-up."""
        small, large = (self.run(job(n), **variables) for n in (size, GROWTH * size))
        rate = (GROWTH - 1) * size / max(large.cpu_seconds - small.cpu_seconds, 0.01)
        table_row(
            *(name, f"{size:,}", f"{small.seconds:.1f}", f"{large.seconds:.1f}"),
            *(f"{small.megabytes:,.0f}", f"{large.megabytes:,.0f}"),
            *(f"{rate:,.{0 if rate > 100 else 1}f}", f"{rate / peer:.2f}" if peer else ""),
        )
        return rate

    def dataset(self, rows: int) -> str:
        """Telugu images, all in train: 2,000 pictures over and over, under labels that seldom repeat."""
        if not (self.folder / "drawn").exists():
            self.run(command("generate-indic-synth", "--lang", "te", "--count", 2000, "--out", "drawn"))
        if not (self.folder / (name := f"telugu{rows}")).exists():
            self.run(python(REPEATED.format(rows=rows, out=name)))
        return name


REPEATED = """
import lipisynth, pyarrow as pa, pyarrow.compute as pc
from lipisynth.dataset.writer import write_dataset
drawn = pa.concat_tables(lipisynth.open_dataset("drawn").tables())
def shards():
    for start in range(0, {rows}, 10_000):
        rows = range(start, min(start + 10_000, {rows}))
        table = drawn.take([row % len(drawn) for row in rows])
        texts = [f"{{text}}{{row // len(drawn)}}" for text, row in zip(table["text"].to_pylist(), rows)]
        yield "train", table.set_column(table.column_names.index("text"), "text", pa.array(texts))
write_dataset("{out}", shards(), recipe={{}}, preview=lambda _: open("drawn/preview.png", "rb").read())
"""
