import subprocess
from pathlib import Path

from tests.support.processes import SCORELOG, Service
from tests.support.stories import match, points

SETTINGS = """
[dictionaries.games]
values = ["m", "p", "d", "y"]

[parameters]
"path.id" = {dictionary = "games", probability = 0.8}
"query.min_version" = 1

# These two answer 503 by design while the strategy is computed, and live ones never end.
[[operations]]
include-path-regex = "/(advice|review|live)$"
enabled = false
"""


def test_no_request_drawn_from_the_openapi_document_gets_a_server_error(tmp_path, solved):
    (tmp_path / "schemathesis.toml").write_text(SETTINGS)
    with Service(tmp_path / "data") as service:
        service.learn(solved, "forced", "free", "none")
        service.client.open(**match(id="m"), commands=points("12"))
        service.client.open("poker", id="p", rules="holdem")
        service.client.open("dice", id="d")
        service.client.open("yahtzee", id="y", players=["Ann"])
        command = [Path(SCORELOG).with_name("schemathesis"), "run", f"{service.url}/openapi.json"]
        options = (
            "--checks not_a_server_error,response_schema_conformance --phases examples,fuzzing"
        )
        seeded = "--max-examples 25 --seed 1 --generation-database none --suppress-health-check all"
        done = subprocess.run(
            [*command, *options.split(), *seeded.split()],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stdout[-6_000:] + done.stderr
        assert "Traceback" not in service.log.read_text()
