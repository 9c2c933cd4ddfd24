"""The shard loop."""

from typing import Unpack

from lipisynth.dataset.reader import Dataset, Location
from lipisynth.dataset.shards import pack
from lipisynth.dataset.writer import Writer
from lipisynth.run.options import RunOptions
from lipisynth.run.plan import Job


def run(job: Job, out: Location, **options: Unpack[RunOptions]) -> Dataset:
    """Make the job's shards, one after another, and then the manifest."""
    plan = job.plan
    writer, make, receipts = Writer(out, plan.claim, options.get("overwrite", False)), job.open(), []
    with writer.writing() as outlet:
        for shard in plan.shards():
            table, skips = make(shard)
            receipts.append(outlet.publish(pack(table, plan.file(shard), shard.split, shard.samples, skips)))
        return writer.finish(receipts, plan.recipe, plan.skipped, plan.notes, job.preview)
