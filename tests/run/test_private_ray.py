"""Ray on this machine, through the Python API."""

import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from toy_job import Toy

from lipisynth import InputError, RunError
from lipisynth.run.runner import run


def test_workers_make_the_same_bytes_and_our_process_stays_as_it_was(tmp_path, digests):
    def state():
        return dict(os.environ), list(map(signal.getsignal, (signal.SIGINT, signal.SIGTERM))), sys.excepthook

    job, before = Toy(count=205, diary=tmp_path / "diary"), state()
    with ThreadPoolExecutor() as pool:
        pool.submit(run, job, tmp_path / "two", workers=2).result()
    assert state() == before
    workers = [entry["pid"] for entry in job.noted("open")]
    assert len(set(workers)) == len(workers) <= 2
    assert os.getpid() not in workers
    assert {entry["threads"] for entry in job.noted("shard")} == {1}
    for pid in workers:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)
    assert digests(tmp_path / "two") == digests(run(job, tmp_path / "one", workers=1).location)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fail", "error", "message"),
    [
        ("input", InputError, "^no luck$"),
        ("run", RunError, "^no luck$"),
        ("bug", RuntimeError, "(?s)toy_job.py.*ZeroDivisionError: no luck"),
    ],
)
def test_a_workers_error_reaches_the_user_without_retries(tmp_path, fail, error, message):
    job = Toy(fail=fail, diary=tmp_path / "diary")
    with pytest.raises(error, match=message):
        run(job, tmp_path / "out", workers=2)
    assert [entry["shard"] for entry in job.noted("shard")].count("train-2") == 1
    assert not (tmp_path / "out/manifest.json").exists()


@pytest.mark.slow
def test_a_shard_that_always_kills_its_worker_ends_the_run(tmp_path):
    with pytest.raises(RunError, match="shard 2 of train lost its worker again and again"):
        run(Toy(fail="crash"), tmp_path, workers=2)


CALLERS_RAY = """
import os, sys, ray
from pathlib import Path
from toy_job import Toy
from lipisynth.run.runner import run

ray._private.node.Node.start_api_server = lambda *_, **__: None  # it would ask for cloud metadata
ray.init("local", num_cpus=2, object_store_memory=10**8, _temp_dir=sys.argv[2], _node_ip_address="127.0.0.1")
kept = ray.put("kept")
job = Toy(diary=Path(sys.argv[2], "diary"))
run(job, sys.argv[1], workers=2)
assert ray.get(kept) == "kept"
assert all(os.kill(entry["pid"], 0) is None for entry in job.noted("open"))  # the caller's workers live on
assert os.getpid() not in [entry["pid"] for entry in job.noted("open")]
"""


@pytest.mark.slow
def test_the_callers_ray_is_used_and_left_running(start, tmp_path, digests, short_temp):
    env = {
        "PYTHONPATH": str(Path(__file__).parent),
        "RAY_AUTH_TOKEN": "test",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    }
    start.isolate()("python", "-c", CALLERS_RAY, tmp_path / "out", short_temp, env=env).ends()
    assert digests(tmp_path / "out") == digests(run(Toy(), tmp_path / "one").location)
