"""Each way of installing, in a clean environment, run from a folder with clashing packages."""

import os
import shutil
import subprocess
import sys

import httpx
import pytest

from tests.manual.test_examples import write_files
from tests.support.needs import ROOT
from tests.support.processes import Service, environment
from tests.support.stories import roll

pytestmark = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
PINNED = ["--no-compile", "--constraint", ROOT / "constraints.txt"]


def run(*command, **options):
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, check=False, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository of the files as they are now, committed or not, with nothing built."""
    folder = tmp_path_factory.mktemp("source")
    for name in run(
        "git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT
    ).splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    for command in (
        "init",
        "add .",
        "-c user.name=test -c user.email=test@example.org commit -m all",
    ):
        run("git", *command.split(), cwd=folder)
    return folder


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", folder)
    return folder


@pytest.fixture(scope="module")
def wheel(source, venv, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(venv / "bin/pip", "wheel", "--no-deps", "--no-cache-dir", "--wheel-dir", folder, source)
    return next(folder.glob("*.whl"))


@pytest.fixture(autouse=True)
def _compile_what_is_used(monkeypatch):
    """pip is told to compile nothing, since few of the dependencies' modules are ever imported."""
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


@pytest.fixture
def without_node(tmp_path):
    folder = tmp_path / "bin"
    folder.mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    return os.environ | {"PATH": str(folder)}


@pytest.mark.parametrize("way", ["wheel", "git", "git without Node"])
def test_an_install_plays_every_game(way, source, wheel, venv, without_node, tmp_path, monkeypatch):
    pip, target = venv / "bin/pip", wheel if way == "wheel" else f"git+file://{source}"
    run(pip, "uninstall", "--yes", "scorelog")
    run(pip, "install", *PINNED, target, env=None if way == "git" else without_node)

    for package in ("domain", "services"):
        (tmp_path / package).mkdir()
        (tmp_path / package / "__init__.py").write_text("raise SystemExit('not scorelog')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    command = venv / "bin/scorelog"
    with Service(tmp_path / "data", command=[command]) as service:
        env = environment(SCORELOG_URL=service.url)
        assert "Game strong" in run(
            command, "tennis", "simulate", "weak", "strong", "--seed", 1, env=env
        )
        assert "LOSS" in run(
            command, "poker", "compare", "KS 2H 5C JD TD", "AS AH 2H AD AC", env=env
        )
        assert "Full House       25" in run(command, "dice", "roll", 5, 5, 4, 4, 5, env=env)
        assert "2 rolls left" in run(command, "yahtzee", "play", env=env, input="r\n")
        page = httpx.get(service.url).text
        if way == "git without Node":
            assert "Install Node.js" in page
        else:
            script = page.partition('src="')[2].partition('"')[0]
            assert len(httpx.get(service.url + script).raise_for_status().content) > 1_000
    assert len(list(venv.glob("lib/*/site-packages/scorelog/*/py.typed"))) == 7


CLUB = """
[project]
name = "my-club"
version = "1"

[project.entry-points."scorelog.plugins"]
coin = "my_club.coin"
sixes = "my_club.sixes"
"""


def test_a_separate_package_adds_a_game_and_a_projection_to_a_store_with_rolls(
    wheel, venv, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    pip, command = venv / "bin/pip", venv / "bin/scorelog"
    package = tmp_path / "club/my_club"
    package.mkdir(parents=True)
    (package.parent / "pyproject.toml").write_text(CLUB)
    for page in ("adding-a-game.md", "projections.md"):
        write_files(ROOT / "docs" / page, package)
    run(pip, "uninstall", "--yes", "scorelog")
    run(pip, "install", *PINNED, wheel)

    with Service(tmp_path / "data", command=[command]) as service:
        service.client.open("dice", id="den", commands=[roll("66612"), roll("61234")])
    run(pip, "install", package.parent)
    with Service(tmp_path / "data", command=[command]) as service:
        client = service.client
        assert client.value("sixes", "all") == 4
        client.undo("den")
        assert client.value("sixes", "all", fresh=True) == 3
        flip = client.open("coin", commands=[{"type": "toss", "heads": True}])
        assert client.game(flip["id"])["state"]["summary"] == "1 heads"
        assert client.run({"type": "verify"})["ok"]
