"""Members enter their own results, and the other side confirms or disputes them."""

import io
import json

import pytest

from scorelog.domain.agreement import UMPIRE
from scorelog.domain.errors import ScorelogError
from scorelog.domain.registration import MergePlayer
from scorelog.services.backup.export import receipt
from scorelog.services.commands import requests
from scorelog.services.competitions.members import as_player_of
from scorelog.services.verification.files import verify_file
from tests.support.club import Club
from tests.support.stories import UNDO, VOID, match, point, points, rename, result

CONFIRM, DISPUTE = {"type": "confirm"}, {"type": "dispute", "reason": "It was 6-3"}
AMEND = {"type": "amend", "date": "2026-01-02"}
WIN = result("6-4 6-4")


class Box(Club):
    """Ann, Bea and Cy, who were registered only after they were entered."""

    def __init__(self, store, **plan):
        super().__init__(store, **plan or {"groups": {"Box": ["Ann", "Bea", "Cy"]}})
        self.ids = {name: store.register(name) for name in ("Ann", "Bea", "Cy", "Di")}
        self.own = self.view["fixtures"][0]["id"] if plan else "1v2"

    def says(self, name, command):
        """The code of the refusal, if it is one. Nothing is stored then."""
        appends = self.store.events.count_appends()
        try:
            if name == "umpire":
                request = requests.to_submit(self.shown["game"], command)
                self.store.writer.write(request._replace(author=UMPIRE))
            else:
                self.send(self.own, command, member=self.ids.get(name))
        except ScorelogError as refusal:
            assert self.store.events.count_appends() == appends
            return refusal.code
        return None

    @property
    def shown(self):
        return next(it for it in self.view["fixtures"] if it["id"] == self.own)

    @property
    def stands(self):
        agreement = self.shown["agreement"]
        return self.shown["status"], agreement and agreement["status"]


@pytest.fixture
def box(store):
    return Box(store)


def test_a_members_result_counts_at_once_and_leaves_the_table_while_it_is_disputed(box):
    box.says("Ann", WIN)
    assert (box.stands, box.table("wins")[0]) == (("done", "unconfirmed"), ("Ann", 1))
    box.says("Bea", DISPUTE)
    assert (box.stands, box.shown["winner"]) == (("disputed", "disputed"), None)
    assert {played for _, played in box.table("played")} == {0}
    assert box.shown["agreement"] == {
        "status": "disputed",
        "entered_by": "Ann",
        "side": 1,
        "answered_by": "Bea",
        "reason": "It was 6-3",
        "winner": "Ann",
        "version": 3,
    }


ENTERED, DISPUTED = [("Ann", WIN)], [("Ann", WIN), ("Bea", DISPUTE)]
CONFIRMED, IN_PLAY = [("Ann", WIN), ("Bea", CONFIRM)], [("Ann", point(1))]


@pytest.mark.parametrize(
    ("before", "who", "command", "stands"),
    [
        (ENTERED, "Bea", CONFIRM, ("done", "confirmed")),
        (CONFIRMED, "Bea", CONFIRM, ("done", "confirmed")),
        (ENTERED, "Ann", UNDO, ("open", None)),
        (DISPUTED, "Ann", UNDO, ("open", None)),
        (DISPUTED, "Bea", CONFIRM, ("done", "confirmed")),
        (DISPUTED, "host", CONFIRM, ("done", "confirmed")),
        (DISPUTED, "host", WIN, ("done", "confirmed")),
        (DISPUTED, "host", result("6-4 6-3"), ("done", None)),
        (DISPUTED, "host", VOID, ("open", None)),
        (CONFIRMED, "host", UNDO, ("open", None)),
        (CONFIRMED, "host", DISPUTE, ("disputed", "disputed")),
        ([*DISPUTED, ("host", result("6-4 6-3"))], "host", UNDO, ("disputed", "disputed")),
        ([*DISPUTED, ("Ann", UNDO)], "Bea", result("4-6 4-6"), ("done", "unconfirmed")),
        (IN_PLAY, "Bea", points("1" * 47), ("done", "unconfirmed")),
        (IN_PLAY, "umpire", points("1" * 47), ("done", None)),
        (IN_PLAY, "umpire", UNDO, ("open", None)),
    ],
)
def test_what_may_follow(box, before, who, command, stands):
    assert {box.says(*step) for step in [*before, (who, command)]} == {None}
    assert box.stands == stands
    box.store.settle()
    assert box.store.run({"type": "verify"})["problems"] == []


@pytest.mark.parametrize(
    ("before", "who", "command", "code"),
    [
        *(([], who, WIN, "not_own_fixture") for who in ("Cy", "Di")),
        (ENTERED, "Cy", CONFIRM, "not_own_fixture"),
        (ENTERED, "Ann", CONFIRM, "own_entry"),
        (ENTERED, "Ann", DISPUTE, "own_entry"),
        (ENTERED, "Bea", UNDO, "not_own_entry"),
        (ENTERED, "Bea", result("4-6 4-6"), "result_is_entered"),
        ([], "Ann", [WIN, CONFIRM], "own_entry"),
        ([], "Ann", [point(1), rename("Bea", "Cy")], "only_the_host"),
        ([], "Ann", result("10-0", format="match-tiebreak"), "only_the_host"),
        ([("host", WIN)], "Ann", UNDO, "not_own_entry"),
        ([("host", WIN)], "Bea", DISPUTE, "nothing_to_confirm"),
        (IN_PLAY, "Bea", CONFIRM, "nothing_to_confirm"),
        (CONFIRMED, "Ann", UNDO, "result_is_answered"),
        (CONFIRMED, "Bea", DISPUTE, "result_is_answered"),
        ([*ENTERED, ("host", DISPUTE)], "Bea", CONFIRM, "result_is_answered"),
        (DISPUTED, "umpire", result("6-0 6-0"), "result_is_answered"),
        (ENTERED, "umpire", CONFIRM, "only_the_host"),
        *(
            (before, who, command, "only_the_host")
            for who in ("Ann", "umpire")
            for before, command in [
                *((IN_PLAY, it) for it in (VOID, AMEND, rename("Bea", "Cy"))),
                *(([*IN_PLAY, ("host", it)], UNDO) for it in (AMEND, rename("Bea", "Bee"))),
            ]
        ),
    ],
)
def test_what_is_refused(box, before, who, command, code):
    assert {box.says(*step) for step in before} <= {None}
    assert box.says(who, command) == code


def test_a_hosts_amendment_settles_no_dispute_and_a_restart_forgets_none(box, store):
    box.says("Ann", [*points("1" * 48)])
    box.says("Bea", DISPUTE)
    game = store.submit(box.shown["game"], AMEND)
    store.settle()
    assert box.stands == ("disputed", "disputed")
    assert store.backend.writer().latest(game["id"]).agreement.reason == "It was 6-3"
    assert store.shown(game["id"])["agreement"] == game["agreement"]


def test_a_partner_takes_an_entry_back_and_does_not_confirm_it(store):
    pairs = Box(store, game={"format": "doubles"}, groups={"A": [["Ann", "Bea"], ["Cy", "Di"]]})
    steps = [("Ann", WIN), ("Bea", CONFIRM), ("Bea", UNDO), ("Bea", WIN), ("Di", CONFIRM)]
    assert [pairs.says(*step) for step in steps] == [None, "own_entry", None, None, None]


def test_a_merge_does_not_make_ones_own_entry_anothers(box, store):
    box.says("Ann", WIN)
    merge = MergePlayer(other=box.ids["Ann"])
    store.send(requests.to_change(box.ids["Di"], merge, None, None))
    assert (box.says("Di", CONFIRM), box.says("Di", UNDO)) == ("own_entry", None)


def test_nobody_goes_on_from_a_disputed_result_of_a_knockout(store):
    cup = Box(store, knockout={"draw": ["Ann", "Bea", "Cy", None]})
    cup.says("Ann", WIN)
    assert cup.statuses() == ["done", "bye", "open"]
    cup.says("Bea", DISPUTE)
    assert cup.statuses() == ["disputed", "bye", "waiting"]


def test_a_game_is_a_members_only_if_it_is_their_fixtures(box, store):
    game, friendly = box.send("1v2", [])["id"], store.open(match())["id"]
    assert as_player_of(box.competitions, game, box.ids["Bea"]).member == box.ids["Bea"]
    for id, name in ((game, "Cy"), (friendly, "Ann")):
        with pytest.raises(ScorelogError, match="only for their own fixtures"):
            as_player_of(box.competitions, id, box.ids[name])


def test_a_receipt_shows_that_both_sides_agreed(box, store):
    box.says("Ann", WIN)
    box.says("Bea", CONFIRM)
    file = b"".join(receipt(store.events, "competition:cup", games=[box.shown["game"]]))
    bodies = [json.loads(it["body"]) for it in json.loads(file.splitlines()[2])["events"]]
    assert [it["by"] for it in bodies] == [box.ids[name] for name in ("Ann", "Ann", "Bea")]
    proved = verify_file(io.BytesIO(file)).competition.fixtures
    [agreed] = [it.agreement for it in proved if it.agreement]
    assert (agreed.status, agreed.entered_by, agreed.answered_by) == ("confirmed", "Ann", "Bea")


def test_once_the_final_is_played_a_semi_final_can_only_be_confirmed(store):
    cup = Box(store, knockout={"draw": ["Ann", "Bea", "Cy", None]})
    cup.says("Ann", WIN)
    cup.beats("Cy", "Ann")
    steps = [("Ann", UNDO), ("Bea", DISPUTE), ("Bea", CONFIRM)]
    assert [cup.says(*step) for step in steps] == ["later_round_played"] * 2 + [None]


def test_a_member_is_not_renamed_out_of_their_competition(box):
    with pytest.raises(ScorelogError, match="Rename the player"):
        box.organise("rename", **{"from": "Ann", "to": "Anne"})
