"""Who may do what: every route, with no key, each kind of key and the token, open and private."""

import httpx
import pytest

from tests.support.processes import Service, scorelog
from tests.support.stories import UNDO, VOID, match, point, real_dice, rename, result, turn

TOKEN = "the-token"

HOST = {"token"}
SCORERS = HOST | {"scorer"}
MEMBERS = HOST | {"member", "other member"}
OF_THE_COMPETITION = MEMBERS | {"competition's watcher"}
OF_THE_GAME = OF_THE_COMPETITION | {"scorer", "game's watcher"}
STRANGERS = {"nobody", "wrong", "cut off", "revoked", "other scorer", "other watcher", "seat"}
ALL = OF_THE_GAME | STRANGERS

# By route: who may use it on an open service, and who on a private one. `{id}` is a fixture of the
# member's, its game or its competition.
WHO_MAY = {
    **dict.fromkeys(("GET /healthz", "GET /dice/roll"), (ALL, ALL)),
    **dict.fromkeys(
        (
            *("GET /games", "GET /feed", "GET /feed/live", "GET /competitions", "GET /access"),
            *("GET /outcomes", "GET /outcomes/live", "GET /kinds"),
            *("GET /players", "GET /players/{id}", "GET /ratings/{player}"),
            *("GET /projections", "GET /projections/{name}", "GET /projections/{name}/{key}"),
            *("GET /tables", "GET /tables/{name}.csv", "GET /tables/{name}.jsonl"),
            *("GET /followers", "GET /followers/{name}", "GET /jobs/{id}"),
            *("GET /status", "GET /metrics", "GET /signing-key"),
            *("GET /poker/rules", "POST /poker/equity", "GET /coin/odds"),
        ),
        (ALL, MEMBERS),
    ),
    **dict.fromkeys(
        (
            f"GET /games/{{id}}{part}"
            for part in (
                *("", "/live", "/events", "/receipt", "/kind", "/standing"),
                *("/points", "/points.csv", "/advice", "/review", "/fairness"),
            )
        ),
        (ALL, OF_THE_GAME),
    ),
    **dict.fromkeys(
        (f"GET /competitions/{{id}}{part}" for part in ("", "/live", "/events", "/receipt")),
        (ALL, OF_THE_COMPETITION),
    ),
    **dict.fromkeys(("GET /games/{id}/key", "GET /games/{id}/watch-key"), (SCORERS, SCORERS)),
    "POST /games/{id}/commands": (SCORERS | {"member"},) * 2,
    "GET /games/{id}/undoable": (SCORERS | {"member"},) * 2,
    "POST /competitions/{id}/fixtures/{fixture}": (HOST | {"member"},) * 2,
    **dict.fromkeys(
        (
            *("POST /games", "POST /competitions", "GET /competitions/{id}/watch-key"),
            *("POST /competitions/{id}/commands", "POST /competitions/{id}/next"),
            *("POST /players", "PATCH /players/{id}", "POST /players/{id}/merge"),
            *("POST /players/{id}/undo", "POST /players/{id}/erase"),
            *("GET /players/{id}/key", "DELETE /players/{id}/key"),
            *("POST /jobs", "DELETE /jobs/{id}", "POST /uploads", "POST /restore", "GET /export"),
            *("PUT /followers/{name}", "DELETE /followers/{name}"),
        ),
        (HOST, HOST),
    ),
}


class Club:
    def __init__(self, service):
        client, self.service = service.client, service
        self.id = client.create_competition("Box", "tennis", groups={"A": ["Ann", "Bea", "Cy"]})[
            "id"
        ]
        self.ids = {name: client.register(name)["id"] for name in ("Ann", "Bea", "Cy", "Di")}
        self.game, other = client.play_fixture(self.id, "1v2"), client.open(**match())
        dice = client.open(**real_dice(players=["Ann", "Bea"]))["id"]
        revoked = client.member_key("Ann")
        self.keys = {
            "nobody": None,
            "wrong": "wrong",
            "revoked": revoked,
            "member": (own := client.revoke_member_key("Ann")),
            "cut off": own[:-3],
            "other member": client.member_key("Cy"),
            "scorer": self.game["scorer_key"],
            "other scorer": other["scorer_key"],
            "seat": client.scorer_key(dice, 1),
            "game's watcher": client.watch_key(self.game["id"]),
            "other watcher": client.watch_key(other["id"]),
            "competition's watcher": client.watch_key(competition=self.id),
            "token": TOKEN,
        }

    def ask(self, who, method, path, body=None):
        """The reply, of which only a refusal is read."""
        headers = {"Authorization": f"Bearer {key}"} if (key := self.keys.get(who, who)) else {}
        url = path if path not in ("/healthz", "/metrics") else self.service.url + path
        with self.service.http.stream(method, url, headers=headers, json=body) as reply:
            if "live" not in path or reply.is_error:
                reply.read()
            return reply


@pytest.fixture(scope="module", params=["open", "private"])
def club(request, tmp_path_factory):
    flags = ["--plugin", "tests.support.coin", *["--private"] * (request.param == "private")]
    data = tmp_path_factory.mktemp(request.param) / "data"
    with Service(data, *flags, token=TOKEN, with_redis=False) as service:
        club = Club(service)
        club.is_private = request.param == "private"
        yield club


def test_the_table_has_every_route(club):
    paths = httpx.get(f"{club.service.url}/openapi.json").json()["paths"]
    routes = {
        f"{method.upper()} {path.removeprefix('/api/v1')}"
        for path in paths
        for method in paths[path]
    }
    assert routes == set(WHO_MAY)


@pytest.mark.parametrize("route", WHO_MAY)
def test_a_route_is_only_for_those_in_the_table(club, route):
    id = {"games": club.game["id"], "competitions": club.id, "players": club.ids["Di"]}
    names = {"name": "games", "key": "a", "player": "Ann", "fixture": "1v2"}
    method, path = route.format(id=id.get(route.split("/")[1], "none"), **names).split()
    path += "?dry_run=true" * path.endswith("erase")
    body = point(1) if path.endswith(("/commands", "/1v2")) else None
    assert set(club.keys) == ALL

    may = WHO_MAY[route][club.is_private]
    appends = club.service.client.status()["appends"]
    refused = {who: club.ask(who, method, path, body).status_code for who in ALL - may}
    assert refused == {who: 403 if club.keys[who] else 401 for who in refused}
    assert club.service.client.status()["appends"] == appends
    allowed = {who: club.ask(who, method, path, body).status_code for who in may}
    assert {who: status for who, status in allowed.items() if status in (401, 403, 500)} == {}


def test_a_fixtures_key_and_a_member_only_score_and_another_games_key_keeps_all(club):
    friendly = club.service.client.open(**match())
    mends = [rename("Bea", "Cy"), {"type": "amend", "title": "Final"}, VOID]
    for who, game, status in (
        ("scorer", club.game, 403),
        ("member", club.game, 403),
        (friendly["scorer_key"], friendly, 200),
    ):
        path = f"/games/{game['id']}/commands"
        assert [club.ask(who, "POST", path, it).status_code for it in mends] == [status] * 3


def test_a_members_events_name_them_and_no_key_is_anywhere(club):
    client, path = club.service.client, f"/competitions/{club.id}/fixtures/3v1"
    game = club.ask("member", "POST", path, result("6-4 6-4")).json()
    assert "scorer_key" not in game
    club.ask("other member", "POST", path, {"type": "confirm"})
    assert [it["by"] for it in client.events(game["id"])] == [
        club.ids[it] for it in ("Ann", "Ann", "Cy")
    ]
    assert club.ask("member", "POST", path, UNDO).json()["code"] == "result_is_answered"
    shown = [
        club.ask("token", "GET", it).text
        for it in ("/export", "/feed?limit=1000", f"/competitions/{club.id}/receipt")
    ]
    shown = "".join([*shown, club.service.log.read_text()])
    assert [who for who, key in club.keys.items() if key and who != "wrong" and key in shown] == []


def test_a_revoked_link_says_so_and_ends_what_it_follows(club):
    key = club.service.client.member_key("Bea")
    headers = {"Authorization": f"Bearer {key}"}
    assert club.ask(key, "GET", "/access").json()["member"]["name"] == "Bea"
    with club.service.http.stream("GET", "/feed/live", headers=headers) as live:
        new = club.service.json("players", "revoke", "Bea")
        assert club.is_private is False or live.read()
    assert (
        club.ask(key, "POST", f"/competitions/{club.id}/fixtures/1v2", []).json()["code"]
        == "key_revoked"
    )
    assert new == club.service.json("players", "link", "Bea")
    for works in (new["key"], club.keys["member"]):
        assert (
            club.ask(works, "POST", f"/competitions/{club.id}/fixtures/1v2", []).status_code == 200
        )


def test_a_private_service_makes_a_token_and_shows_its_page_to_anyone(tmp_path):
    with Service(tmp_path / "data", "--private", with_redis=False) as service:
        assert "#token=" in service.banner["links"][0]
        assert [httpx.get(service.url + path).status_code for path in ("/me", "/api/v1/games")] == [
            200,
            401,
        ]
        assert service.http.head("/games").status_code == 401
        assert scorelog("games", "--data", service.data).returncode == 0


def test_a_caller_is_told_only_of_an_undo_that_they_may_make(club):
    client = club.service.client
    game = client.open(**real_dice(players=["Ann", "Bea"]), commands=turn("11123", "ones"))["id"]

    def undoable(key, query=""):
        event = club.ask(key, "GET", f"/games/{game}/undoable{query}").json()["event"]
        return event and event["type"]

    keys = ["token", client.scorer_key(game, 1), client.scorer_key(game, 2)]
    assert [undoable(key) for key in keys] == ["BoxScored", "BoxScored", None]
    assert undoable("token", "?expected_version=2") is None
    client.submit(game, [UNDO, UNDO])
    assert undoable("token") is None


def test_a_players_undo_takes_back_only_the_change_that_was_shown(club):
    client = club.service.client
    id = client.register("Eve")["id"]
    shown = client.merge_player(id, "Eva")
    assert (shown["other_names"], shown["last_change"]["other"]) == (["Eva"], "Eva")
    renamed = client.change_player(id, name="Evi")
    assert renamed["last_change"] == {"type": "change", "other": "Eve", "version": 3}
    stale = f"/players/{id}/undo?expected_version={shown['last_change']['version']}"
    assert club.ask("token", "POST", stale).json()["code"] == "version_conflict"
