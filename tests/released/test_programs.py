"""What programs did with the first release, beyond its names and flags."""

import json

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
