"""Programs and files that a machine may lack."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
OUTSIDE_DATA = Path(os.environ.get("SCORELOG_TEST_DATA", ROOT.parent / "shared" / "data"))


def program(*names, how):
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"{names[0]} is not on PATH. {how}")
    return found


def redis_server():
    return program(
        "redis-server", "valkey-server", how="apt install redis-server, or brew install redis."
    )


def mount_namespaces():
    """Only Linux has them, and a container may forbid them."""
    unshare = shutil.which("unshare")
    if not unshare or subprocess.run([unshare, "-rm", "true"], check=False).returncode:
        pytest.skip("A full disk needs `unshare --map-root-user --mount`.")
    return unshare


def chromium():
    """The headless shell comes first, since it opens a page with far less work."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return program(*names, how="apt install chromium-headless-shell.")


def outside_data(name):
    """These files may not be redistributed, so a clone does not have them."""
    path = OUTSIDE_DATA / name
    if not path.exists():
        pytest.skip(f"{name} is not in the folder that SCORELOG_TEST_DATA names.")
    return path
