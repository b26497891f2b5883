"""An operator's slips and mishaps: wrong folders, old servers, crashes, full disks and secrets."""

import json
import os
import re
import shutil
from pathlib import Path

import httpx
import pytest
from redis import Redis

from scorelog.domain.errors import Malformed, Unavailable
from scorelog.services import backend
from scorelog.services.api.http.access import Access
from scorelog.services.base.connection import connect, ignored_in, without_password
from scorelog.services.verification.signatures import SigningKey
from tests.chaos.server import HALF_A_COMMAND
from tests.support import needs
from tests.support.disks import SmallDisk
from tests.support.processes import SCORELOG, RedisServer, Service, eventually, scorelog

ROLL = {"type": "roll"}
FORMAT_1 = needs.ROOT / "tests/formats/1/redis-folder"


def roll_in(folder, **options):
    return scorelog("dice", "roll", "--game", "d", "--data", folder, **options)


def newest_file(folder):
    return max(folder.glob("redis/appendonlydir/*.incr.aof"))


def refusal(done):
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    return done.stderr


def test_a_command_that_reads_makes_no_store(tmp_path, redis_server):
    backup, typo = tmp_path / "b.jsonl.gz", tmp_path / "typo"
    backup.write_bytes(b"good")
    for command in (["export", backup], ["verify"], ["signing-key"]):
        assert f"no store at {typo}" in refusal(scorelog(*command, "--data", typo))
    listed = scorelog("games", "--data", typo, with_redis=False)
    assert (listed.stdout, listed.stderr) == ("No games.\n", f"There is no store at {typo}.\n")
    empty = f"{redis_server.url}/9"
    assert "no store" in refusal(scorelog("export", backup, "--data", typo, "--redis", empty))
    assert (typo.exists(), backup.read_bytes(), connect(empty).dbsize()) == (False, b"good", 0)


def test_a_refused_restore_makes_no_store_and_a_key_is_required_to_fit(service, tmp_path):
    backup, receipt, cut, new = (tmp_path / name for name in ("backup", "receipt", "cut", "new"))
    service.json("export", receipt, "--game", service.client.open("dice")["id"])
    service.json("export", backup)
    cut.write_bytes(backup.read_bytes()[:-200])
    stranger = str(SigningKey().verifier)
    for args, because in (
        ([cut], "cut off"),
        ([receipt], "cannot restore it"),
        ([backup, "--key", stranger], "is not signed by"),
    ):
        assert because in refusal(scorelog("restore", *args, "--data", new))
    assert not new.exists()
    assert "is not signed by" in refusal(service.run("restore", backup, "--key", stranger))
    key = service.client.signing_key()
    assert (
        "Restored 0" in service.run("restore", "-", "--key", key, input=backup.read_text()).stdout
    )


def test_an_empty_token_in_the_environment_is_warned_of(tmp_path):
    command = ("env", "SCORELOG_TOKEN=", SCORELOG)
    with Service(tmp_path / "data", "--workers", 0, command=command) as service:
        assert "SCORELOG_TOKEN is empty, and is not used." in service.log.read_text()


def test_a_file_that_an_export_does_not_contain_is_kept(service, tmp_path):
    backup, game = tmp_path / "b.jsonl.gz", service.client.open("dice")["id"]
    shutil.copy(FORMAT_1.with_name("export.jsonl"), backup)
    old = backup.read_bytes()
    assert Path(service.json("export", backup)["kept"]).read_bytes() == old
    service.client.submit(game, ROLL)
    assert service.json("export", backup)["kept"] is None
    done = service.run("export", backup, "--game", game)
    assert re.match(r"Wrote .*, with 2 events\.\nThe file .* is kept as ", done.stdout)
    assert len(list(tmp_path.glob("b.jsonl.gz.kept-*"))) == 2


def test_an_old_redis_on_the_path_is_never_started(tmp_path):
    old = tmp_path / "bin" / "redis-server"
    old.parent.mkdir()
    old.write_text('#!/bin/sh\n[ "$1" = --version ] && echo "Redis server v=6.0.16 sha=0:0"\n')
    old.chmod(0o755)
    path = f"{old.parent}{os.pathsep}{Path(SCORELOG).parent}"
    done = roll_in(tmp_path / "new", PATH=path)
    assert (done.stdout[:6], "Redis 6.0.16" in done.stderr) == ("Roll 1", True)
    assert (tmp_path / "new/journal.jsonl").exists()
    shutil.copytree(FORMAT_1, tmp_path / "used")
    assert "needs Redis 7" in roll_in(tmp_path / "used", PATH=path).stderr.splitlines()[-1]


def test_an_old_redis_at_a_url_is_refused_untouched(redis_server, monkeypatch):
    monkeypatch.setattr(Redis, "info", lambda redis, section: {"redis_version": "6.2.6"})
    with pytest.raises(Unavailable, match=r"Redis 6\.2\.6"):
        backend.on_server(f"{redis_server.url}/9")
    assert connect(f"{redis_server.url}/9").dbsize() == 0


def test_an_earlier_folder_is_made_private_and_fit_for_every_server(tmp_path):
    needs.redis_server()
    for name in ("ours", "theirs"):
        shutil.copytree(FORMAT_1, tmp_path / name)
    said = roll_in(tmp_path / "ours").stderr
    assert ("new signing key" in said, "now has format 4" in said) == (True, True)
    status = json.loads(scorelog("status", "--json", "--data", tmp_path / "ours").stdout)
    assert max(queue["workers"] for queue in status["queues"].values()) <= 1
    files = [path for path in (tmp_path / "ours").rglob("*") if path.is_file()]
    assert {path.stat().st_mode & 0o777 for path in files} == {0o600}
    assert [path.suffix for path in files if ".base." in path.name] == [".aof"]

    [snapshot] = (tmp_path / "theirs").rglob("*.rdb")
    snapshot.write_bytes(b"REDIS0099" + snapshot.read_bytes()[9:])
    assert "with that server first on PATH" in roll_in(tmp_path / "theirs").stderr.splitlines()[-1]


def test_a_torn_append_only_file_starts_and_damage_further_in_names_the_command(tmp_path):
    needs.redis_server()
    roll_in(tmp_path)
    for rolls, tear in enumerate([bytes(70_000), HALF_A_COMMAND + bytes(9)], 2):
        with newest_file(tmp_path).open("ab") as file:
            file.write(tear)
        done = roll_in(tmp_path)
        aside = Path(re.search(r"kept as (.*)\.$", done.stderr)[1])
        assert (done.stdout[:6], aside.read_bytes()) == (f"Roll {rolls}", tear)
    newest_file(tmp_path).write_bytes(b"junk" + newest_file(tmp_path).read_bytes())
    assert re.search(r"-check-aof --fix \S+manifest$", refusal(roll_in(tmp_path)))


@pytest.mark.parametrize("with_redis", [True, False])
def test_a_full_disk_is_named_and_all_recovers_once_there_is_room(tmp_path, with_redis):
    with SmallDisk(tmp_path / "disk") as disk:
        (tmp_path / "data").symlink_to(disk.path)
        with Service(tmp_path / "data", with_redis=with_redis) as service:
            stored = service.client.open("dice", id="d")["version"]
            disk.fill()
            while (reply := service.http.post("/games/d/commands", json=[ROLL] * 20)).is_success:
                stored = reply.json()["version"]
            for refused in (reply, httpx.get(f"{service.url}/healthz")):
                assert (refused.status_code, "is full" in refused.json()["detail"]) == (503, True)
            if with_redis:
                eventually(lambda: "cannot be started yet. The disk" in service.log.read_text())
                assert "Redis ended" not in service.log.read_text()
            disk.make_room()
            eventually(lambda: httpx.get(f"{service.url}/healthz").is_success)
            after = service.client.submit("d", ROLL)
            assert service.client.game("d", min_version=stored + 1) == after
        (disk.path / "address").unlink()
        disk.fill()
        done = scorelog("serve", "--port", 0, "--data", service.data, with_redis=with_redis)
        assert (done.returncode, "Traceback" in done.stderr) == (1, False)
        assert "is full" in done.stderr.splitlines()[-1]


def test_restore_puts_back_a_damaged_event_for_views_and_projections(tmp_path):
    with Service(tmp_path / "data") as service:
        client, redis = service.client, service.redis()
        client.open(
            "tennis", id="m", players=["Ann", "Bea"], commands={"type": "retire", "side": 2}
        )
        service.json("export", tmp_path / "backup")
        redis.xdel("scorelog:stream:m", "1-0")
        service.kill()
        service.start()
        for projection in (None, "careers"):
            client.run({"type": "replay", "projection": projection})
        assert ("stuck" in client.game("m"), list(client.projection("careers"))) == (True, [])
        assert (
            'Put back 1 damaged event of "m"' in service.run("restore", tmp_path / "backup").stdout
        )
        eventually(lambda: client.game("m")["finished"] and list(client.projection("careers")))
        assert client.run({"type": "verify"})["problems"] == []


@pytest.mark.parametrize("secret", ["token", "signing-key"])
def test_an_empty_secret_is_never_used(tmp_path, secret):
    (tmp_path / secret).write_text("\n")
    done = scorelog("serve", "--host", "0.0.0.0", "--port", 0, "--data", tmp_path)
    assert f"{secret} is empty" in refusal(done)
    with pytest.raises(Malformed, match="empty token"):
        Access("")


def test_api_processes_share_a_key_that_is_in_no_file_log_or_redis(tmp_path):
    file = tmp_path / "one/signing-key"
    with (
        RedisServer(tmp_path / "redis") as redis,
        Service(tmp_path / "one", "--redis", redis.url, "--log-level", "debug", token="t") as one,
        Service(
            tmp_path / "two", "--redis", redis.url, "--workers", 0, "--signing-key", file
        ) as two,
    ):
        one.client.open("dice", id="d")
        two.json("export", tmp_path / "export")
        key = one.json("signing-key")["key"]
        assert scorelog("verify", tmp_path / "export", "--key", key).returncode == 0
        assert one.client.status()["warnings"] == []
        elsewhere = ("--redis", redis.url, "--data", tmp_path / "elsewhere")
        assert "is not here" in refusal(scorelog("signing-key", *elsewhere))
        assert "It is unsigned" in scorelog("export", tmp_path / "export", *elsewhere).stderr
        with Service(tmp_path / "three", "--redis", redis.url, "--workers", 0) as three:
            assert "different keys" in three.client.status()["warnings"][0]
        secret = file.read_text().strip()
        slip = refusal(scorelog("serve", "--data", tmp_path / "four", "--signing-key", secret))
    written = [path for path in tmp_path.rglob("*") if path.is_file() and path != file]
    assert [path for path in written if secret[-44:].encode() in path.read_bytes()] == []
    assert (secret[-44:] in slip, file.stat().st_mode & 0o777) == (False, 0o600)


@pytest.mark.parametrize(
    "url",
    [
        *("unix://:hunter2@/run/redis", "unix:///run/redis?password=hunter2&db=1"),
        *("redis://me:hunter2@a/b@host", "redis://host?db=1&password=a@hunter2"),
    ],
)
def test_no_form_of_url_shows_its_password(url):
    assert ("hunter2" in without_password(url), "***" in without_password(url)) == (False, True)


@pytest.mark.parametrize("option", ["tls=1", "ssl_ca_certs=ca.pem", "decode_responses=1"])
def test_an_option_that_cannot_be_used_is_refused_or_warned_of(option):
    with pytest.raises(Malformed, match="option"):
        backend.on_server(f"redis://127.0.0.1:1?{option}")
    url = f"redis+sentinel://127.0.0.1:1/main?{option}"
    assert (bool(connect(url)), "cannot be used" in ignored_in(url)[0]) == (True, True)


@pytest.mark.parametrize("address", ["redis://127.0.0.1:1", "redis+sentinel://127.0.0.1:1/main"])
@pytest.mark.parametrize(
    ("options", "because"),
    [("ssl", "no value"), ("password=", "no value"), ("db=1&db=2", "last counts")],
)
def test_no_option_of_a_url_is_ignored_in_silence(address, options, because):
    [warning] = ignored_in(url := f"{address}?{options}")
    assert (bool(connect(url)), because in warning) == (True, True)
    assert ignored_in(f"{address}?ssl=true&replicas=1&socket_timeout=2") == []


def test_a_path_that_is_no_database_is_warned_of():
    assert "database 0 is used" in ignored_in("redis://127.0.0.1:1/scorelog")[0]


def test_a_user_with_no_channel_and_a_nearly_full_redis_are_warned_of(tmp_path):
    with RedisServer(tmp_path / "redis") as redis:
        redis.client.execute_command("ACL SETUSER club on >pw ~* +@all resetchannels")
        url = redis.url.replace("//", "//club:pw@")
        with Service(tmp_path / "data", "--redis", url) as service:
            assert "may not use the channel" in service.log.read_text()
            updates = service.client.follow(service.client.open("dice", id="d")["id"])
            service.client.submit("d", ROLL)
            assert 2 in (next(updates)["version"] for _ in range(2))
            redis.client.set("ballast", bytes(50 << 20))
            redis.client.config_set("maxmemory", redis.client.info()["used_memory"] + (8 << 20))
            channel, memory = service.client.status()["warnings"]
            assert ("channel" in channel, "over 80%" in memory) == (True, True)
            assert "Traceback" not in service.log.read_text()


def test_refusals_exports_and_jobs_are_logged_with_dates_and_requests_are_counted(tmp_path):
    with Service(tmp_path / "data", token="secret") as service:
        service.http.post("/games/%1B[8m%0Aforged/commands", json=ROLL)
        service.json("export", tmp_path / "backup")
        service.json("replay")
        metrics = httpx.get(f"{service.url}/metrics").text
        lines = service.log.read_text().splitlines()
    assert all(re.match(r"\d{4}-\d\d-\d\dT[\d:+-]+ (INFO|WARNING) ", line) for line in lines)
    for words in (r"\x1b[8m\nforged/commands from 127.0.0.1: 401", "An export", "replay job"):
        assert any(words in line for line in lines), words
    assert re.search(
        r'seconds_count\{method="POST",route=".*\{id}/commands",status="401"} 1', metrics
    )
    assert re.search(r"^scorelog_redis_memory_bytes [1-9]", metrics, re.MULTILINE)


def test_text_from_a_file_or_the_store_reaches_the_terminal_as_text(service, tmp_path):
    hides = "\x1b[8m\x9b\r\u202e"
    (tmp_path / "rolls").write_text(f"1 2 3 4 5\n1 2 3 4 5\n1 2 3 4 {hides[:4]}\n")
    line = {"stream": "m", f"{hides}\nVerified": 1}
    (tmp_path / "receipt").write_text(f'{{"scorelog":"receipt","format":1}}\n{json.dumps(line)}\n')
    game = service.client.open("tennis", players=["Ann\u202e", "Bea"])["id"]
    for command in (
        *(["import", tmp_path / "rolls"], ["verify", tmp_path / "receipt"]),
        *(["restore", tmp_path / "receipt"], ["show", game], ["games"]),
    ):
        done = service.run(*command)
        printed = done.stdout + done.stderr
        assert not re.search("[\x1b\x9b\u202e]|^Verified", printed, re.MULTILINE), command
        assert re.search(r"\\x1b|\\u202e", printed), (command, printed)


def test_no_command_is_sent_that_only_redis_8_could_read_back(service):
    service.client.run({"type": "replay"})
    assert "cmdstat_hincrbyfloat" not in service.redis().info("commandstats")
