"""The `lipisynth` command, and the jobs that should feel instant."""

from statistics import median

from bench import Bench, command, python, table_row

ROWS = 20_000


def instant(bench: Bench) -> None:
    bench.section("Small jobs", ("command", "seconds, median of 3"))
    programs = "generate-indic-synth", "generate-synthaudio", "lipisynth", "lipisynth-trainer"
    for line in (
        *(f"{program} --help" for program in programs),
        "generate-indic-synth --lang hi --count 1000 --out out",
        "lipisynth preview --lang hi",
        "lipisynth fonts --lang hi",
        "lipisynth voices",
    ):
        table_row(f"`{line}`", f"{median(bench.run(command(*line.split())).seconds for _ in range(3)):.2f}")


def on_datasets(bench: Bench) -> None:
    def tool(name: str, *flags: object, size: int = ROWS) -> None:
        shown = " ".join(map(str, (name, *flags))).partition(" --out")[0]
        bench.row(f"`{shown}`", size, lambda rows: command("lipisynth", name, bench.dataset(rows), *flags))

    def call(name: str, code: str) -> None:
        bench.row(
            f"`{name}`", ROWS, lambda rows: python("import lipisynth\n" + code.format(bench.dataset(rows)))
        )

    bench.section("Datasets")
    bench.row("`preview`", 100, lambda n: command("lipisynth", "preview", "--lang", "te", "--samples", n))
    tool("verify", "--thorough")
    tool("report", "--out", "report.html")
    call("write_report", "lipisynth.write_report('{}', 'report.html')")
    call("Dataset.rows", "for row in lipisynth.open_dataset('{}').rows(): pass")
    call("export_dataset, LMDB", "lipisynth.export_dataset('{}', 'lmdb', 'out')")
    for format, size in (("lmdb", ROWS), ("webdataset", ROWS), ("paddleocr", ROWS // 4)):
        flags = "--format", format, "--out"
        bench.row(
            f"`export --format {format}`",
            size,
            lambda rows, flags=flags: command(
                "lipisynth", "export", bench.dataset(rows), *flags, f"{flags[1]}{rows}"
            ),
        )
        bench.row(
            "`import` of that",
            size,
            lambda rows, format=format: command("lipisynth", "import", f"{format}{rows}", "--out", "out"),
        )
