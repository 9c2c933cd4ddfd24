"""Publishing shards. Workers on every node do this at once."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from lipisynth.dataset.claims import read_claim
from lipisynth.dataset.manifest import Claim, Receipt
from lipisynth.dataset.shards import Packed
from lipisynth.dataset.store import RECEIPTS, Store
from lipisynth.errors import RunError


@dataclass(frozen=True)
class Outlet:
    store: Store
    claim: Claim

    def publish(self, shard: Packed) -> Receipt:
        """The file, and then its receipt. Two runs of one plan may both do so, as their bytes are equal."""
        self.check_claim()
        receipt = shard.receipt
        if receipt.rows:  # other tools stumble over a Parquet file without rows
            self.store.write(receipt.file, shard.data)
        name = f"{RECEIPTS}/{PurePosixPath(receipt.file).stem}.json"
        self.store.write(name, receipt.model_dump_json().encode())
        return receipt

    def check_claim(self) -> None:
        """Workers outlive a driver that was killed, so holding the place once proves nothing."""
        held = read_claim(self.store)
        if held is None:
            raise RunError(f"{self.store.location} was removed during the run, or a node does not share it")
        if (held.plan, held.sizes) != (self.claim.plan, self.claim.sizes):
            raise RunError(f"another run has taken over {self.store.location}, so this one stops")
