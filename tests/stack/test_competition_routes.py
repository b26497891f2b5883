"""Competitions over HTTP and from the shell, with real processes."""

import csv
import io

import pytest

from scorelog.domain.errors import NotFound
from tests.support.club import BOXES
from tests.support.stories import match, result


@pytest.fixture
def name(request):
    return request.node.name[5:45].replace("_", " ").strip()


def test_a_follower_sees_each_result_and_each_decision(service, name):
    client = service.client
    id = client.create_competition(name, "tennis", groups=BOXES)["id"]
    updates = client.follow_competition(id)
    assert {fixture["status"] for fixture in next(updates)["fixtures"]} == {"open"}
    game = client.play_fixture(id, "1v2", result("6-1 6-1"), side1="Bea")
    assert next(updates)["groups"][0]["rows"][0]["player"] == "Bea"
    client.void(game["id"])
    assert next(updates)["groups"][0]["rows"][0]["player"] == "Ann"
    client.organise(id, {"type": "withdraw", "player": "Ann"})
    assert next(updates)["groups"][0]["rows"][2]["left"] == "withdrew"
    assert [event["type"] for event in client.feed(kind="competition", game=id)] == [
        *("CompetitionOpened", "EntrantWithdrew"),
    ]
    assert [it["id"] for it in client.competitions(game=game["id"])] == [id]
    with pytest.raises(NotFound, match='no competition "nope"'):
        client.competition("nope")


def test_a_creation_that_is_sent_again_makes_one_competition(service, name):
    plan = {"knockout": {"entrants": list("ABCDEFGH")}, "key": name}
    first, again = (service.client.create_competition(name, "tennis", **plan) for _ in range(2))
    assert first == again


def test_entrants_are_ordered_by_rating(service, name):
    client = service.client
    for players in (["Rated 1", "Rated 2"], ["Rated 1", "Rated 3"], ["Rated 2", "Rated 3"]):
        client.open(**match(players=players), commands=[result("6-0 6-0")])
    entrants = ["Unrated", "Rated 3", client.register("Rated 1")["id"], "rated 2"]
    made = client.create_competition(
        name, "tennis", knockout={"entrants": entrants, "by_rating": True}
    )
    assert [it["name"] for it in made["entrants"]] == ["Rated 1", "rated 2", "Rated 3", "Unrated"]


def test_a_match_that_only_names_a_competition_keeps_its_standings_and_is_warned_of(service, name):
    client = service.client
    id = client.create_competition(name, "tennis", groups=BOXES)["id"]
    game = client.open(**match(competition=name), commands=[result("6-0 6-0")])
    assert "This game is on none of them" in game["warnings"][0]
    assert client.value("standings", name, fresh=True)["groups"][0]["rows"][0]["wins"] == 1
    assert client.competition(id)["groups"][0]["rows"][0]["wins"] == 0


def test_the_tables_are_spreadsheets_in_which_names_stay_text(service, name):
    client = service.client
    id = client.create_competition(name, "tennis", groups={"A": ["=1+1", "Bea"]})["id"]
    client.play_fixture(id, "1v2", result("6-1 6-1"), date="2026-01-12")

    def first_row(table):
        client.table(table, file := io.BytesIO(), competition=name.upper())
        return next(csv.DictReader(file.getvalue().decode("utf-8-sig").splitlines()))

    assert (
        first_row("standings").items()
        >= {"player": "'=1+1", "games_won": "12", "place": "1"}.items()
    )
    assert first_row("fixtures").items() >= {"score": "'6-1 6-1", "played_on": "2026-01-12"}.items()


def test_the_command_line_takes_names_as_people_save_them_and_every_decision(
    service, name, tmp_path
):
    names = tmp_path / "names.txt"
    names.write_text("Top:\r\n1. Zoë\r\n2. Bea\r\n\r\nRest:\r\nCy\r\nDi \r\nEd", encoding="utf-16")
    id = service.json("competition", "league", name, "--names", names, "--legs", 2)["id"]
    for words in (
        ["replace", id, "Ed", "Flo"],
        ["walkover", id, "Di", "Cy", "--neither"],
        ["reopen", id, "Cy", "Di"],
        ["rename", id, "Cy", "Cyd"],
        ["play", id, "Bea", "zoë", "--submit", '{"type": "result", "score": "6-0 6-0"}'],
        ["close", id],
    ):
        service.json("competition", *words)
    tables = [
        [row["player"] for row in it["rows"]] for it in service.client.competition(id)["groups"]
    ]
    assert tables == [["Bea", "Zoë"], ["Cyd", "Di", "Flo"]]
    again = service.run("competition", "result", id, "Bea", "Zoë", "6-0 6-0")
    assert (again.returncode, "If they met twice, add --fixture 2v1." in again.stderr) == (1, True)
    assert (
        service.http.post(f"/competitions/{id}/fixtures/2v1?side=Bea", json=[]).status_code == 422
    )
    across = service.run("competition", "result", id, "Bea", "Di", "6-0 6-0")
    assert (across.returncode, across.stderr) == (1, f"Bea v Di is no fixture of {name}.\n")
