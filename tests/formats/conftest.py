import io
import json

import numpy as np
import pyarrow as pa
import pytest
from PIL import Image

from lipisynth.dataset.schemas import image_schema
from lipisynth.dataset.writer import write_dataset


@pytest.fixture(scope="session")
def crop():
    """Image bytes that differ for each number."""

    def crop(number, format="JPEG", **options):
        pixels = np.random.default_rng(number).integers(256, size=(24, 40 + number % 50, 3), dtype=np.uint8)
        Image.fromarray(pixels).save(file := io.BytesIO(), format, **options)
        return file.getvalue()

    return crop


@pytest.fixture
def folder(tmp_path):
    """Lay out a source: each name's bytes, text, or JSON value."""

    def lay_out(files, name="source"):
        for path, content in files.items():
            (file := tmp_path / name / path).parent.mkdir(parents=True, exist_ok=True)
            content = json.dumps(content) if isinstance(content, dict | list) else content
            file.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return lay_out


@pytest.fixture(scope="session")
def contents():
    """Each split's labels and image bytes."""
    return lambda dataset: {
        split: [(row["text"], row["image"]["bytes"]) for row in dataset.rows(split)]
        for split in dataset.splits
    }


@pytest.fixture(scope="session")
def dataset_of(crop):
    """One of our datasets with these labels in each split."""

    def write(out, **splits):
        def rows(split, labels):
            for number, label in enumerate(labels):
                image = {"bytes": crop(number + len(split), ("JPEG", "PNG")[number % 2]), "path": "../x"}
                size = Image.open(io.BytesIO(image["bytes"])).size
                yield {
                    "id": "../a.b",
                    "image": image,
                    "text": label,
                    "lang": "mr",
                    "font": "f",
                    "width": size[0],
                    "height": size[1],
                }

        shards = [
            (s, pa.Table.from_pylist(list(rows(s, labels)), image_schema())) for s, labels in splits.items()
        ]
        return write_dataset(out, shards, recipe={}, preview=lambda rows: b"png")

    return write
