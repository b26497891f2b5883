"""The example package and the pytest fixture, used as in another project."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.support import needs
from tests.support.example import EXAMPLE, install_example
from tests.support.processes import environment, scorelog


def run_pytest(folder, *args, **env):
    command = [sys.executable, "-m", "pytest", "-q", *args]
    return subprocess.run(
        command, cwd=folder, env=environment(**env), capture_output=True, text=True, check=False
    )


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return install_example(tmp_path_factory.mktemp("example"))


def test_the_installed_example_passes_its_own_tests(installed, tmp_path):
    shutil.copytree(EXAMPLE / "tests", tmp_path / "tests")
    done = run_pytest(tmp_path, **installed)
    assert "4 passed" in done.stdout, done.stdout + done.stderr


def test_the_example_uses_public_names_only():
    sources = "".join(path.read_text() for path in EXAMPLE.rglob("*.py"))
    assert set(re.findall(r"(?:from|import) (scorelog\S*)", sources)) == {"scorelog.plugins"}


def test_verify_says_why_an_event_cannot_be_read(installed, tmp_path):
    site = shutil.copytree(installed["PYTHONPATH"], tmp_path / "site")
    messages = site / "table_tennis" / "messages.py"
    messages.write_text(messages.read_text().replace('data["by_first"]', 'data["first"]'))
    done = scorelog("verify", EXAMPLE / "tests/version-1.jsonl", PYTHONPATH=str(site))
    assert done.returncode == 1
    assert "the rules raise KeyError('first')" in done.stdout


@pytest.mark.parametrize("redis", ["true", "false"])
def test_the_fixture_gives_each_test_an_empty_service_of_its_own(tmp_path, redis):
    needs.redis_server()
    (tmp_path / "pytest.ini").write_text(
        f"[pytest]\nscorelog_plugins = tests.support.coin\nscorelog_redis = {redis}\n"
        f"pythonpath = {needs.ROOT}\n"
    )
    (tmp_path / "test_it.py").write_text(f"""
import pytest

@pytest.mark.parametrize("again", [1, 2])
def test_it(scorelog_client, tmp_path_factory, again):
    assert list(scorelog_client.games()) == []
    assert scorelog_client.open("coin", id="flip")["version"] == 1
    journals = list(tmp_path_factory.getbasetemp().rglob("journal.jsonl"))
    assert len(journals) == again * {redis == "false"}
""")
    real = {
        "SCORELOG_REDIS_URL": f"unix://{tmp_path}/none",
        "SCORELOG_DATA": str(tmp_path / "real"),
    }
    done = run_pytest(tmp_path, **real)
    assert "2 passed" in done.stdout, done.stdout + done.stderr
    assert not (tmp_path / "real").exists()


def test_a_project_that_does_not_use_the_fixture_imports_nothing_of_the_engine(tmp_path):
    (tmp_path / "test_it.py").write_text("""
import sys

def test_it():
    ours = {name for name in sys.modules if name.startswith("scorelog")}
    assert ours == {"scorelog", "scorelog.pytest_plugin"}
""")
    assert "1 passed" in run_pytest(tmp_path).stdout
