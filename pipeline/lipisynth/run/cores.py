"""How many cores a run may use, and keeping each worker to one of them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pyarrow as pa
from threadpoolctl import threadpool_limits


def usable_cores(root: Path = Path("/")) -> int:
    """Within CPU affinity (taskset, Slurm, cpusets) and every quota of a container. Ray ignores the first."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min([allowed, *map(round, _quotas(root))]))


@contextmanager
def one_thread() -> Iterator[None]:
    """For Arrow, and for the BLAS and OpenMP libraries that are loaded by now."""
    before = pa.cpu_count()
    pa.set_cpu_count(1)
    try:
        with threadpool_limits(1):
            yield
    finally:
        pa.set_cpu_count(before)


def _quotas(root: Path) -> Iterator[float]:
    """Of our control group and of each above it, in cores."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            group = Path(path.lstrip("/"))
            for folder in (group, *group.parents):
                if not controllers:
                    yield from _quota(root / "sys/fs/cgroup" / folder, "cpu.max")
                elif "cpu" in controllers.split(","):
                    yield from _quota(
                        root / "sys/fs/cgroup/cpu" / folder, "cpu.cfs_quota_us", "cpu.cfs_period_us"
                    )


def _quota(folder: Path, *files: str) -> Iterator[float]:
    with suppress(OSError, ValueError):  # no limit is written as "max", or as -1
        quota, period = map(int, " ".join((folder / file).read_text() for file in files).split())
        if quota > 0:
            yield quota / period
