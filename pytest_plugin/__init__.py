"""The pytest fixture `scorelog_client`, which pytest finds through its entry point.

Every project that has scorelog installed imports this at each run, so it imports nothing of
scorelog until a test asks for the fixture.
"""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from scorelog.services.client import Client

_PASSED_ON = ("SCORELOG_PLUGINS", "SCORELOG_WEBHOOK_SECRET", "SCORELOG_LOG_LEVEL")
"""No other of scorelog's variables reaches the service, so no test meets a real store."""


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini(
        "scorelog_plugins", "Plug-ins for `scorelog_client`, as --plugin takes them.", "args"
    )
    parser.addini(
        "scorelog_redis",
        "If false, it uses a journal even where there is a Redis server.",
        "bool",
        True,
    )


@pytest.fixture
def scorelog_flags() -> Sequence[str]:
    """More flags for `scorelog serve`. Override it to give some, such as `--webhook`."""
    return ()


@pytest.fixture
def scorelog_client(
    scorelog_flags: Sequence[str],
    pytestconfig: pytest.Config,
    tmp_path_factory: pytest.TempPathFactory,
) -> Iterator["Client"]:
    """A client of a new, empty service with your plug-ins, which ends with the test."""
    from scorelog.cli.stack.folder import DataFolder
    from scorelog.services.client import Client

    data = tmp_path_factory.mktemp("scorelog")
    command = [sys.executable, "-c", "from scorelog.cli.main import main; main()"]
    command += ["serve", "--json", "--port", "0", "--data", str(data), *map(str, scorelog_flags)]
    command += [f"--plugin={name}" for name in pytestconfig.getini("scorelog_plugins")]
    env = {
        name: it
        for name, it in os.environ.items()
        if name in _PASSED_ON or not name.startswith("SCORELOG_")
    }
    env["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
    env["PATH"] = env.get("PATH", "") if pytestconfig.getini("scorelog_redis") else os.devnull
    with subprocess.Popen(
        command, cwd=pytestconfig.rootpath, env=env, stdout=subprocess.PIPE
    ) as service:
        try:
            if not (service.stdout and service.stdout.readline()):
                pytest.fail("scorelog did not start. Its standard error says why.", pytrace=False)
            with DataFolder(data) as folder:
                address = folder.announced()
            assert address
            with Client(address.url, address.token) as client:
                yield client
        finally:
            service.terminate()
