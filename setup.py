"""Builds the page into the wheel. Everything else is in pyproject.toml."""

import shutil
import subprocess
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

PAGE = Path("services/api/page")


class BuildWithPage(build_py):
    """With no Node.js the wheel has whatever page is built already, or none."""

    def run(self) -> None:
        if self.editable_mode:  # The Makefile has built the page.
            super().run()
            return
        if (npm := shutil.which("npm")) and Path("web").exists():
            if not Path("web/node_modules").exists():
                subprocess.run([npm, "ci", "--no-audit", "--no-fund"], cwd="web", check=True)
            subprocess.run([npm, "run", "build"], cwd="web", check=True)
        # What an earlier build left would otherwise end up in this wheel.
        shutil.rmtree(Path(self.build_lib, "scorelog"), ignore_errors=True)
        super().run()
        if PAGE.exists():
            shutil.copytree(PAGE, Path(self.build_lib, "scorelog", PAGE), dirs_exist_ok=True)


setup(cmdclass={"build_py": BuildWithPage})
