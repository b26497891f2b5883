"""A club's season, through the command line and the API."""

import csv
import io
import json
import sys

import pytest
from pyarrow import parquet

from scorelog.cli.parquet import write_parquet
from scorelog.domain.errors import NotFound, Refused, Unavailable
from tests.support.forging import event, forged
from tests.support.processes import Service, scorelog
from tests.support.stories import match, points, real_dice, result, turn

HEADER = "Competition,Date,Round,Winner,Loser,Score\n"
SEASON = [
    "Cup,2026-05-01,RR,Ann,John,6-4 6-4",
    "Cup,2026-05-02,RR,Bea,Ann,7-6 3-6 [10-8]",
    "Cup,2026-05-03,RR,John,Bea,6-1 6-2",
    "Cup,2026-05-04,RR,Cy,Bea,6-3 2-0 ret.",
    "Cup,2026-05-05,F,John,Ann,7-5 7-5",
]


def imported(service, rows):
    return service.run("import", "-", input=HEADER + "\n".join(rows)).stdout.splitlines()[-1]


def tables_of(client):
    """Without the ids, which differ from store to store."""
    cup = client.value("standings", "Cup", fresh=True)
    return {
        "groups": cup["groups"],
        "knockout": [
            played | {"game": None} for one in cup["knockout"] for played in one["matches"]
        ],
        "ratings": client.value("ratings", "tennis", fresh=True),
        "records": {player["name"]: player["record"] for player in client.players()},
        **{
            projection: {
                i["key"]: i["value"]
                for i in client.projection(projection, fresh=True)
                if i["key"][:2] != "p-"
            }
            for projection in ("careers", "head-to-head")
        },
    }


def test_a_season_with_slips_ends_as_the_season_entered_rightly(tmp_path):
    with Service(tmp_path / "right", with_redis=False) as right:
        for name in ("John", "Bea"):
            right.client.register(name)
        assert imported(right, SEASON).startswith("5 imported")
        assert imported(right, SEASON).startswith("0 imported, 5 stored already")
        expected = tables_of(right.client)

    with Service(tmp_path / "slips", token="secret") as club:
        client, in_cup = club.client, ("--competition", "Cup", "--date")
        bea = client.register("Bea")["id"]
        imported(
            club, [SEASON[1], SEASON[2].replace("John", "Jonh"), SEASON[4].replace("John", "JOHN")]
        )
        twin = club.run("players", "add", "bea", "--json")
        assert bea in json.loads(twin.stdout)["warnings"][0]
        twin = json.loads(twin.stdout)["id"]
        club.json(
            "tennis",
            "result",
            "Si",
            twin,
            "6-3 2-0 ret.",
            "--retired",
            2,
            "--game",
            "si",
            *in_cup,
            "2026-05-04",
        )
        club.json(
            "tennis", "result", "Cy", "Ann", "6-0", "6-0", "--game", "oops", *in_cup, "2026-05-02"
        )
        client.run({"type": "simulate", "players": [bea, "weak"]})
        for game in ("si", "oops"):
            with (tmp_path / game).open("wb") as receipt:
                client.export(receipt, game)
        assert tables_of(client) != expected
        with pytest.raises(Refused, match=twin):
            client.player("Bea")

        club.json("void", "oops")
        club.json("rename", "si", "Si", "Cy")
        client.register("Johnny")
        club.json("players", "change", "johnny", "--name", "John")
        for one, other in (("John", "Jonh"), (bea, "Bea"), (bea, twin)):
            club.json("players", "merge", one, other)
        client.open(
            **match(
                "best-of-3",
                players=["Ann", "John"],
                id="late",
                competition="Cup",
                date="2026-05-01",
            )
        )
        client.submit("late", points("2222"))
        club.json("tennis", "correct", "late", "5-4", "--points", "30-15")
        club.json("tennis", "result", "--game", "late", "6-4 6-4")
        club.settle()

        mended = tables_of(client)
        for tables in (mended, expected):  # The four points that were scored are in two careers.
            for career in tables["careers"].values():
                career["tennis"] = {
                    name: career["tennis"][name] for name in ("wins", "losses", "sets", "tiebreaks")
                }
        assert mended == expected
        assert club.json("players", "show", "BEA") == client.player(twin)
        assert [game["id"] for game in client.games(voided=True)] == ["oops"]
        assert client.run({"type": "verify"})["problems"] == []
        for game in ("si", "oops"):
            assert (
                scorelog("verify", tmp_path / game, "--key", client.signing_key()).returncode == 0
            )


def test_a_mistyped_id_or_filter_is_warned_of(service):
    client = service.client
    typo = client.register("Typo")["id"][:-1]
    with pytest.raises(NotFound, match="mistyped id"):
        client.player(typo)
    for reply in (
        service.http.get("/games", params={"player": typo}).json(),
        client.open("tennis", players=[typo, "Bea"]),
        client.register(typo),
    ):
        assert "mistyped id" in reply["warnings"][0]
    assert 'mean "player"' in service.http.get("/games?plyer=Ann").json()["warnings"][0]
    assert 'mean "game"' in service.http.get("/feed?gmae=m").json()["warnings"][0]
    for path in ("/tables/games.csv?plyer=Ann", "/games?from=2026-02-01&to=2026-01-01"):
        assert service.http.get(path).status_code == 422


def test_a_repeated_filter_means_any_of_its_values(service):
    client = service.client
    for id, players in (("any-1", "Uma Vic"), ("any-2", "Vic Wes"), ("any-3", "Wes Xia")):
        client.open(**match(id=id, players=players.split(), title="AnyOf", competition=id))
    client.open("yahtzee", id="any-4", players=["Uma"])
    client.open("dice", id="any-5")
    client.register("Yve")
    client.void("any-3")
    service.settle()

    def found(query, limit=1):
        page = service.http.get(f"/games?{query}&limit={limit}").json()
        more = found(f"{query}&cursor={page['next']}") if page["next"] else ""
        return "".join(game["id"][-1] for game in page["items"]) + more

    assert found("player=Uma&player=Wes") == "421"
    assert found("player=Uma&kind=&kind=yahtzee") == "4"
    assert found("player=Uma&kind=tennis&kind=yahtzee") == "41"
    assert found("player=Uma&player=Vic&opponent=Vic&opponent=Xia") == "1"
    assert found("q=anyof&voided=true&voided=false") == "321"
    assert found("competition=any-1&competition=any-2&finished=true&finished=false") == "21"
    listed = service.json("games", "--player", "Uma", "--kind", "tennis", "--kind", "yahtzee")
    assert [game["id"] for game in listed["items"]] == ["any-4", "any-1"]
    rows = client.rows("games", player=["Uma", "Wes"])
    assert [row["game"] for row in rows] == ["any-4", "any-2", "any-1"]
    chosen = [word for n in "145" for word in ("--game", f"any-{n}")]
    fed = service.run("feed", *chosen, "--kind", "tennis", "--kind", "dice").stdout
    assert [line.split()[1] for line in fed.splitlines()] == ["any-1", "any-5"]
    assert {"dice", "player"} == {event["kind"] for event in client.feed(kind=["dice", "player"])}
    many = {"player": list(map(str, range(30))), "opponent": list(map(str, range(30)))}
    assert service.http.get("/games", params=many).json()["code"] == "too_many_filters"


def test_a_stored_simulation_of_format_1_counts_nowhere(tmp_path):
    opening = {"kind": "tennis", "sides": [[{"name": "Ann"}], [{"name": "weak"}]], "format": "GAME"}
    opening |= {"first_server": 1, "serve_chances": [0.5, 0.5], "title": "Simulation, seed 7"}
    events = [event("MatchOpened", **opening), *[event("PointWon", winner=1)] * 4]
    with Service(tmp_path / "data", with_redis=False) as service:
        client = service.client
        client.restore(io.BytesIO(forged(events, "export")))
        assert client.game("m", min_version=5)["state"]["simulated"]
        assert client.register("Ann")["record"]["tennis"]["wins"] == 0
        assert [list(client.projection(name, fresh=True)) for name in ("careers", "ratings")] == [
            [],
            [],
        ]


def test_tables_hold_the_chosen_games_as_csv_and_parquet(service, tmp_path):
    client, name = service.client, "=Tablé"
    client.open(
        **match("one-set", players=[name, "Bea"], date="2026-05-01"),
        commands=[*points("12"), result("6-4")],
    )
    seats = [{"name": name, "cards": "AsAh", "bet": 5}, {"cards": "KsKh", "bet": 5}]
    client.open(
        "poker",
        rules="holdem",
        commands=[{"type": "showdown", "board": "2c7d9hJs3s", "seats": seats}],
    )
    client.open(**real_dice(players=[name]), commands=turn("12345", "chance"))
    service.settle()

    def column(table, column):
        text = service.http.get(f"/tables/{table}.csv", params={"q": "=table"}).content
        return [row[column] for row in csv.DictReader(io.StringIO(text.decode("utf-8-sig")))]

    assert column("games", "score") == ["", "", "'6-4"]
    assert (column("points", "player1"), column("points", "points2")) == (
        [f"'{name}"] * 2,
        ["0", "15"],
    )
    assert (column("showdowns", "net"), column("rolls", "die5")) == (["5", "-5"], ["5"])

    service.json("table", "games", tmp_path / "g.csv", "--player", name)
    assert (tmp_path / "g.csv").read_bytes() == service.http.get(
        "/tables/games.csv?q==table"
    ).content
    service.json("table", "games", tmp_path / "g.parquet", "--player", name, "--to", "2026-05-01")
    [row] = parquet.read_table(tmp_path / "g.parquet").to_pylist()
    assert (row["winner"], row["score"], row["date"].day, row["finished"]) == (name, "6-4", 1, True)
    assert "scorelog table" in service.run("export", tmp_path / "x.csv").stderr


def test_parquet_without_pyarrow_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(Unavailable, match="pip install pyarrow"):
        write_parquet(iter([]), {}, io.BytesIO())


def test_merging_two_who_have_met_is_warned_of(service):
    client = service.client
    game = client.open(**match(players=["Rival", "Other rival"]), commands=[result("6-0 6-0")])[
        "id"
    ]
    client.register("Rival")
    service.settle()
    assert game in client.merge_player("rival", "other rival")["warnings"][0]
    assert client.undo_player("Rival")["record"]["tennis"] == {"wins": 1, "losses": 0, "ties": 0}


def test_merging_a_name_that_no_game_has_is_warned_of(service):
    client = service.client
    client.open(**match(players=["Speltt", "Somebody"]))
    client.register("Spelt")
    service.settle()
    assert client.merge_player("Spelt", "speltt")["warnings"] == []
    assert client.merge_player("Spelt", "Spellt")["warnings"] == [
        'No game has the name "Spellt". If it is mistyped, undo this.'
    ]


def test_a_players_rating_is_given_after_each_match(service):
    client = service.client
    for day, players in [("03", ["Rita / R", "Sam"]), ("01", ["Tom", "rita / r"])]:
        client.open(**match(players=players, date=f"2026-05-{day}"), commands=[result("6-0 6-0")])
    found = service.json("rating", "RITA / R")["items"]
    assert [(one["opponent"], one["won"]) for one in found] == [("Tom", False), ("Sam", True)]
    rated = client.call("GET", "/projections/ratings/tennis")["value"]
    [now] = [row["rating"] for row in rated if row["player"].lower() == "rita / r"]
    assert [one["rating"] for one in found] == [1434.337, now]


def test_shakers_and_one_off_comparisons_can_be_listed_apart(service):
    client, compare = service.client, {"type": "compare", "hands": ["AS 2H 3C 4D 5D"] * 2}
    casual = {client.open("dice")["id"], client.open("poker", commands=[compare])["id"]}
    others = {client.open("poker")["id"], client.open(**match())["id"]}
    service.settle()
    for wanted, expected in ((True, casual), (False, others)):
        assert {game["id"] for game in client.games(casual=wanted)} & (casual | others) == expected
