"""Plug-ins in real processes."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from scorelog.domain.errors import Crashed, NotFound, Refused, Unavailable, Unreadable
from tests.support import duel
from tests.support.needs import ROOT
from tests.support.processes import SCORELOG, Process, Service, environment, eventually, scorelog
from tests.support.stories import UNDO, match, points, roll

COIN = ("--plugin", "tests.support.coin")
TOSS = {"type": "toss"}
FAULTY = """
import time
from scorelog.domain.projection import Projection
from scorelog.services.plugins import Plugin

def broken(name, contribute):
    return Projection(name=name, kinds=["dice"], contribute=contribute, initial=0, evolve=max)

PLUGIN = Plugin(
    projections=[broken("raises", lambda game: 1 / 0), broken("hangs", lambda _: time.sleep(999))]
)
"""


@pytest.fixture(scope="module", autouse=True)
def _from_the_root():
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(ROOT)
        yield


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("coin") / "data", *COIN) as running:
        yield running


def test_a_plugin_brings_a_game_a_command_a_layout_and_a_route(api):
    api.client.open("coin", id="flip", commands=[TOSS])
    assert api.run("coin", "toss", "flip", *COIN).stdout.startswith("OO\n")
    api.client.submit("flip", TOSS)
    with pytest.raises(Refused) as refusal:
        api.client.submit("flip", TOSS)
    assert (refusal.value.code, refusal.value.params) == ("coin_done", {"heads": 3})
    assert api.client.call("GET", "/coin/odds", tosses=4) == 0.25
    schemas = httpx.get(f"{api.url}/openapi.json").json()["components"]["schemas"]
    assert {"OpenCoin", "Toss", "Divide"} <= schemas.keys()
    assert "heads_is" in schemas["Import"]["properties"]


def test_a_plugin_brings_a_file_form_with_its_own_flag(api):
    record = api.json("import", "-", "--heads-is", "K", *COIN, input="K\nT\nK\n")
    assert record["game"]["state"]["summary"] == "2 heads"


def test_a_plugin_brings_a_job_and_a_bug_is_neither_a_refusal_nor_damage(api):
    assert api.client.run({"type": "divide", "by": 4}) == 3
    with pytest.raises(Crashed, match="ZeroDivisionError"):
        api.client.run({"type": "divide", "by": 0})
    with pytest.raises(Crashed, match="complex is not JSON"):
        api.client.run({"type": "divide", "by": -1})
    with pytest.raises(Crashed, match="bug") as crash:
        api.client.call("GET", "/coin/odds", tosses=0)
    assert not isinstance(crash.value, Unreadable | Refused)


def test_a_command_says_so_if_the_running_service_lacks_its_plugin(api, service):
    assert 'lacks the plug-in "tests.support.coin"' in service.run("open", "coin", *COIN).stderr
    assert api.run("open", "coin", *COIN).stderr == ""


def test_projections_are_read_by_route_client_and_command(api):
    names = ["Ann / Amy?", "..", "Zoë #1"]
    for name in names:
        api.client.open(**match("GAME", players=[name, "Bea"]), commands=points("1111"))
        [row] = api.client.value("head-to-head", name, fresh=True)
        assert row == {"kind": "tennis", "opponent": "Bea", "wins": 1, "losses": 0}
    page = api.http.get("/projections/careers", params={"limit": 3}).json()
    rest = api.http.get("/projections/careers", params={"cursor": page["next"]}).json()
    assert [item["key"] for item in page["items"] + rest["items"]] == sorted([*names, "Bea"])
    assert api.json("query", "careers")["items"] == list(api.client.projection("careers"))
    assert api.json("query", "careers", "Bea")["value"]["tennis"]["losses"] == 3
    assert [p["name"] for p in api.json("query")["items"]] == [
        "careers",
        "head-to-head",
        "ratings",
        "sixes",
        "standings",
        "winnings",
    ]
    metrics = httpx.get(f"{api.url}/metrics").text
    assert 'scorelog_projection_behind{projection="careers"} 0.0' in metrics
    for name, key, because in (("carers", "Bea", 'mean "careers"'), ("careers", "Cy", "nothing")):
        with pytest.raises(NotFound, match=because):
            api.client.value(name, key)


def test_readers_see_no_error_and_no_step_back_while_a_projection_is_rebuilt(api):
    api.client.open("dice", id="den", commands=[roll("61234")])
    seen = [api.client.value("sixes", "all", fresh=True)]
    with ThreadPoolExecutor() as threads:
        job = {"type": "replay", "projection": "sixes"}
        rebuilds = threads.submit(lambda: [api.client.run(job) for _ in range(5)])
        while not rebuilds.done():
            api.client.submit("den", roll("61234"))
            seen.append(api.http.get("/projections/sixes/all").json()["value"])
    assert (len(rebuilds.result()), seen) == (5, sorted(seen))
    api.client.submit("den", UNDO)
    assert api.client.value("sixes", "all", fresh=True) == len(seen) - 1


def test_a_worker_without_the_plugin_undoes_nothing_and_is_warned_of(api):
    command = [SCORELOG, "worker", "--redis", api.banner["redis"]]
    with Process(command, env=environment(), stdout=subprocess.DEVNULL):
        [warning] = eventually(lambda: api.client.status()["warnings"])
        assert "lacks the game coin (revision 1), the plug-in tests.support.coin" in warning
        eventually(lambda: all(q["workers"] == 2 for q in api.client.status()["queues"].values()))
        game = api.client.open("coin")
        for _ in range(4):
            game = api.client.submit(game["id"], {"type": "toss", "heads": False})
            assert api.client.game(game["id"], min_version=game["version"]) == game
            assert api.client.run({"type": "replay"})["stuck"] == 0
            assert api.client.game(game["id"]) == game
        assert api.client.run({"type": "verify"})["ok"]
    eventually(lambda: not api.client.status()["warnings"])


def test_projections_that_raise_or_hang_hold_up_no_other(tmp_path):
    (tmp_path / "faulty.py").write_text(FAULTY)
    with Service(tmp_path / "data", "--plugin", tmp_path / "faulty.py", *COIN) as service:
        client = service.client

        def stuck():
            return {p["name"]: p["stuck"] for p in client.projections() if p["stuck"]}

        client.open("dice", id="den", commands=[roll("66612")])
        assert client.value("sixes", "all", fresh=True) == 3
        assert "hangs" not in stuck()
        eventually(lambda: stuck().keys() == {"raises", "hangs"})
        done = service.run("query", "hangs")
        assert (done.returncode, done.stderr.strip()) == (1, stuck()["hangs"])
        assert stuck()["raises"] in service.run("status").stdout
        with pytest.raises(Unavailable) as refusal:
            client.run({"type": "replay", "projection": "raises"})
        assert refusal.value.params == {"projection": "raises", "game": "den"}


@pytest.mark.parametrize("with_redis", [True, False])
def test_a_folder_opens_without_its_plugin_and_again_with_it(tmp_path, with_redis):
    def run(*args):
        done = scorelog(*args, "--data", tmp_path / "data", with_redis=with_redis)
        assert done.returncode == 0, done.stderr
        return done.stdout

    run("open", "coin", "--id", "flip", *COIN)
    assert 'no plug-in brings its kind of game, "coin"' in run("games")
    run("export", tmp_path / "backup.jsonl")
    assert "CoinOpened" in (tmp_path / "backup.jsonl").read_text()
    assert "0 heads" in run("games", *COIN)


@pytest.mark.parametrize("with_redis", [True, False])
def test_a_start_with_a_mended_plugin_puts_every_figure_right(tmp_path, monkeypatch, with_redis):
    def started():
        return Service(tmp_path / "data", "--plugin", "tests.support.duel", with_redis=with_redis)

    def figures(client):
        [row] = client.value("head-to-head", "Ann", fresh=True)
        return client.value("hits", "all", fresh=True), row["wins"], client.status()["stuck_games"]

    with started() as service:
        for id, second in (("plain", duel.HIT), ("lucky", duel.LUCKY)):
            service.client.open("duel", id=id, commands=[duel.HIT, second, duel.HIT])
        assert service.client.submit("plain", duel.WAIT)["version"] == 4
    monkeypatch.setenv("DUEL_REVISION", "2")
    monkeypatch.setenv("DUEL_BROKEN", str(tmp_path))
    with started() as service:
        assert figures(service.client) == (4, 1, 1)
        assert '"lucky"' in service.http.get("/projections/hits/all").json()["warnings"][0]
        assert "leaves out stuck games" in service.run("query", "head-to-head").stderr
        assert "leaves out 1 stuck game" in service.run("status").stdout
        assert "1 stuck game" in service.run("table", "games", "-").stderr
        assert "Records leave out" in service.client.register("Cy")["warnings"][0]
        assert 'duel.py", line' in service.log.read_text(), "the traceback"
        done = service.run("export", tmp_path / "backup", "--plugin", "tests.support.duel")
        assert (done.returncode, "ZeroDivisionError('no luck')" in done.stderr) == (0, True)
    monkeypatch.delenv("DUEL_BROKEN")
    with started() as service:
        assert figures(service.client) == (6, 2, 0)
        assert "warnings" not in service.http.get("/projections/hits/all").json()
        service.json("export", tmp_path / "receipt", "--game", "lucky")
    last = scorelog("verify", tmp_path / "receipt").stdout.splitlines()[-1]
    assert "not their rules: the plug-in is missing" in last


@pytest.mark.parametrize(
    ("source", "because"),
    [
        (None, "No module named 'mine'"),
        ("import nowhere", "No module named 'nowhere' (FILE, line 1)"),
        ("def (", "SyntaxError"),
        ("raise SystemExit", "SystemExit"),
        ("", "has no PLUGIN = Plugin(...) in FILE"),
        ("PLUGIN = Plugin(games='scorelog.domain.dice:GAME')", "games takes a list"),
        ("PLUGIN = Plugin(games=['scorelog.domain.dice:GAME'])", 'the kind of game "dice"'),
        ("PLUGIN = Plugin(routes=['scorelog.plugins.poker.routes:router'])", "the route"),
    ],
)
def test_a_broken_plugin_stops_the_start_with_one_line(tmp_path, monkeypatch, source, because):
    monkeypatch.chdir(tmp_path)
    if source is not None:
        (tmp_path / "mine.py").write_text(f"from scorelog.services.plugins import Plugin; {source}")
    done = scorelog("serve", "--port", 0, "--data", "data", SCORELOG_PLUGINS="mine")
    [line] = done.stderr.splitlines()
    assert (done.returncode, line.startswith('The plug-in "mine" ')) == (1, True)
    assert because.replace("FILE", str(tmp_path / "mine.py")) in line
