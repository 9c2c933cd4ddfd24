"""A cluster of two nodes on loopback. Under `private`, the second node has a disk of its own."""

import shutil

import pytest

from lipisynth.assets.bundled import FONTS

pytestmark = pytest.mark.slow

HEAD = "127.0.0.1:6379"
ENV = {
    "RAY_AUTH_TOKEN": "test",
    "RAY_AUTH_MODE": "token",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_health_check_period_ms": "1000",
}
# `ray start`, without the server that asks for cloud metadata, and with a second node although on loopback.
RAY = """
import types, ray, ray.scripts.scripts as cli
ray._private.node.Node.start_api_server = lambda *_, **__: None
cli.ray_constants = types.SimpleNamespace(**vars(cli.ray_constants) | {"ENABLE_RAY_CLUSTER": True})
cli.main()
"""


class Cluster:
    def __init__(self, start, folder, wait_for):
        self.start, self.folder, self.wait_for = start, folder, wait_for
        self.private = folder / "private"
        self.private.mkdir()
        self.ray_start(
            [], "--head", "--port=6379", "--num-cpus=0", "--node-ip-address=127.0.0.1", f"--temp-dir={folder}"
        )

    def ray_start(self, prefix, *options, env=None):
        common = ["--block", "--object-store-memory=100000000", "--min-worker-port=0", "--max-worker-port=0"]
        node = self.start(*prefix, "python", "-c", RAY, "start", *common, *options, env=ENV | (env or {}))
        self.wait_for(
            lambda: "Ray runtime started" in node.log.read_text() or node.process.poll() is not None
        )
        assert node.process.poll() is None, node.log.read_text()
        return node

    def join(self, cache, then="true"):
        own_disk = [
            "unshare",
            "-m",
            "sh",
            "-c",
            f'mount -t tmpfs own "$0" && {then} && exec "$@"',
            self.private,
        ]
        options = f"--address={HEAD}", "--num-cpus=1", "--node-ip-address=127.0.0.2"
        return self.ray_start(own_disk, *options, env={"LIPISYNTH_CACHE": str(cache)})


@pytest.fixture(scope="module")
def cluster(launcher, short_temp, wait_for):
    start = launcher()
    try:
        yield Cluster(start.isolate(), short_temp, wait_for)
    finally:
        start.close()


def test_files_reach_a_node_that_lacks_them_or_has_others(cluster, command, images, tmp_path, digests):
    fonts, (one, other) = cluster.private / "fonts", sorted((FONTS / "devanagari").glob("*.ttf"))[:2]
    fonts.mkdir()
    shutil.copy(one, fonts / "a.ttf")
    shutil.copy(other, fonts / "b.ttf")
    (corpus := cluster.private / "words.txt").write_text("कमल\nनमस्ते\nभारत\n", "utf-8")
    node = cluster.join(tmp_path / "cache", then=f'mkdir "{fonts}" && cp "{other}" "{fonts}/a.ttf"')
    arguments = [*images, "--count", 450, "--fonts", fonts, "--corpus", corpus, "--out"]

    said = cluster.start(*arguments, cluster.private / "out", "--address", HEAD, env=ENV).ends(2)
    assert "does not share" in said
    assert not list((cluster.private / "out").rglob("*"))

    cluster.start(*arguments, tmp_path / "there", env=ENV | {"RAY_ADDRESS": HEAD}).ends()
    node.kill()
    command(*arguments, tmp_path / "here", "--workers", 1)
    assert digests(tmp_path / "there") == digests(tmp_path / "here")
    shipped = {path.read_bytes() for path in (tmp_path / "cache/assets").iterdir()}
    assert shipped == {one.read_bytes(), other.read_bytes()}  # and not the photos, which the node has


def test_a_node_is_lost_and_another_joins(cluster, images, tmp_path, digests, undisturbed, wait_for):
    node, out = cluster.join(tmp_path / "cache"), tmp_path / "out"
    run = cluster.start(*images, "--out", out, "--address", HEAD, env=ENV)
    wait_for(lambda: len(list(out.glob("data/*"))) >= 3 or run.process.poll() is not None)
    node.kill()
    assert not (out / "manifest.json").exists()
    node = cluster.join(tmp_path / "cache")
    assert "Traceback" not in run.ends()
    node.kill()
    assert digests(out) == undisturbed


def test_an_address_where_no_cluster_is(cluster, images, tmp_path):
    said = cluster.start(*images, "--out", tmp_path / "out", "--address", "127.0.0.1:6380", env=ENV).ends(2)
    assert "Connection refused" in said
    assert not (tmp_path / "out").exists()
