"""Writes the fixtures of the current format. Once released, they are never written again."""

import json
import shutil
import tempfile
from pathlib import Path

from scorelog.domain.poker import rule_set
from scorelog.services.client import Client
from scorelog.services.store.records import FORMAT_VERSION
from tests.support.club import BOXES, CLUB_POINTS, EVERY_DECISION, names
from tests.support.processes import Service, eventually
from tests.support.stories import (
    CLOSE,
    UNDO,
    VOID,
    buy_in,
    doubles,
    games,
    match,
    night,
    played,
    point,
    points,
    real_dice,
    rename,
    result,
    score,
    turn,
)

JONS = ("Jon", "Jonny")
ROLL = {"type": "roll", "salt": "é"}


def play_every_kind_of_event(client):
    zoe = client.register("Zoë", gender="female", skill="strong")["id"]
    client.open(**match("GAME", id="game", players=[zoe, "Bea"]), key="opening")
    client.submit("game", [*points("1112"), UNDO, point(1, "ace")], key="points")
    joined = {
        "start": {"score": "7-6(2) 1-0", "points": ["15", "0"]},
        "title": "Final",
        "date": "2026-05-23",
    }
    calls = [
        {"type": "server", "side": 2, "player": 2},
        {"type": "receivers", "side": 1, "deuce_court": 2},
        *({"type": "fault"}, {"type": "suspend"}, {"type": "resume"}),
        {"type": "penalty", "side": 1, "penalty": "point"},
    ]
    ending = [{"type": "abandon"}, UNDO, {"type": "retire", "side": 2}]
    client.open(
        **doubles("doubles", id="doubles", **joined), commands=[*calls, *games("1"), *ending]
    )
    seats = [
        {"name": zoe, "cards": "As2sKhKd", "bet": 9, "ante": 1},
        {"cards": "Ah2hJc7c", "bet": 20},
        {"bet": 4, "folded": True},
    ]
    hands = [
        {"type": "compare", "hands": ["AS 2H 3C 4D 5D", "KS KH 2C 7D 9D"]},
        {"type": "showdown", "board": "3c 4d 8h Ks Qd", "seats": seats, "dead": 1},
        {"type": "close"},
    ]
    client.open("poker", id="table", rules=rule_set("omaha-hi-lo").model_dump(), commands=hands)
    short = {"type": "showdown", "seats": [{"ante": 2}, {"ante": 5, "bet": 1, "folded": True}]}
    client.open(
        "poker", id="dated", date="2026-01-02", commands=[short, {"type": "amend", "title": "Late"}]
    )
    slips = [
        *(buy_in("Di"), {"type": "remove", "player": "Di"}, CLOSE | {"share": "winners"}),
        *({"type": "reopen"}, {"type": "totals", "player": zoe, "bought_in": "20.50"}),
        *({"type": "amend", "currency": "USD"}, CLOSE | {"share": "equally"}),
    ]
    opening = night(id="night", competition="Fridays", usual_buy_in="20")
    client.open(**opening, commands=[buy_in(zoe), *played(Ann=45, Bea=14), *slips])
    client.open(**night(id="joined"), commands=played(Jon=25, Jonny=15))
    client.merge_player(client.register("Jon")["id"], "Jonny")
    client.submit("joined", CLOSE)
    hands = [{"type": "showdown", "seats": [{"name": it}, short["seats"][1]]} for it in JONS]
    client.open("poker", id="joined-table", commands=hands)
    client.submit("joined-table", CLOSE)
    served = {"type": "correct", "score": "2-1", "server": 2, "player": 2}
    client.open(**doubles(id="served"), commands=[served])
    told_apart = [rename("Sam", "Samira") | {"which": 2}, {"type": "give_up", "seat": 1}]
    client.open(**real_dice(players=["Sam", "Sam"]), id="namesakes", commands=told_apart)
    mends = [{"type": "correct", "score": "6-4"}, result("6-4 7-6"), rename("Ann", "Amy"), VOID]
    client.open(**match(id="mended", competition="Cup", group="A", round="RR"), commands=mends)
    amendment = {"type": "amend", "date": "2026-05-02", "round": None, "format": "grand-slam-3"}
    again = [result("6-4 6-4"), amendment, result("6-4 3-6 10-7", format="best-of-3-tb10")]
    client.open(**match(id="amended", round="F"), commands=again)
    client.merge_player(client.change_player(zoe, gender=None)["id"], "Zoe")
    client.open("dice", id="shaker", commands=[{"type": "roll"}])
    client.open(
        **real_dice(), id="pad", commands=[*turn("66666", "yahtzee"), *turn("22222", "twos")]
    )
    client.open("yahtzee", id="unfinished", players=["Ann"], commands=[ROLL])
    client.open(
        "yahtzee",
        id="revealed",
        players=["Ann", "Coach"],
        computers=[2],
        commands=[ROLL, score("chance")],
    )
    eventually(lambda: client.game("revealed")["state"]["round"] == 2, 120)
    client.submit("revealed", {"type": "give_up"})
    client.create_competition("Boxes", "tennis", groups=BOXES, points=CLUB_POINTS)
    client.play_fixture("boxes", "2v3", result("6-4 3-6 7-5"), date="2026-01-12")
    client.organise("boxes", EVERY_DECISION)
    client.create_competition(
        "Open", "tennis", knockout={"entrants": names(5), "third_place": True}
    )
    client.create_competition("Finals", "yahtzee", groups=BOXES, knockout={"qualify": 2})

    client.create_competition("Members", "tennis", groups={"A": ["Kim", "Lou", "Max Gone"]})
    for name in ("Kim", "Lou"):
        client.register(name)
    for name, command in (
        ("Kim", result("6-4 6-4")),
        ("Lou", {"type": "dispute"}),
        ("Lou", {"type": "confirm"}),
    ):
        with Client(client.url, client.member_key(name)) as member:
            member.play_fixture("members", "1v2", command)
    client.revoke_member_key("Kim")
    client.play_fixture("members", "3v1", result("6-4 6-4"))
    client.erase_player("Max Gone")


def main():
    target = Path(__file__).with_name(str(FORMAT_VERSION))
    target.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        with Service(Path(scratch, "journal"), with_redis=False, token="t") as service:
            play_every_kind_of_event(service.client)
            service.settle()
            (target / "games.json").write_text(json.dumps(list(service.client.games())) + "\n")
            competitions = json.dumps(list(service.client.competitions()))
            (target / "competitions.json").write_text(competitions + "\n")
            service.json("export", target / "export.jsonl")
            (target / "journal-folder").mkdir()
            shutil.copy(service.data / "journal.jsonl", target / "journal-folder")
        with Service(Path(scratch, "redis")) as service:
            service.json("restore", target / "export.jsonl")
            service.settle()
            service.redis().bgrewriteaof()
            eventually(lambda: list(service.data.glob("redis/appendonlydir/*.2.base.*")))
            eventually(lambda: not service.redis().info()["aof_rewrite_in_progress"])
            service.kill()
            files = "redis/appendonlydir"
            shutil.copytree(service.data / files, target / "redis-folder" / files)


if __name__ == "__main__":
    main()
