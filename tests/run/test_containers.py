"""The files in docker/, as far as they can be checked without an engine, Kubernetes or Slurm."""

import os
import re
import shlex
import shutil
import subprocess
from importlib.metadata import version
from pathlib import Path

import pytest
import yaml

DOCKER = Path(__file__).parents[2] / "docker"
RAYJOB = yaml.safe_load((DOCKER / "rayjob.yaml").read_text())["spec"]

pytestmark = pytest.mark.slow


def check(tool, *arguments):
    if not shutil.which(tool):
        pytest.skip(f"needs {tool}")
    env = os.environ | {"RAY_AUTH_TOKEN": "test"}
    done = subprocess.run([tool, *arguments], cwd=DOCKER, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    "line", ["shellcheck slurm.sh", "docker-compose config --quiet", "hadolint Dockerfile"]
)
def test_their_own_tools_accept_them(line):
    check(*line.split())


def test_the_rayjobs_pods_fit_the_kubernetes_schema(tmp_path):
    cluster = RAYJOB["rayClusterSpec"]
    groups = [cluster["headGroupSpec"], *cluster["workerGroupSpecs"]]
    pods = [
        {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}} | group["template"] for group in groups
    ]
    (tmp_path / "pods.yaml").write_text(yaml.safe_dump_all(pods))
    check("kubernetes-validate", "--strict", tmp_path / "pods.yaml")


def test_the_rayjob_names_our_ray_and_a_valid_command(command):
    assert RAYJOB["rayClusterSpec"]["rayVersion"].split(".")[:2] == version("ray").split(".")[:2]
    assert "count = 15000000" in command(*shlex.split(RAYJOB["entrypoint"]), "--print-recipe").stdout


def test_ray_knows_the_flags_that_we_give_it(command):
    services = yaml.safe_load((DOCKER / "compose.yaml").read_text())["services"].values()
    lines = [service["command"] for service in services]
    lines += re.findall(r"(?:ray start|node\+?=\().*", (DOCKER / "slurm.sh").read_text())
    used = set(re.findall(r"--[a-z-]+", " ".join(lines)))
    assert (
        {"--head", "--max-worker-port"}
        <= used
        <= set(re.findall(r"--[a-z-]+", command("ray", "start", "--help").stdout))
    )
    assert "--address" in command("ray", "health-check", "--help").stdout
