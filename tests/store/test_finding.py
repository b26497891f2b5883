"""Who is who, and finding games: the lists, the records and the projections agree."""

import json
import time
from contextlib import suppress
from random import Random

import pytest

from scorelog.domain.corrections import Undo
from scorelog.domain.errors import Refused
from scorelog.domain.registration import ChangePlayer, MergePlayer
from scorelog.services.api.records import projections as routes
from scorelog.services.commands import requests
from scorelog.services.erasing import traces
from scorelog.services.projections.across import subscription
from scorelog.services.projections.across.games import PlayedGames
from scorelog.services.projections.across.rebuilding import begin_building
from scorelog.services.projections.across.store import Slot
from scorelog.services.projections.views import finding
from scorelog.services.projections.views.finding import Filters
from tests.support.stories import CLOSE, UNDO, VOID, buy_in, match, night, rename, result


def found(store, limit=50, by_date=False, **filters):
    store.work()
    streams, cursor = [], None
    while True:
        page, cursor = store.backend.finder.page(Filters(**filters), cursor, limit, by_date)
        streams += page
        if not cursor:
            return " ".join(reversed(streams))


def win(store, id, one, two="Zed", **options):
    store.open(match(players=[one, two], **options), id=id, commands=[result("6-0 6-0")])


def change(store, id, command):
    store.send(requests.to_change(id, command, None, None))


def named(name):
    return ChangePlayer(changes={"name": name})


def wins(store, key):
    store.keep_projections()
    return store.values("careers").get(key, {"tennis": {"wins": 0}})["tennis"]["wins"]


def test_a_name_is_its_one_registered_player_in_any_case_or_form_and_from_before(store):
    win(store, "a", "ZOË")
    assert wins(store, "ZOË") == 1
    zoe = store.register("Zoë")
    win(store, "b", "zoe\u0308")
    win(store, "c", zoe)
    win(store, "d", "Zoe")
    assert (wins(store, zoe), wins(store, "Zoë"), wins(store, "ZOË")) == (3, 3, 0)
    assert found(store, player=zoe) == found(store, player="\uff5aoë") == "a b c"


def test_a_namesake_takes_no_game_and_a_merge_gives_one_player_all(store):
    win(store, "before", "Ann")
    first = store.register("Ann")
    win(store, "between", "Ann")
    second = store.register("ann")
    win(store, "after", "Ann")
    win(store, "own", second)
    apart = ["before between", "own"], [2, 1]

    def seen():
        return [found(store, player=id) for id in (first, second)], [
            wins(store, id) for id in (first, second)
        ]

    assert (seen(), found(store, player="Ann")) == (apart, "before between after own")
    change(store, first, MergePlayer(other=second))
    assert seen() == (["before between after own"] * 2, [4, 0])
    change(store, first, Undo())
    assert seen() == apart


def test_games_follow_a_change_of_name_and_the_old_name_is_free_again(store):
    lee = store.register("Ann Lee")
    win(store, "old", "Ann Lee")
    change(store, lee, named("Ann Roe"))
    win(store, "habit", "Ann Lee")
    assert (found(store, player="Ann Roe"), found(store, q="roe"), wins(store, "Ann Roe")) == (
        "old habit",
        "old habit",
        2,
    )
    newcomer = store.register("Ann Lee")
    assert (found(store, player=lee), found(store, player="Ann Lee"), wins(store, newcomer)) == (
        "old",
        "habit",
        1,
    )


@pytest.mark.parametrize("seed", range(3))
def test_after_any_corrections_lists_and_projections_agree_with_the_events(
    store, seed, monkeypatch
):
    monkeypatch.setattr(subscription, "MOST_RENAMED", 2 if seed % 2 else 1_000)
    random, names = Random(seed), ["Ann", "ann", "Bea", "Bee", "Cy"]
    ids = [store.register("Cy")]
    for step in range(40):
        who, name, game = random.choice(ids), random.choice(names), str(random.randrange(step + 1))
        win(store, str(step), random.choice(names + ids))
        with suppress(Refused):
            match random.randrange(7):
                case 0:
                    ids.append(store.register(name))
                case 1 | 2:
                    change(store, who, random.choice([named(name), Undo()]))
                case 3:
                    change(store, who, MergePlayer(other=random.choice([name, *ids])))
                case 4:
                    store.submit(game, random.choice([VOID, [VOID, UNDO], rename(name, "Cy")]))
        random.choice([store.work, store.keep_projections, lambda: None])()
    store.work()
    store.keep_projections()
    assert store.run({"type": "verify"})["problems"] == []
    directory = store.backend.players.directory()
    for id in {directory.survivor(id) for id in ids}:
        assert len(found(store, player=id).split()) == wins(store, id)


@pytest.mark.parametrize(("limit", "most_lists"), [(50, 400), (1, 400), (2, 1)])
def test_every_filter_alone_and_with_others(store, monkeypatch, limit, most_lists):
    monkeypatch.setattr(finding, "MOST_LISTS_READ", most_lists)
    monkeypatch.setattr(finding, "MOST_LISTS_ASKED", most_lists)
    win(store, "a", "López", "Jørg", date="2024-12-31", competition="Winter Cup")
    win(store, "b", "Ann", "López", date="2025-06-01", title="Café final")
    store.open(match(players=[["Ann", "López"], ["Jørg", "Bo"]], date="2026-01-02"), id="c")
    win(store, "v", "Ann", "López", competition="Winter Cup")
    store.submit("v", VOID)
    store.open({"kind": "dice"}, id="d")
    for filters, expected in (
        ({}, "a b c d"),
        ({"voided": True}, "v"),
        ({"voided": True, "q": "winter", "player": "ann"}, "v"),
        *(
            ({"q": "lope"}, "a b c"),
            ({"q": "JORG"}, "a c"),
            ({"q": "cafe"}, "b"),
            ({"q": "2025"}, ""),
        ),
        ({"q": "o", "finished": False}, "c"),
        ({"competition": "winter cup"}, "a"),
        ({"opponent": "López"}, "a b c"),
        ({"player": "Ann", "opponent": "López"}, "b"),
        ({"player": "Ann", "opponent": "ann"}, ""),
        ({"from": "2024-12-31", "to": "2026-01-01"}, "a b"),
        ({"from": "2025-06-02", "kind": "tennis"}, "c"),
        ({"to": "2025-12-31", "player": "Jørg"}, "a"),
    ):
        assert found(store, limit, **filters) == expected, filters


def test_each_word_of_a_search_is_a_kind_a_variant_or_part_of_a_name(store):
    win(store, "a", "Ann", "Bea")
    win(store, "b", "Ann", "Cy", competition="Poker Cup")
    store.open({"kind": "poker", "rules": "omaha-hi-lo"}, id="c")
    store.open({"kind": "poker", "rules": "holdem"}, id="d")
    store.open(night(), id="e", commands=[buy_in("Bea")])
    wanted = {
        **dict.fromkeys(("Ann Bea", "bea ann", "Ann v Bea", "tennis bea"), "a"),
        "poker": "b c d e",
        "Omaha": "c",
        "Texas hold'em": "d",
        "poker night": "e",
        "ann omaha": "",
        "ten": "",
        "v": "",
    }
    assert {words: found(store, q=words) for words in wanted} == wanted


@pytest.mark.parametrize("limit", [1, 4, 50])
def test_games_are_listed_by_the_day_of_play_over_any_pages(store, monkeypatch, limit):
    monkeypatch.setattr(finding, "MOST_SORTED", 5)
    random = Random(3)
    days = [f"{random.choice([2023, 2024])}-01-{random.randint(10, 21)}" for _ in range(40)]
    for at, day in enumerate(days):
        win(store, f"g{at}", "Ann" if at % 3 else "Bea", date=day)
    in_order = sorted(range(40), key=days.__getitem__)
    for filters, passes in (
        ({}, lambda at: True),
        ({"player": "Bea"}, lambda at: not at % 3),
        ({"to": "2023-12-31"}, lambda at: days[at] < "2024"),
    ):
        expected = " ".join(f"g{at}" for at in in_order if passes(at))
        assert found(store, limit, by_date=True, **filters) == expected


def showdown(*names):
    seats = [{"name": name, "bet": 5, "folded": at > 0} for at, name in enumerate(names)]
    return {"type": "showdown", "seats": seats}


@pytest.mark.parametrize("again", ["John", "Jhon", "id"])
def test_a_player_who_is_renamed_has_one_total_at_a_table(store, again):
    store.open({"kind": "poker"}, id="t", commands=[showdown("Jhon", "Bea")])
    change(store, id := store.register("Jhon"), named("John"))
    store.submit("t", [showdown(id if again == "id" else again, "Bea"), CLOSE])
    store.work()
    state = store.shown("t")["state"]
    name = "Jhon" if again == "Jhon" else "John"
    assert state["totals"] == {name: 10, "Bea": -10}
    assert state["payments"] == [{"from": "Bea", "to": name, "chips": 10}]
    assert store.run({"type": "verify"})["problems"] == []


def test_two_who_are_merged_do_not_pay_each_other_at_a_table(store):
    hands = [showdown("Uli", "Bea"), showdown("Bea", "Ulli")]
    store.open({"kind": "poker"}, id="t", commands=hands)
    change(store, store.register("Uli"), MergePlayer(other="Ulli"))
    store.submit("t", CLOSE)
    store.work()
    assert store.shown("t")["state"]["totals"] == {"Uli": 0, "Bea": 0}
    store.submit("t", UNDO)
    store.work()
    assert store.shown("t")["state"]["totals"] == {"Uli": 5, "Bea": 0, "Ulli": -5}


def careers_in(store, slot):
    careers = store.backend.plugins.projections["careers"]
    return subscription.Subscription(store.backend, PlayedGames(store.backend), careers, slot)


def test_a_result_does_not_wait_behind_the_games_of_many_new_members(store, monkeypatch):
    monkeypatch.setattr(subscription, "MOST_RENAMED", 2)
    for id in "abc":
        win(store, id, "Ann")
    store.settle()
    time.sleep(0.002)  # The feed tells times apart by the millisecond.
    ann = store.register("Ann")
    win(store, "d", ann)
    served = careers_in(store, "served")
    while served.step():
        pass
    assert {key: it["tennis"]["wins"] for key, it in store.values("careers").items()} == {
        "Ann": 4,
        "Zed": 0,
    }
    assert store.report("careers").rebuilding
    assert wins(store, ann) == 4
    assert not store.report("careers").rebuilding


def test_a_rebuild_that_many_changes_have_outdated_begins_again(store, monkeypatch):
    monkeypatch.setattr(subscription, "MOST_RENAMED", 2)
    for id in "abc":
        win(store, id, "Ann")
    store.settle()
    begin_building(store.backend, "careers", store.backend.roster.me.projections["careers"])
    ann = store.register("Ann")
    careers_in(store, "building").step()
    assert Slot(store.redis, "careers", "building").head().began_at == store.events.feed_head()
    assert wins(store, ann) == 3


def test_records_are_counted_for_many_players_at_once(store):
    win(store, "a", "Ann: the first", "Bea")
    ann, bea, cy = map(store.register, ["Ann: the first", "Bea", "Cy"])
    win(store, "b", ann, "Bea")
    win(store, "c", bea, "Zed")
    store.work()
    spans = map(store.backend.players.directory().spans_of, (ann, bea, cy))
    assert store.backend.finder.records(list(spans)) == [
        {("tennis", "won"): 2},
        {("tennis", "won"): 1, ("tennis", "lost"): 2},
        {},
    ]


def test_only_a_reader_who_takes_earlier_names_is_served_before_the_rebuild(store, monkeypatch):
    monkeypatch.setattr(subscription, "MOST_RENAMED", 2)
    for id in "abc":
        win(store, id, "Ann")
    store.settle()
    time.sleep(0.002)
    ann = store.register("Ann")
    served, appends = careers_in(store, "served"), store.events.count_appends()
    while served.step():
        pass
    assert routes._reason_to_wait(store.backend, "careers", appends, earlier_names=False)
    assert not routes._reason_to_wait(store.backend, "careers", appends, earlier_names=True)
    _, career = routes._found(store.backend, Slot(store.redis, "careers", "served"), ann)
    assert json.loads(career)["tennis"]["wins"] == 3


def test_an_erasure_leaves_no_projection_that_keeps_to_earlier_names(store, monkeypatch):
    monkeypatch.setattr(subscription, "MOST_RENAMED", 2)
    monkeypatch.setattr(traces, "FOLD_PATIENCE_SECONDS", 0)
    for id in "abc":
        win(store, id, "Ann")
    store.settle()
    store.register("Ann")
    served = careers_in(store, "served")
    while served.step():
        pass
    traces.clear_projections(store.backend)
    assert store.values("careers") == {}


def test_somebody_who_has_just_registered_keeps_their_career_while_it_lags(store):
    win(store, "a", "Ann")
    store.settle()
    change(store, store.register("Ann"), named("Ann Lee"))
    _, career = routes._found(store.backend, Slot(store.redis, "careers", "served"), "Ann Lee")
    assert json.loads(career)["tennis"]["wins"] == 1


def test_merging_a_name_rereads_only_the_games_of_that_name(store):
    ann = store.register("Ann")
    win(store, "own", ann)
    win(store, "slip", "Anne")
    store.work()
    assert wins(store, ann) == 1

    def reread_after(command):
        change(store, ann, command)
        store.work()
        return PlayedGames(store.backend).renamed_by(store.events.feed()[-1:]), wins(store, ann)

    assert reread_after(MergePlayer(other="Anne")) == ({"slip"}, 2)
    assert reread_after(Undo()) == ({"own", "slip"}, 1)
    assert PlayedGames(store.backend).named_by(ann) == {"own", "slip"}
