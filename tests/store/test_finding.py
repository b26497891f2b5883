"""Who is who, and finding games: the lists, the records and the projections agree."""

from contextlib import suppress
from random import Random

import pytest

from scorelog.domain.corrections import Undo
from scorelog.domain.errors import Refused
from scorelog.domain.registration import ChangePlayer, MergePlayer
from scorelog.services.commands import requests
from scorelog.services.projections.views import finding
from scorelog.services.projections.views.finding import Filters
from tests.support.stories import UNDO, VOID, match, rename, result


def found(store, limit=50, **filters):
    store.work()
    streams, cursor = [], None
    while True:
        page, cursor = store.backend.finder.page(Filters(**filters), cursor, limit)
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
def test_after_any_corrections_lists_and_projections_agree_with_the_events(store, seed):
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
