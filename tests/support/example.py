"""The example plug-in, installed by pip as a user would, but into a folder of its own."""

import shutil
import subprocess
import sys

from tests.support.needs import ROOT

EXAMPLE = ROOT / "examples" / "table-tennis"


def install_example(folder):
    """Return the variable with which a process has it. A build leaves files beside its source."""
    source, site = shutil.copytree(EXAMPLE, folder / "source"), folder / "site"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", site, source]
    subprocess.run(pip, check=True, capture_output=True)
    return {"PYTHONPATH": str(site)}
