import io

import pyarrow as pa
import pytest
from PIL import Image

from lipisynth.dataset.schemas import image_schema
from lipisynth.dataset.writer import write_dataset


@pytest.fixture(scope="session")
def pictures():
    """A table with a small picture for each label. Keywords replace a column's value in every row."""
    jpeg = io.BytesIO()
    Image.effect_noise((40, 16), 50).save(jpeg, "JPEG")

    def pictures(*labels, **columns):
        image = {"bytes": jpeg.getvalue(), "path": None}
        row = {"image": image, "lang": "hi", "font": "", "width": 40, "height": 16} | columns
        rows = [row | {"id": f"row{number}", "text": label} for number, label in enumerate(labels)]
        return pa.Table.from_pylist(rows, image_schema())

    return pictures


@pytest.fixture
def write(tmp_path):
    def write(*shards, out=tmp_path / "out", **options):
        return write_dataset(out, shards, **{"recipe": {}, "preview": lambda _: b"png"} | options)

    return write
