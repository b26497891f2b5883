"""An earlier release, installed beside this one so that both can be timed in one run."""

import subprocess
import sys
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.needs import ROOT

RELEASE = "725d65d"


@cache
def released_command() -> Path:
    """Return its `scorelog` command. It is taken from git, without the page."""
    home = ROOT / "build" / f"release-{RELEASE}"
    command, run = home / "bin" / "scorelog", partial(subprocess.run, cwd=ROOT, check=True)
    if not command.exists():
        archive = run(["git", "archive", RELEASE], capture_output=True).stdout
        with TemporaryDirectory() as source:
            run(["tar", "-x", "--exclude", "web", "-C", source], input=archive)
            run([sys.executable, "-m", "venv", home])
            pins = ["--constraint", ROOT / "constraints.txt"]
            run([home / "bin" / "pip", "install", "--quiet", *pins, source])
    return command
