"""`lipisynth import`: real labelled data to one of our datasets."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import pyarrow as pa

from lipisynth.dataset.reader import Dataset, Location, is_dataset
from lipisynth.dataset.writer import write_dataset
from lipisynth.errors import InputError
from lipisynth.formats.entries import Reading, Unusable
from lipisynth.formats.pictures import thumbnail
from lipisynth.formats.samples import Pictures
from lipisynth.formats.selection import Selection, language_of, script_named
from lipisynth.formats.shards import Row, read_ahead, shards
from lipisynth.formats.sources import find_source
from lipisynth.formats.splits import parse_shares, split_named
from lipisynth.formats.survey import Survey
from lipisynth.report.sheet import contact_sheet
from lipisynth.run.options import Progress
from lipisynth.skips import Skips
from lipisynth.text.languages import language_code
from lipisynth.text.textfiles import check_encoding

PREVIEWED = 64
_PROGRESS_EVERY = 256


def import_dataset(
    source: Location,
    out: Location,
    *,
    layout: str | None = None,
    images: Location | None = None,
    column: str | None = None,
    encoding: str | None = None,
    lang: str | None = None,
    script: str | Sequence[str] | None = None,
    splits: str | Sequence[float] | None = None,
    photo_pattern: str | None = None,
    seed: int = 0,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Dataset:
    """Import a label file, or a folder of them. The arguments are the flags of `lipisynth import`."""
    scripts = sorted(map(script_named, script.split(",") if isinstance(script, str) else script or ()))
    shares, folder = None if splits is None else parse_shares(splits), _images_folder(images)
    lang = language_code(lang) if lang else None
    check_encoding(encoding or "utf-8")
    selection = Selection(find_source(_local(source), layout, encoding), scripts, _pattern(photo_pattern))
    survey, reading = (
        Survey(selection, Reading(column, encoding, images=False), shares, seed),
        Reading(column, encoding),
    )
    rows = _rows(selection, reading, survey, folder, lang)
    if (first := next(rows, None)) is None:
        raise InputError(f"{source} has no usable image: {reading.skipped}")
    recipe = {
        "source": Path(source).resolve().name,
        "layouts": sorted({part.layout.name for part in selection.source.parts}),
        "lang": lang or survey.languages.most_common(1)[0][0],
        "scripts": scripts,
        "splits": shares,
        "photo_pattern": photo_pattern,
        "seed": seed,
    }
    rows = chain([first], rows)
    tables = shards(_reported(rows, survey.entries, reading.skipped, progress) if progress else rows)
    quick = all(part.layout.estimate for part in selection.source.parts)  # a shard from photos takes minutes
    return write_dataset(
        out,
        read_ahead(tables) if quick else tables,
        recipe=recipe,
        preview=_preview,
        assets={"the list of labels": survey.fingerprint},
        skipped=reading.skipped,
        notes=selection.source.notes() + survey.notes(),
        overwrite=overwrite,
    )


def _rows(
    selection: Selection, reading: Reading, survey: Survey, images: Path | None, lang: str | None
) -> Iterator[tuple[str, Row]]:
    annotated: dict[Path, int] = {}
    for part, names in zip(selection.source.parts, survey.names, strict=True):
        picture_of = Pictures(selection.source, part, images, sorted(names), annotated).picture
        for entry, label, script in selection.entries(part, reading):
            try:
                data, width, height = picture_of(entry)
            except Unusable as reason:
                reading.skipped.add(str(reason), entry.image)
                continue
            if survey.by_photo:
                split = survey.by_photo(selection.photo(part, entry))
            else:
                split = (entry.split and split_named(str(entry.split))) or part.split or "train"
            yield split, (data, entry.image, label, lang or language_of(entry, script), width, height)


def _reported(
    rows: Iterator[tuple[str, Row]], expected: int, skipped: Skips, progress: Progress
) -> Iterator[tuple[str, Row]]:
    for kept, row in enumerate(rows):
        if kept % _PROGRESS_EVERY == 0:
            done = kept + sum(skipped.counts.values())
            progress(done, max(expected, done + 1))
        yield row
    done = kept + 1 + sum(skipped.counts.values())
    progress(done, done)


def _preview(rows: pa.Table) -> bytes:
    shown = rows.select(["image", "text"]).slice(0, PREVIEWED).to_pylist()
    return contact_sheet([(thumbnail(row["image"]["bytes"]), row["text"]) for row in shown])


def _local(source: Location) -> Path:
    if "://" in os.fspath(source):
        raise InputError(f"cannot import from {source}: copy it to a local folder first")
    if is_dataset(source):
        raise InputError(f"{source} is a lipisynth dataset already: use it as it is")
    return Path(source)


def _images_folder(images: Location | None) -> Path | None:
    if images is not None and not Path(images).expanduser().is_dir():
        raise InputError(f"--images {images} is not a folder")
    return None if images is None else Path(images).expanduser().absolute()


def _pattern(pattern: str | None) -> re.Pattern[str] | None:
    try:
        return re.compile(pattern) if pattern else None
    except re.error as error:
        raise InputError(f"--photo-pattern {pattern!r} is not a regular expression: {error}") from None
