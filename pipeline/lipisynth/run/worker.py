"""The work on one shard. It is the same in this process and on any node; Ray only schedules it."""

from dataclasses import dataclass

from lipisynth.dataset.manifest import Receipt
from lipisynth.dataset.outlet import Outlet
from lipisynth.dataset.shards import Packed, pack
from lipisynth.run.cores import one_thread
from lipisynth.run.plan import Job, Plan, Shard, ShardMaker

Made = Receipt | Packed  # a shard that is published, or one for the driver to publish


@dataclass(frozen=True)
class Worker:
    plan: Plan
    make: ShardMaker
    outlet: Outlet

    @classmethod
    def open(cls, job: Job, outlet: Outlet) -> "Worker":
        with one_thread():
            return cls(job.plan, job.open(), outlet)

    def __call__(self, shard: Shard) -> Made:
        with one_thread():
            table, skipped = self.make(shard)
            packed = pack(table, self.plan.file(shard), shard.split, shard.samples, skipped)
        # A full shard is the same whatever the count. A split's last one grows with it, and a worker that
        # outlived its driver could put a short one in the place of a longer.
        return self.outlet.publish(packed) if shard.samples == self.plan.shard_size else packed
