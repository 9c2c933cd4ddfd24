import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["LIPISYNTH_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def command():
    """Run one of the installed commands as a user would, and check its exit status."""

    def run(name, *arguments, status=0, **options):
        program = Path(sys.executable).with_name(name)
        done = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, **options)
        assert done.returncode == status, done.stderr
        return done

    return run
