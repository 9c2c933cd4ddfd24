"""`lipisynth import`: real labelled data to one of our datasets."""

import hashlib
import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa

from lipisynth.dataset.reader import Dataset, Location, is_dataset
from lipisynth.dataset.schemas import FILE, image_schema
from lipisynth.dataset.writer import write_dataset
from lipisynth.errors import InputError
from lipisynth.formats.entries import Reading, Unusable
from lipisynth.formats.pictures import suffix_of, thumbnail
from lipisynth.formats.samples import Pictures
from lipisynth.formats.selection import Selection, language_of, script_named
from lipisynth.formats.sources import find_source
from lipisynth.formats.splits import PhotoSplits, parse_shares, split_named
from lipisynth.report.sheet import contact_sheet
from lipisynth.run.options import Progress
from lipisynth.skips import Skips
from lipisynth.text.languages import language_code
from lipisynth.text.textfiles import check_encoding

SHARD_ROWS, SHARD_BYTES = 8192, 32 * 2**20
PREVIEWED = 64
_NAMES_PROBED = 100
_PROGRESS_EVERY = 256

Row = tuple[bytes, str, str, str, int, int]  # image, its name, text, language, width, height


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
    """Import a label file, or a folder of them. The arguments are the flags of `lipisynth import`.

    The labels are read twice: first alone, so that bad input is refused before anything is written.
    """
    scripts = sorted(map(script_named, script.split(",") if isinstance(script, str) else script or ()))
    shares = None if splits is None else parse_shares(splits)
    folder = _images_folder(images)
    check_encoding(encoding or "utf-8")
    selection = Selection(find_source(_local(source), layout, encoding), scripts, _pattern(photo_pattern))
    reading, survey = Reading(column, encoding), _Survey()
    photos = survey.photos(selection, replace(reading, images=False, skipped=Skips()), named=bool(shares))
    by_photo = PhotoSplits(photos, shares or [1, 0, 0], seed)
    notes = selection.source.notes()
    if shares:
        notes.append(_split_note(by_photo.photos, survey.entries))
    lang = language_code(lang) if lang else None
    rows = _rows(selection, reading, survey, folder, lang, by_photo if shares else None, progress)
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
    return write_dataset(
        out,
        _shards(chain([first], rows)),
        recipe=recipe,
        preview=_preview,
        assets={"labels": survey.digest.hexdigest()},
        skipped=reading.skipped,
        notes=notes,
        overwrite=overwrite,
    )


@dataclass
class _Survey:
    """What a pass over the labels alone finds."""

    entries: int = 0
    digest: Any = field(default_factory=hashlib.sha256)
    languages: Counter[str] = field(default_factory=Counter)
    names: list[set[str]] = field(default_factory=list)  # the first images of each part

    def photos(self, selection: Selection, reading: Reading, named: bool) -> Iterator[str]:
        """Makes the pass, and yields each entry's photo if they are to be `named`."""
        for part in selection.source.parts:
            self.names.append(names := set[str]())
            for entry, label, script in selection.entries(part, reading):
                self.entries += 1
                self.languages[language_of(entry, script)] += 1
                self.digest.update(
                    f"{part.split} {entry.image} {entry.box} {label}\n".encode(errors="replace")
                )
                if len(names) < _NAMES_PROBED:
                    names.add(entry.image)
                if named:
                    yield selection.photo(part, entry)
        if not self.entries:
            raise InputError(f"{selection.source.root} has no usable label: {reading.skipped}".rstrip(": "))


def _split_note(photos: int, entries: int) -> str:
    if photos < entries:
        return f"Split by photo: {photos:,} photos hold the {entries:,} labels."
    return "Split crop by crop, as no two share a photo. If their names say they do, give --photo-pattern."


def _rows(
    selection: Selection,
    reading: Reading,
    survey: _Survey,
    images: Path | None,
    lang: str | None,
    by_photo: Callable[[str], str] | None,
    progress: Progress | None,
) -> Iterator[tuple[str, Row]]:
    done, annotated = 0, dict[Path, int]()
    for part, names in zip(selection.source.parts, survey.names, strict=True):
        picture_of = Pictures(selection.source, part, images, sorted(names), annotated)
        for entry, label, script in selection.entries(part, reading):
            done += 1
            if progress and (done % _PROGRESS_EVERY == 0 or done == survey.entries):
                progress(done, survey.entries)
            try:
                data, width, height = picture_of(entry)
            except Unusable as reason:
                reading.skipped.add(str(reason), entry.image)
                continue
            if by_photo:
                split = by_photo(selection.photo(part, entry))
            else:
                split = (entry.split and split_named(str(entry.split))) or part.split or "train"
            yield split, (data, entry.image, label, lang or language_of(entry, script), width, height)


def _shards(rows: Iterator[tuple[str, Row]]) -> Iterator[tuple[str, pa.Table]]:
    waiting, size, written = defaultdict[str, list[Row]](list), Counter[str](), Counter[str]()
    for split, row in rows:
        waiting[split].append(row)
        size[split] += len(row[0])
        if len(waiting[split]) == SHARD_ROWS or size[split] >= SHARD_BYTES:
            table = _table(split, written[split], waiting.pop(split))
            written[split] += len(table)
            size[split] = 0
            yield split, table
    for split, rest in waiting.items():
        yield split, _table(split, written[split], rest)


def _table(split: str, start: int, rows: list[Row]) -> pa.Table:
    data, names, texts, langs, widths, heights = zip(*rows, strict=True)
    paths = [_file_name(name, suffix_of(image)) for name, image in zip(names, data, strict=True)]
    image = pa.StructArray.from_arrays([pa.array(data, pa.binary()), pa.array(paths)], fields=list(FILE))
    ids = [f"{split}-{number:09d}" for number in range(start, start + len(rows))]
    return pa.table([ids, image, texts, langs, [""] * len(rows), widths, heights], schema=image_schema())


def _file_name(name: str, suffix: str) -> str:
    """The source's name for the image, ending in what its bytes now are."""
    name = name if name.isascii() else name.encode(errors="replace").decode()
    return name if name.lower().replace(".jpeg", ".jpg").endswith(f".{suffix}") else f"{name}.{suffix}"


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
