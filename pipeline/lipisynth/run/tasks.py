"""What runs in Ray's workers."""

import pickle
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from typing import TYPE_CHECKING, Any, TypeAlias

from lipisynth.assets.files import Asset
from lipisynth.assets.shipping import supply
from lipisynth.dataset.store import Store, StoreError
from lipisynth.errors import InputError, RunError
from lipisynth.run.plan import Shard
from lipisynth.run.worker import Made, Worker

if TYPE_CHECKING:  # Ray is imported only where it runs
    from ray import ObjectRef

Ref: TypeAlias = "ObjectRef[Any]"

_opened: dict[str, Worker] = {}


@dataclass(frozen=True)
class Order:
    """What a worker needs. Holding references, it is small, and only a worker's first task fetches them."""

    run: str
    job: Ref  # to the pickled job and outlet
    parcel: "Ref | None"  # to a map from SHA-256 to a file's reference; None on a private cluster


@dataclass(frozen=True)
class Lacking:
    """A node asks for files."""

    assets: list[Asset]


def make_shard(order: Order, shard: Shard) -> Made | Lacking | Exception:
    """Failures that the user can read are returned, so that Ray neither retries nor wraps them."""
    try:
        if order.run not in _opened and (lacking := _open(order)):
            return Lacking(lacking)
        return _opened[order.run](shard)
    except (InputError, RunError, StoreError) as error:
        return type(error)(str(error))


def node_fault(store: Store, probe: str, libraries: dict[str, str]) -> str | None:
    """Why this node cannot take part, if it cannot. The driver has just written `probe`."""
    try:
        if store.read(probe) is None:
            return f"does not share {store.location}: give --out a folder that all nodes mount, or s3://bucket/prefix"
        store.write(probe, b"")
    except StoreError as error:
        return str(error)
    return _version_fault(libraries)


def _open(order: Order) -> list[Asset]:
    import ray

    job, outlet = pickle.loads(ray.get(order.job))
    if order.parcel is not None:
        if fault := _version_fault(outlet.claim.libraries):
            raise RunError(f"a node that joined {fault}")
        files = ray.get(order.parcel)
        if lacking := supply(
            job.files, lambda asset: ray.get(files[asset.sha256]) if asset.sha256 in files else None
        ):
            return lacking
    _opened.clear()
    _opened[order.run] = Worker.open(job, outlet)
    return []


def _version_fault(libraries: dict[str, str]) -> str | None:
    for name, wanted in libraries.items():
        with suppress(PackageNotFoundError):  # some are needed for planning only
            if (found := version(name)) != wanted:
                return f"has {name} {found}, not {wanted}: install the same versions on all nodes"
    return None
