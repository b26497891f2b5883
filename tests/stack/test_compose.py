"""The compose file's own commands, run as local processes. Docker itself is not needed."""

import os
import shutil
import subprocess
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
import yaml

from scorelog.services.client import Client
from tests.manual.test_examples import write_files
from tests.support import needs
from tests.support.processes import (
    SCORELOG,
    Process,
    RedisServer,
    Service,
    environment,
    eventually,
    free_port,
)
from tests.support.stories import match, point, points

SERVICES = yaml.safe_load((needs.ROOT / "docker-compose.yml").read_text())["services"]


@pytest.fixture
def compose():
    found = shutil.which("docker-compose")
    return found or pytest.skip("docker-compose is not on PATH. conda-forge has it.")


def test_compose_accepts_the_file(compose):
    subprocess.run([compose, "config", "--quiet"], cwd=needs.ROOT, check=True)


@pytest.mark.parametrize("token", [None, "secret"])
def test_compose_hands_on_a_token_only_if_one_is_set(compose, tmp_path, token):
    shutil.copy(needs.ROOT / "docker-compose.yml", tmp_path)
    (tmp_path / ".env").write_text(f"SCORELOG_TOKEN={token}\n" * bool(token))
    merged = yaml.safe_load(subprocess.check_output([compose, "config"], cwd=tmp_path))
    assert merged["services"]["api"]["environment"].get("SCORELOG_TOKEN") == token


def test_the_manuals_override_gives_the_api_and_the_workers_a_plugin(compose, tmp_path):
    shutil.copy(needs.ROOT / "docker-compose.yml", tmp_path)
    write_files(needs.ROOT / "docs/plugins.md", tmp_path)
    merged = yaml.safe_load(subprocess.check_output([compose, "config"], cwd=tmp_path))["services"]
    for service in (merged["api"], merged["worker"]):
        assert service["environment"]["SCORELOG_PLUGINS"] == "/plugins/sixes.py"
        assert service["environment"]["SCORELOG_REDIS_URL"]
        assert "/plugins" in [volume["target"] for volume in service["volumes"]]
    assert len(merged["api"]["volumes"]) == 2


def test_the_override_for_jobs_publishes_redis_on_loopback_only(compose):
    files = ["-f", "docker-compose.yml", "-f", "docker-compose.jobs.yml"]
    merged = subprocess.check_output([compose, *files, "config"], cwd=needs.ROOT, env=environment())
    [port] = yaml.safe_load(merged)["services"]["redis"]["ports"]
    assert (port["host_ip"], port["published"], port["target"]) == ("127.0.0.1", "6379", 6379)


def test_services_restart_and_are_checked_and_only_the_api_is_published():
    assert all(service["restart"] and service["healthcheck"] for service in SERVICES.values())
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["api"]
    assert SERVICES["redis"]["volumes"] == ["events:/data"]
    assert "\nUSER scorelog\n" in (needs.ROOT / "Dockerfile").read_text()


def test_the_commands_make_a_working_stack(tmp_path):
    server = Path(needs.redis_server())
    redis_port, api_port = str(free_port()), str(free_port())
    redis_url = SERVICES["api"]["environment"]["SCORELOG_REDIS_URL"].replace(
        "redis:6379", f"127.0.0.1:{redis_port}"
    )
    path = f"{Path(SCORELOG).parent}{os.pathsep}{os.environ['PATH']}"
    env = environment(
        SCORELOG_REDIS_URL=redis_url, SCORELOG_TOKEN="", SCORELOG_DATA=str(tmp_path), PATH=path
    )
    local = {
        "redis-server": [server, "--port", redis_port, "--bind", "127.0.0.1"],
        "redis-cli": [server.name.replace("server", "cli"), "-p", redis_port],
    }

    def here(words):
        return [
            *local.get(words[0], words[:1]),
            *(word.replace("8000", api_port) for word in words[1:]),
        ]

    def is_healthy(name):
        check = here(SERVICES[name]["healthcheck"]["test"][1:])
        return subprocess.run(check, env=env, capture_output=True, check=False).returncode == 0

    with ExitStack() as running:
        for name, copies in (("redis", 1), ("api", 1), ("worker", 2)):
            assert not is_healthy(name)
            for _ in range(copies):
                command = here(SERVICES[name]["command"])
                running.enter_context(
                    Process(command, env=env, cwd=tmp_path, stdout=subprocess.DEVNULL)
                )
            eventually(lambda name=name: is_healthy(name))
        with Client(f"127.0.0.1:{api_port}", (tmp_path / "token").read_text()) as client:
            client.open(**match(id="final"))
            manual = (needs.ROOT / "docs/jobs.md").read_text()
            [enqueue] = [block for block in manual.split("```") if "docker compose exec" in block]
            inside = (
                enqueue.removeprefix("sh")
                .replace("docker compose exec api", "")
                .replace("redis://redis:6379", redis_url)
            )
            subprocess.run(inside, shell=True, env=env, check=True, capture_output=True)
            assert client.game("final", min_version=2)["state"]["points"] == ["15", "0"]
            assert client.submit("final", point(1))["version"] == 3
            assert client.status()["warnings"] == []


def test_given_its_public_address_the_service_prints_a_link_with_it(tmp_path):
    with Service(tmp_path / "data", "--public-url", "http://club.test:8000/") as service:
        token = (tmp_path / "data" / "token").read_text()
        assert service.banner["links"] == [f"http://club.test:8000/#token={token}"]
        assert service.http.get("/access").json()["public_url"] == "http://club.test:8000"


def test_two_stores_on_one_server_hear_nothing_of_each_others_games(tmp_path):
    with (
        RedisServer(tmp_path / "redis") as redis,
        Service(tmp_path / "production", "--redis", redis.url) as production,
        Service(tmp_path / "staging", "--redis", f"{redis.url}/1") as staging,
    ):
        production.client.open(**match(id="m"))
        staging.client.open(**match(id="m", players=["Cy", "Di"]))
        with closing(production.client.follow("m")) as watching:
            assert next(watching)["version"] == 1
            staging.client.submit("m", points("111"))
            staging.settle()
            production.client.submit("m", point(2))
            seen = next(watching)
    assert (seen["version"], seen["state"]["players"]) == (2, ["Ann", "Bea"])
