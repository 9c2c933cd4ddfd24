import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import suppress
from pathlib import Path

import pytest

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE))  # for toy_job, here and in Ray's workers

PATIENCE = 300  # seconds; a loaded machine must not fail a test


def wait_for(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.01)
    return result


@pytest.fixture(name="wait_for", scope="session")
def wait_for_fixture():
    return wait_for


@pytest.fixture(scope="session")
def digests():
    """The SHA-256 of every file of a dataset, but for the hidden bookkeeping."""

    def digests(folder):
        files = (
            path for path in Path(folder).rglob("*") if path.is_file() and ".lipisynth" not in path.parts
        )
        return {
            str(path.relative_to(folder)): hashlib.sha256(path.read_bytes()).hexdigest() for path in files
        }

    return digests


class Family:
    """A process that we started and all its offspring, known by a mark in their environment."""

    def __init__(self, arguments, log, env=None):
        self.mark, self.log = uuid.uuid4().hex, log
        env = os.environ | {"SPT_NOENV": "1", "TEST_FAMILY": self.mark} | (env or {})
        with log.open("w") as output:
            self.process = subprocess.Popen(
                list(map(str, arguments)), stdout=output, stderr=output, env=env, start_new_session=True
            )

    def members(self, named=""):
        found = []
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                ours = self.mark.encode() in (folder / "environ").read_bytes()
                if ours and named.encode() in (folder / "cmdline").read_bytes():
                    found.append(int(folder.name))
        return found

    def ends(self, status=0):
        assert self.process.wait(PATIENCE) == status, self.log.read_text()
        return self.log.read_text()

    def kill(self):
        while members := self.members():
            for pid in members:
                with suppress(ProcessLookupError):
                    os.kill(pid, 9)
            time.sleep(0.05)
        self.process.kill()
        self.process.wait()


class Launcher:
    def __init__(self, logs):
        self.logs, self.families, self.prefix = logs, [], []

    def __call__(self, *arguments, env=None):
        env = (
            {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
            | {"PYTHONUNBUFFERED": "1"}
            | (env or {})
        )
        self.families.append(Family([*self.prefix, *arguments], self.logs / f"{len(self.families)}.log", env))
        return self.families[-1]

    def isolate(self):
        """From now on, start everything in one namespace whose only network is loopback."""
        if not all(map(shutil.which, ("unshare", "nsenter", "ip"))):
            pytest.skip("needs util-linux and iproute2")
        if subprocess.run(["unshare", "-rnm", "true"]).returncode:
            pytest.skip("needs user namespaces")
        holder = self("unshare", "-rnm", "sh", "-c", "ip link set lo up && echo up && exec sleep 3600")
        wait_for(lambda: "up" in holder.log.read_text().split())
        self.prefix = ["nsenter", "-t", holder.process.pid, "-U", "-n", "-m", "--preserve-credentials"]
        return self

    def close(self):
        for family in reversed(self.families):
            family.kill()


@pytest.fixture(scope="session")
def launcher(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("follows processes through /proc")
    return lambda: Launcher(tmp_path_factory.mktemp("logs"))


@pytest.fixture
def start(launcher):
    """Starts programs, and kills whatever is left of them when the test ends."""
    start = launcher()
    yield start
    start.close()


@pytest.fixture(scope="module")
def short_temp():
    """pytest's own folders are too long for Ray's sockets."""
    with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


@pytest.fixture(scope="session")
def images(tmp_path_factory):
    """A real command with many small shards, so that a fault finds it in mid-run."""
    recipe = tmp_path_factory.mktemp("recipe") / "small-shards.toml"
    recipe.write_text('lang = "hi"\ncount = 4000\nshard_size = 100\n')
    return ["generate-indic-synth", "--recipe", recipe]


@pytest.fixture(scope="session")
def undisturbed(images, command, digests, tmp_path_factory):
    out = tmp_path_factory.mktemp("undisturbed")
    command(*images, "--out", out, "--workers", 1)
    return digests(out)
