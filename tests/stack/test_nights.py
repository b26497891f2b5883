"""Poker nights through the command line: sheets beside typed nights, a season, and erasing."""

import io

import pytest

from tests.importers.test_club_sheets import SHEETS
from tests.importers.test_ledgers import SEASON
from tests.support.needs import ROOT
from tests.support.processes import Service
from tests.support.stories import CLOSE, buy_in, cash_out, night, played


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("nights") / "data", token="t") as service:
        yield service


def imported(service, text, **options):
    job = {"type": "import", "upload": service.client.upload(io.BytesIO(text.encode()))}
    return [record["status"] for record in service.client.run(job | options)["records"]]


def board(service, season):
    return {it["player"]: it["net"] for it in service.client.value("winnings", season, fresh=True)}


def test_an_export_that_was_read_in_units_is_put_right_and_stored_once(host):
    first = host.run("import", SHEETS / "night.csv")
    assert "For cents, give --cents and --update." in first.stderr
    assert "1 different" in host.run("import", SHEETS / "night.csv", "--cents").stdout
    flags = ("--cents", "--currency", "usd", "--competition", "Online")
    assert "1 updated" in host.run("import", SHEETS / "night.csv", *flags, "--update").stdout
    assert "0 imported, 1 stored already" in host.run("import", SHEETS / "night.csv", *flags).stdout
    assert board(host, "Online") == {"Ann": "42.50", "Di": "7.50", "Cy": "-20.00", "Bea": "-30.00"}
    [game] = host.client.games(competition="Online")
    assert "Bea pays Ann 30.00 USD." in host.run("show", game["id"]).stdout


def test_a_sheet_beside_a_typed_night_is_mended_merged_and_erased(host):
    client, season = host.client, {"competition": "Winter"}
    typed = [buy_in("ann", "40"), buy_in("Zoë"), cash_out("Ann", "52.5"), cash_out("Zoë", "7.5")]
    client.open(**night(date="2026-01-16", **season), commands=[*typed, CLOSE])
    host.settle()
    assert imported(host, SEASON, **season) == ["duplicate", "imported"]
    mended = SEASON.replace("Ann,1000,0", "Ann,100,0").replace("1040.25", "140.25")
    assert imported(host, mended, **season) == ["duplicate", "different"]
    assert imported(host, mended, update=True, **season) == ["duplicate", "updated"]
    assert board(host, "winter") == {"Zoë": "107.75", "Cy": "-20.25", "ann": "-87.50"}
    client.run({"type": "take_back", "id": "last"})
    assert board(host, "winter")["Zoë"] == "1007.75"

    client.merge_player(client.register("Anne")["id"], "Ann")
    client.erase_player("Zoë")
    assert imported(host, mended, update=True, **season) == ["duplicate", "updated"]
    assert board(host, "winter") == {"Former player 1": "107.75", "Cy": "-20.25", "Anne": "-87.50"}
    client.export(backup := io.BytesIO())
    assert "Zoë".encode() not in backup.getvalue()
    assert client.run({"type": "verify"})["problems"] == []


def test_a_range_is_asked_for_on_the_command_line(host):
    assert "45.70%" in host.run("poker", "equity", "AcKc", "TT+,AQs+,AKo").stdout


def test_an_older_plugin_keeps_the_names_that_the_ledger_has_too(tmp_path):
    (tmp_path / "mine.py").write_text("""
from dataclasses import replace
from typing import Literal
from scorelog.plugins import Layout, Plugin, Projection, Value, TableForm
from tests.support.coin import COIN, OpenCoin

class Mine(OpenCoin):
    kind: Literal["ledger"] = "ledger"

class Options(Value):
    cents: int | None = None

def flags(session, cents: int = 0):
    return {}

COUNT = Projection(
    name="winnings", kinds=None, contribute=lambda game: {"all": 1}, initial=0, evolve=int.__add__
)
PLUGIN = Plugin(
    games=[replace(COIN, opening=Mine)], projections=[COUNT], layouts=[Layout(kind="ledger")],
    forms=[TableForm(description="", columns={"x"}, read=print, options=Options)],
    import_flags=[flags],
)
""")
    env = {"PYTHONPATH": str(ROOT), "SCORELOG_PLUGINS": str(tmp_path / "mine.py")}
    with Service(tmp_path / "data", env=env) as service:
        service.client.open("ledger", commands=[{"type": "toss"}])
        assert service.client.value("winnings", "all", fresh=True) == 1
        assert list(service.client.projection("careers", fresh=True)) == []
        assert service.run("import", "--help", **env).returncode == 0


def test_a_night_that_may_be_a_stored_one_is_recognised_or_told_of(host):
    def told(text, **options):
        job = {"type": "import", "upload": host.client.upload(io.BytesIO(text.encode()))}
        [record] = host.client.run(job | {"currency": "EUR"} | options)["records"]
        return record["status"], record.get("code")

    def sheet(date="2025-05-02", title="Early", kim=(20, 30), lou=(20, 10)):
        rows = [f"{date},{title},{name},{a},{b}" for name, (a, b) in (("Kim", kim), ("Lou", lou))]
        return "\n".join(["date,title,player,buy-in,cash-out", *rows])

    assert told(sheet()) == ("imported", None)
    assert told(sheet(title="Late"), dry_run=True) == ("imported", "like_another_night")
    assert told(sheet(date="2025-05-03"), dry_run=True) == ("imported", "like_another_night")
    assert told(sheet(kim=(40, 50)), update=True) == ("updated", "result_differs")
    assert told("date,player,net\n2025-05-02,Kim,12\n,Lou,-12", update=True)[0] == "updated"
    [game] = host.client.games(player="Kim")
    assert [(it["bought_in"], it["cashed_out"]) for it in game["state"]["players"]] == [
        ("40.00", "52.00"),
        ("20.00", "8.00"),
    ]
    export = "player_nickname,session_start_at,buy_in,buy_out\n"
    export += "Kim,2025-05-03T00:10:00Z,40,52\nLou,2025-05-03T00:12:00Z,20,8"
    assert told(export) == ("duplicate", None)


def test_players_who_are_merged_during_a_night_are_one_when_it_closes(host):
    client = host.client
    id = client.open(**night(), commands=played(Jon=25, Jonny=5, Max=30))["id"]
    client.merge_player(client.register("Jon")["id"], "Jonny")
    state = client.submit(id, CLOSE)["state"]
    assert state["payments"] == [{"from": "Jon", "to": "Max", "amount": "10.00"}]
    assert state["net"] == {"Jon": "-10.00", "Max": "10.00"}
    client.erase_player("Jon")
    assert [*client.game(id)["state"]["net"].values()] == ["-10.00", "10.00"]
    assert client.run({"type": "verify"})["problems"] == []
    assert len(client.undo(id)["state"]["net"]) == 3
