"""An earlier release, installed beside this one."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

from tests.support.processes import SCORELOG

RELEASE = os.environ.get("EARLIER", "47bd644")


def releases() -> dict[str, Path]:
    """Return the commands of this one and that one, by the names that figures give them."""
    return {"scorelog": Path(SCORELOG), RELEASE: earlier_scorelog()}


@cache
def earlier_scorelog() -> Path:
    """Return its command. It is installed without its page, under the same pins."""
    folder = Path("build", f"release-{RELEASE}").absolute()
    command, source = folder / "venv/bin/scorelog", folder / "source"
    if not command.exists():
        source.mkdir(parents=True, exist_ok=True)
        files = subprocess.check_output(["git", "archive", RELEASE])
        subprocess.run(["tar", "-x", "--exclude", "web"], input=files, cwd=source, check=True)
        subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
        install = ["install", "--quiet", "--constraint", "constraints.txt", source]
        subprocess.run([folder / "venv/bin/pip", *install], check=True, capture_output=True)
    return command
