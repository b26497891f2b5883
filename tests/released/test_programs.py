"""What programs did with the first release, beyond its names and flags."""

import json
import subprocess
import sys

import pytest

from scorelog.domain.tennis.formats import parse_format
from scorelog.domain.tennis.joining import score_at
from tests.support.stories import match


def test_a_list_of_games_takes_a_parameter_against_caches(service):
    reply = service.http.get("/games?_=123")
    [warning] = reply.raise_for_status().json()["warnings"]
    assert warning.startswith("_: There is no such field")
    assert "warnings" not in service.http.get("/games").json()


def test_a_backup_may_have_any_name(service, tmp_path):
    done = service.run("export", tmp_path / "backup.csv")
    assert (done.returncode, "scorelog table" in done.stderr) == (0, True)
    assert json.loads((tmp_path / "backup.csv").read_text().splitlines()[0])["scorelog"] == "export"


def test_a_members_number_is_a_name(service):
    player = service.client.register("P-1001")
    game = service.client.open(**match(players=["P-1001", "p-0042"]))
    assert (game["state"]["players"], len(game["warnings"])) == (["P-1001", "p-0042"], 2)
    assert service.client.player("P-1001")["id"] == player["id"]


def test_players_take_a_slash_at_the_end(service):
    id = service.http.post("/players/", json={"name": "Slash"}).raise_for_status().json()["id"]
    assert service.http.get(f"/players/{id}/").json()["name"] == "Slash"
    assert "items" in service.http.get("/players/").json()


def test_points_may_be_a_list():
    score = score_at(parse_format("SET3-S:6/TB7"), "6-4", ["30", "15"], 1)
    assert score.points == (2, 1)


def test_a_program_of_the_second_release_runs_on_its_own_names(tmp_path):
    from fakeredis import FakeRedis

    from scorelog.services import backend
    from scorelog.services.api.games import stream_of_game
    from scorelog.services.commands.requests import to_open
    from scorelog.services.commands.writer import Writer
    from scorelog.services.projections.projector import project
    from scorelog.services.projections.store import Projections, Shown
    from scorelog.services.store.events import EventStore, Receipt
    from scorelog.services.store.keys import PLAYER_PREFIX

    redis, woken = FakeRedis(), []
    store, views = EventStore(redis, lambda: woken.append(True)), Projections(redis)
    Writer(store, views).write(to_open(match(id="m"), "key"))
    assert (store.count_unfolded(), woken, PLAYER_PREFIX) == (1, [True], "player:")
    assert isinstance(*store.receipts([("m", "key", True)]), Receipt)
    project(store, views, views.generations.served(), [stream_of_game("m")])
    assert isinstance(*views.shown(["m"]), Shown)
    assert views.kept(views.generations.served(), ["m"])[0].checkpoint.version == 1

    served = backend.in_process(tmp_path / "journal")
    served.queues.wake()
    assert (served.queues.folds.count, served.store.all_unfolded()) == (1, set())
    assert (served.roster.theirs(), served.registry.directory().called("Ann")) == (set(), [])


@pytest.mark.parametrize(
    "program",
    [
        "from scorelog.services.store.events import *; Append, EventStore, Receipt",
        "from scorelog.services.api.games import *; router, require_kind",
        "from scorelog.services.projections.store import *; Projections, CHANNEL",
        "import scorelog.services.backend; scorelog.services.store.events.EventStore",
        "from scorelog.services.store import events, journal;"
        "assert issubclass(journal.JournaledStore, events.EventStore)",
        "from scorelog.services.store.folding import no_such_player;"
        "assert no_such_player('p-1').code == 'no_such_player'",
    ],
)
def test_an_old_path_works_in_any_form_of_import(program):
    subprocess.run([sys.executable, "-c", program], check=True)
