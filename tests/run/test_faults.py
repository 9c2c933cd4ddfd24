"""Whatever happens to the real commands, running them again ends in the bytes of an undisturbed run."""

import itertools
import os
import re
import shutil
import signal
import string
import time

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def under_way(start, images, out, wait_for):
    """The command, with its first shards published and most still to make."""

    def under_way(command=images, workers=2):
        run = start(*command, "--out", out, "--workers", workers)
        wait_for(lambda: len(list(out.glob("data/*"))) >= 3 or run.process.poll() is not None)
        assert not (out / "manifest.json").exists()
        assert run.process.poll() is None, run.log.read_text()
        return run

    return under_way


def test_a_killed_worker(under_way, out, digests, undisturbed, wait_for):
    run = under_way()
    os.kill(wait_for(lambda: run.members("ray::make_shard"))[0], signal.SIGKILL)
    assert "Traceback" not in run.ends()
    assert digests(out) == undisturbed


def test_a_killed_driver_and_an_immediate_rerun(
    under_way, start, images, out, digests, undisturbed, wait_for
):
    run = under_way()
    run.process.kill()
    said = start(*images, "--out", out, "--workers", 2).ends()
    assert int(re.match(r"[\d,]+", said)[0].replace(",", "")) > 0  # it did not start from nothing
    assert digests(out) == undisturbed
    wait_for(lambda: not run.members(), seconds=10)


@pytest.mark.parametrize(("stop", "workers"), [(signal.SIGINT, 2), (signal.SIGTERM, 2), (signal.SIGINT, 1)])
def test_ctrl_c_and_sigterm(under_way, command, images, out, digests, undisturbed, stop, workers):
    run = under_way(workers=workers)
    asked = time.monotonic()
    os.killpg(run.process.pid, stop)  # as a terminal does
    said = run.ends(128 + stop)
    assert time.monotonic() - asked < 5
    assert "same command again to resume" in said
    assert "Traceback" not in said
    assert not run.members()
    command("lipisynth", "verify", out, status=2)
    command(*images, "--out", out, "--workers", 1)
    assert digests(out) == undisturbed


def test_ctrl_c_while_ray_starts(start, images, out, wait_for):
    run = start(*images, "--out", out, "--workers", 2)
    wait_for(lambda: run.members("gcs_server"))
    run.process.send_signal(signal.SIGINT)
    run.ends(130)
    assert not run.members()


def test_ray_itself_is_killed(under_way, wait_for):
    run = under_way()
    os.kill(run.members("lipisynth.run.driver")[0], signal.SIGKILL)
    assert "same command resumes" in run.ends(1)
    wait_for(lambda: not run.members(), seconds=30)


def test_a_full_disk(start, images, out, tmp_path, digests, undisturbed):
    start.isolate()
    out.mkdir()
    start("mount", "-t", "tmpfs", "-o", "size=1m", "small", out).ends()
    said = start(*images, "--out", out, "--workers", 2).ends(1)
    assert "No space left on device" in said
    assert "Traceback" not in said
    start("mount", "-t", "tmpfs", "-o", "remount,size=100m", "small", out).ends()
    start(*images, "--out", out, "--workers", 1).ends()
    start("cp", "-r", out, tmp_path / "copy").ends()
    assert digests(tmp_path / "copy") == undisturbed


def test_two_drivers_with_the_same_plan(start, images, out, digests, undisturbed):
    for run in [start(*images, "--out", out, "--workers", 1) for _ in range(2)]:
        run.ends()
    assert digests(out) == undisturbed


def test_a_second_driver_with_another_plan(under_way, command, images, out, digests, undisturbed):
    run = under_way(workers=1)
    run.process.send_signal(signal.SIGSTOP)
    assert "seed was 0 and is now 1" in command(*images, "--out", out, "--seed", 1, status=2).stderr
    run.process.send_signal(signal.SIGCONT)
    run.ends()
    assert digests(out) == undisturbed


def test_speech_survives_a_killed_driver(under_way, command, out, tmp_path, digests):
    words = ("".join(letters) for letters in itertools.product(string.ascii_lowercase, "aeiou", "mnst"))
    (tmp_path / "words.txt").write_text("\n".join(words))
    (tmp_path / "speech.toml").write_text(
        'labels = "words.txt"\nlang = "en"\nengine = "espeak"\nshard_size = 20'
    )
    speech = ["generate-synthaudio", "--recipe", tmp_path / "speech.toml"]
    under_way(speech).process.kill()
    command(*speech, "--out", out, "--workers", 1)
    command(*speech, "--out", tmp_path / "undisturbed", "--workers", 1)
    assert digests(out) == digests(tmp_path / "undisturbed")
    command("lipisynth", "verify", out, "--thorough")


def test_a_cramped_container(start, images, tmp_path, digests, undisturbed):
    """A long TMPDIR, 64 MB of /dev/shm, a read-only home, and spaces and Devanagari in the path."""
    out, temp, home = tmp_path / "मेरा डेटा" / "run 1", tmp_path / ("long" * 30), tmp_path / "home"
    temp.mkdir()
    home.mkdir()
    start.isolate()
    start("mount", "-t", "tmpfs", "-o", "size=64m", "shm", "/dev/shm").ends()
    start("mount", "-t", "tmpfs", "-o", "ro", "home", home).ends()
    env = {"HOME": str(home), "TMPDIR": str(temp), "LIPISYNTH_CACHE": "", "XDG_CACHE_HOME": ""}
    start(*images, "--out", out, "--workers", 2, env=env).ends()
    assert digests(out) == undisturbed


def test_a_default_run_stays_on_loopback(start, images, out, tmp_path):
    """Every address that any of its processes binds, connects to or sends to, and no name look-up."""
    if not shutil.which("strace"):
        pytest.skip("needs strace")
    start.isolate()
    trace, calls = tmp_path / "trace", "trace=bind,connect,sendto,sendmsg,sendmmsg"
    start(
        "strace", "-f", "--seccomp-bpf", "-e", calls, "-o", trace, *images, "--out", out, "--workers", 2
    ).ends()
    seen = re.findall(r'(\w+)\(.*?(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]+)"', trace.read_text())
    assert {"bind", "connect"} <= {call for call, _ in seen}
    assert {address for _, address in seen} <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
    assert "htons(53)" not in trace.read_text()
