"""`datasets`, DuckDB and Polars read what the generators write."""

import json
import os
import subprocess
import sys

import duckdb
import numpy as np
import polars
import pytest

from lipisynth import generate_images, generate_speech

LOAD = """
import datasets, json, sys
splits = datasets.load_dataset(sys.argv[1])
seen = {name: [[row["text"], *row["image"].size] for row in rows] for name, rows in splits.items()}
print(json.dumps(seen))
"""


@pytest.fixture(scope="module")
def images(tmp_path_factory):
    return generate_images(
        lang="hi", count=100, splits="8,1,1", shard_size=30, out=tmp_path_factory.mktemp("hi")
    )


def test_datasets_gives_the_splits_and_decoded_images(images, tmp_path):
    env = os.environ | {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1", "HF_HOME": str(tmp_path)}
    loaded = json.loads(subprocess.check_output([sys.executable, "-c", LOAD, images.location], env=env))
    assert loaded == {
        split: [[row["text"], row["width"], row["height"]] for row in images.rows(split)]
        for split in ("train", "validation", "test")
    }


def test_duckdb_and_polars_read_images(images):
    files = f"{images.location}/data/*.parquet"
    expected = sorted((row["id"], row["text"], row["image"]["bytes"]) for row in images.rows())
    assert (
        sorted(duckdb.execute("select id, text, image.bytes from read_parquet(?)", [files]).fetchall())
        == expected
    )
    frame = polars.read_parquet(files).select("id", "text", polars.col("image").struct["bytes"])
    assert sorted(frame.rows()) == expected


def test_duckdb_and_polars_read_mels(tmp_path):
    (tmp_path / "words.txt").write_text("stop\n")
    speech = generate_speech(labels=tmp_path / "words.txt", lang="en", engine="espeak", out=tmp_path / "out")
    files, (row,) = f"{speech.location}/data/*.parquet", speech.rows()
    assert np.array_equal(
        duckdb.execute("select mel from read_parquet(?)", [files]).fetchall()[0][0], row["mel"]
    )
    assert np.array_equal(polars.read_parquet(files)["mel"][0].to_list(), row["mel"])
