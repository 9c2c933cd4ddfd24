"""The shard loop."""

import hashlib
from pathlib import Path
from typing import Unpack

import pyarrow as pa
import pyarrow.parquet as pq

from lipisynth.assets.cache import write_atomically
from lipisynth.dataset.manifest import Manifest, Receipt
from lipisynth.dataset.reader import Dataset, Location, open_dataset
from lipisynth.run.options import RunOptions
from lipisynth.run.plan import Job
from lipisynth.skips import Skips


def run(job: Job, out: Location, **options: Unpack[RunOptions]) -> Dataset:
    """Make the job's shards, one after another, and then the manifest."""
    plan, make, receipts, skipped = job.plan, job.open(), list[Receipt](), Skips()
    skipped.merge(plan.skipped)
    for shard in plan.shards():
        table, skips = make(shard)
        sink = pa.BufferOutputStream()
        pq.write_table(table, sink, row_group_size=256, compression="zstd", compression_level=1)
        data = sink.getvalue().to_pybytes()
        name = f"data/{shard.split}-{shard.number:05d}-{plan.hash[:8]}.parquet"
        write_atomically(Path(out, name), data)
        if not receipts:
            write_atomically(Path(out, "preview.png"), job.preview(table.slice(0, 256)))
        digest = hashlib.sha256(data).hexdigest()
        receipts.append(Receipt(file=name, split=shard.split, rows=len(table), size=len(data), sha256=digest))
        skipped.merge(skips)
    manifest = Manifest(
        kind=plan.kind,
        plan=plan.hash,
        recipe=plan.recipe,
        assets=plan.assets,
        libraries=plan.libraries,
        shards=receipts,
        skipped=skipped,
        notes=list(plan.notes),
    )
    write_atomically(Path(out, "manifest.json"), manifest.model_dump_json(indent=1).encode())
    return open_dataset(out)
