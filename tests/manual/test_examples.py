"""Runs the README and the manual, each page in order against a service of its own.

`console` blocks are run and their output checked, with `...` for anything. `python` blocks are
run. A block with a file name after its language is written to that file, and the service has
the plug-ins that the page starts one with.
"""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.needs import ROOT
from tests.support.processes import SCORELOG, Service, environment

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# `sh` blocks start or install things, which the tests of the stack and of installing do.
SET_UP = ("make ", "docker compose ", "scorelog serve ", "scorelog worker ", "cd web", "npm ")


def blocks_of(page):
    return re.findall(r"^```(\w*) ?(\S*)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def examples_of(page):
    return [
        (kind, text)
        for kind, name, text in blocks_of(page)
        if kind in ("console", "python") and not name
    ]


def write_files(page, folder, url="http://127.0.0.1:8000"):
    for _, name, text in blocks_of(page):
        if name:
            (folder / name).write_text(text.replace("http://127.0.0.1:8000", url))


@pytest.mark.parametrize("page", [*filter(examples_of, PAGES)], ids=lambda page: page.name)
def test_the_examples_work(page, tmp_path, monkeypatch, solved):
    write_files(page, tmp_path)
    monkeypatch.chdir(tmp_path)
    flags = re.findall(r"^scorelog serve (--plugin .*|--private)", page.read_text(), re.MULTILINE)
    with Service(tmp_path / "data", *" ".join(flags).split()) as service:
        write_files(page, tmp_path, service.url)
        service.learn(solved, *["forced"] * (page.stem == "yahtzee"))
        path = f"{Path(SCORELOG).parent}{os.pathsep}{os.environ['PATH']}"
        env = environment(
            SCORELOG_DATA=str(service.data), REDIS_URL=service.banner["redis"], PATH=path
        )

        def run(*command):
            words = [word.replace("http://127.0.0.1:8000", service.url) for word in command]
            done = subprocess.run(
                words, cwd=tmp_path, env=env, capture_output=True, text=True, check=False
            )
            assert done.returncode == 0, (command, done.stdout, done.stderr)
            return done.stdout.strip()

        for kind, text in examples_of(page):
            if kind == "python":
                run(sys.executable, "-c", text)
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
                output, flags = (
                    run("sh", "-c", command),
                    doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE,
                )
                assert doctest.OutputChecker().check_output(shown.strip(), output, flags), (
                    command,
                    output,
                )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_no_example_escapes_being_run(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text()):
        content = (page.parent / target).read_bytes().lower()
        assert not anchor or f"# {anchor.replace('-', ' ')}\n".encode() in content
    for kind, _, text in blocks_of(page):
        if kind == "sh":
            assert all(line.startswith(SET_UP) for line in text.replace("\\\n", "").splitlines())
