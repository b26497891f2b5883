"""A primary, a replica and a sentinel, and the primary killed."""

import subprocess
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import redis

from scorelog.services.base.connection import connect
from tests.support import needs
from tests.support.processes import Process, RedisServer, Service, eventually, free_port
from tests.support.stories import match, point, points


@pytest.fixture
def cell(tmp_path):
    with ExitStack() as running:
        primary = running.enter_context(
            RedisServer(tmp_path / "primary", "--repl-diskless-sync-delay", "0")
        )
        replica = running.enter_context(
            RedisServer(tmp_path / "replica", "--replicaof", "127.0.0.1", primary.port)
        )
        eventually(lambda: replica.client.info()["master_link_status"] == "up")
        port, settings = free_port(), tmp_path / "sentinel.conf"
        settings.write_text(
            f"bind 127.0.0.1\nport {port}\ndir {tmp_path}\n"
            f"sentinel monitor main 127.0.0.1 {primary.port} 1\n"
            "sentinel down-after-milliseconds main 1000\nsentinel failover-timeout main 2000\n"
        )
        running.enter_context(
            Process([needs.redis_server(), settings, "--sentinel"], stdout=subprocess.DEVNULL)
        )
        sentinel = redis.Redis.from_url(f"redis://127.0.0.1:{port}")
        eventually(
            lambda: any(r["master-link-status"] == "ok" for r in sentinel.sentinel_slaves("main"))
        )

        def cut_off_replica():
            replica.client.config_set("masterauth", "wrong")
            primary.client.client_kill_filter(_type="replica")

        def fail_over():
            primary.kill()
            eventually(
                lambda: (
                    sentinel.sentinel_get_master_addr_by_name("main", return_responses=True)[1]
                    == replica.port
                )
            )

        url = f"redis+sentinel://127.0.0.1:{port}/main"
        yield SimpleNamespace(
            url=url, replica=replica, cut_off_replica=cut_off_replica, fail_over=fail_over
        )


def test_with_a_replica_required_nothing_acknowledged_is_lost(cell, tmp_path):
    with Service(tmp_path / "data", "--redis", f"{cell.url}?replicas=1") as service:
        service.client.open(**match(id="m"), commands=points("11"))
        cell.cut_off_replica()
        for _ in range(2):
            unconfirmed = service.http.post(
                "/games/m/commands", json=point(1), headers={"Idempotency-Key": "k"}
            )
            assert (unconfirmed.status_code, "0 of 1 replicas" in unconfirmed.text) == (503, True)
        cell.fail_over()
        assert service.client.game("m", min_version=3)["state"]["points"] == ["30", "0"]
        cell.replica.client.config_set("repl-diskless-sync-delay", 0)
        with RedisServer(tmp_path / "third", "--replicaof", "127.0.0.1", cell.replica.port):
            assert service.client.submit("m", point(1), key="k")["version"] == 4


def test_after_a_lossy_failover_nothing_builds_on_the_lost_events(cell, tmp_path):
    with (
        Service(tmp_path / "one", "--redis", cell.url) as one,
        Service(tmp_path / "two", "--redis", cell.url, "--workers", "0") as two,
    ):
        one.client.open(**match(id="m"), commands=points("1"))
        eventually(lambda: cell.replica.client.xlen("scorelog:stream:m") == 2)
        cell.cut_off_replica()
        one.client.submit("m", points("11"))
        assert one.client.game("m", min_version=4)["state"]["points"] == ["40", "0"]
        cell.fail_over()
        assert two.client.submit("m", points("22"))["version"] == 4
        reply = one.client.submit("m", point(2))
        assert reply["state"]["points"] == ["15", "40"]
        assert one.client.game("m", min_version=5) == reply
        assert one.client.run({"type": "verify"})["ok"]


def test_tls_reaches_the_sentinel_and_redis(tmp_path):
    key, cert, port, watching = tmp_path / "key", tmp_path / "cert", free_port(), free_port()
    subprocess.run(
        [
            *(needs.program("openssl", how="apt install openssl."), "req", "-x509", "-nodes"),
            *("-subj", "/CN=redis", "-addext", "subjectAltName=IP:127.0.0.1"),
            *("-keyout", key, "-out", cert),
        ],
        capture_output=True,
        check=True,
    )
    tls = [
        *("--tls-cert-file", cert, "--tls-key-file", key, "--tls-ca-cert-file", cert),
        *("--tls-auth-clients", "no", "--tls-replication", "yes", "--bind", "127.0.0.1"),
        *("--port", 0, "--dir", tmp_path, "--tls-port"),
    ]
    settings = tmp_path / "sentinel.conf"
    settings.write_text(f"sentinel monitor main 127.0.0.1 {port} 1\n")
    server, quiet = needs.redis_server(), {"stdout": subprocess.DEVNULL}
    with (
        Process([server, *tls, port], **quiet),
        Process([server, settings, "--sentinel", *tls, watching], **quiet),
    ):
        for url in (
            f"redis+sentinel://127.0.0.1:{watching}/main?ssl=true&ssl_ca_certs={cert}",
            f"rediss+sentinel://127.0.0.1:{watching}/main?ssl_ca_certs={cert}",
            f"redis://127.0.0.1:{port}?ssl=true&ssl_ca_certs={cert}",
        ):
            assert eventually(connect(url).ping)
        with pytest.raises(redis.ConnectionError, match="certificate"):
            connect(f"redis+sentinel://127.0.0.1:{watching}/main?ssl=true").ping()
