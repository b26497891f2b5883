"""Erasing a person through a running service: from what every release stored, and when killed."""

import io
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from threading import Event

import pytest

from scorelog.domain.errors import ScorelogError
from scorelog.services.client import Client
from tests.formats.test_formats import FORMATS
from tests.support.processes import Service, eventually, scorelog
from tests.support.searching import files_holding, holds, keys_holding
from tests.support.stories import match, point, result

ROOT = Path(__file__).parents[2]
both_stores = pytest.mark.parametrize("with_redis", [True, False], ids=["redis", "journal"])


def traces(service, *names):
    client = service.client
    client.export(backup := io.BytesIO())
    projections = [list(client.projection(it["name"], fresh=True)) for it in client.projections()]
    replies = [
        *client.games(),
        *client.games(voided=True),
        *client.players(),
        *client.competitions(),
    ]
    said = json.dumps([replies, projections, client.status()]).encode() + backup.getvalue()
    in_redis = keys_holding(service.redis(), *names) if service.banner["redis"] else []
    return in_redis + files_holding(service.data, *names) + ["a reply"] * holds(said, *names)


@pytest.mark.parametrize("fixture", FORMATS, ids=lambda folder: folder.name)
@pytest.mark.parametrize(
    ("stored", "with_redis"),
    [("journal-folder", False), ("journal-folder", True), ("redis-folder", True)],
)
def test_no_byte_of_what_a_release_stored_keeps_the_name(fixture, stored, with_redis, tmp_path):
    shutil.copytree(fixture / stored, tmp_path / "data")
    (tmp_path / "data" / "journal.jsonl.cut-20260101-120000").write_text("Zoë")
    with Service(tmp_path / "data", with_redis=with_redis) as service:
        client, names = service.client, ("Zoë", "Zoe", "Ann")
        rolls = client.run({"type": "verify"})["rolls_checked"]
        record = client.player("Zoë")["record"]
        assert "a reply" in traces(service, *names)

        reports = [client.erase_player(name) for name in ("Zoë", "Ann")]

        assert [(it["done"], it["left"]) for it in reports] == [(True, [])] * 2
        assert client.restore(io.BytesIO((fixture / "export.jsonl").read_bytes()))["restored"] == 0
        assert traces(service, *names) == []
        verdict = client.run({"type": "verify"})
        assert (verdict["problems"], verdict["rolls_checked"]) == ([], rolls)
        assert client.player(reports[0]["stand_in"])["record"] == record
        assert client.submit("unfinished", {"type": "roll"})["state"]["rolls_left"] == 1


STEPS = [
    "_rewrite_streams",
    "rewrite",
    "clear_views",
    "clear_projections",
    "clear_jobs",
    "clear_files",
    "add",
]


@both_stores
def test_killed_before_each_step_it_finishes_and_commands_count_once(
    with_redis, tmp_path, monkeypatch
):
    halt = tmp_path / "halt"
    monkeypatch.setenv("HALTING_FILE", str(halt))
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests" / "support" / "halting"))
    with (
        Service(tmp_path / "data", with_redis=with_redis) as service,
        ThreadPoolExecutor() as threads,
    ):
        client, done = service.client, Event()
        for _ in range(60):
            client.open(**match(players=["Zed Quill", "Ann"]), commands=[result("6-4 6-4")])
        client.open(**match(id="live", players=["Zed Quill", "Ann"]))

        def keep_scoring():
            with Client(service.url, patience=120) as umpire:
                for sent in count():
                    if done.wait(0.01):
                        break
                    umpire.submit("live", point(1 + sent % 2))
            return sent

        scoring = threads.submit(keep_scoring)
        try:
            halt.write_text(STEPS[0])
            threads.submit(service.http.post, "/players/Zed Quill/erase")
            for following in [*STEPS[1:], "nothing"]:
                eventually(lambda: halt.read_text() == "halted")
                assert "is not finished" in str(client.status()["warnings"])
                service.kill()
                halt.write_text(following)
                service.start()
            eventually(lambda: "is not finished" not in str(client.status()["warnings"]))
        finally:
            done.set()

        sent = scoring.result()  # Its last point may still be on its way.
        types = [event["type"] for event in client.events("live")]
        assert (types.count("PointWon"), types.count("NameErased")) == (sent, 1)
        assert (traces(service, "quill"), client.run({"type": "verify"})["problems"]) == ([], [])


def test_the_command_shows_what_it_would_touch_and_asks(tmp_path):
    data = ("--data", tmp_path / "data")
    sheet = tmp_path / "results.csv"
    sheet.write_text("date,winner,loser,score\n2026-01-05,Zed Quill,Ann,6-4 6-4\n")
    scorelog("import", sheet, *data)

    declined = scorelog("players", "erase", "zed quill", *data, input="n\n")
    assert (declined.returncode, files_holding(tmp_path / "data", "quill") == []) == (1, False)
    assert 'Zed Quill would become "Former player 1", in 1 game' in declined.stdout
    assert "Erased." in scorelog("players", "erase", "zed quill", *data, input="y\n").stdout
    again = scorelog("import", sheet, "--json", *data).stdout
    assert ('"duplicate"' in again, files_holding(tmp_path / "data", "quill")) == (True, [])


def test_with_the_operators_own_redis_it_says_what_remains(redis_server, tmp_path):
    redis_server.client.flushall()
    with Service(tmp_path / "data", "--redis", redis_server.url) as service:
        service.client.open(**match(players=["Zed Quill", "Ann"]))
        assert "BGREWRITEAOF" in service.run("players", "erase", "Zed Quill", "--yes").stdout
        assert traces(service, "quill") == []
        with pytest.raises(ScorelogError, match="Nobody in this store"):
            service.client.erase_player("Zed Quill")
