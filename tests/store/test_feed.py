"""Reading the feed with filters and cursors, and a game as of a time."""

from datetime import datetime, timedelta

import pytest
from hypothesis import given as for_all
from hypothesis import settings

from scorelog.domain.errors import Malformed, NotFound, TooLarge
from scorelog.services.base import limits
from scorelog.services.store import feed
from scorelog.services.store.feed import Cursor, Filter, read_feed
from scorelog.services.store.folding import fold_until
from tests.support.stories import match, point, points, roll
from tests.support.strategies import randoms


@settings(max_examples=10)
@for_all(random=randoms)
def test_pages_of_any_size_give_each_event_that_passes_once_and_in_order(
    new_store, random, monkeypatch
):
    store = new_store()
    monkeypatch.setattr(feed, "MOST_APPENDS", random.choice([1, 5, 10_000]))
    stored = [(f"player:{store.register('Ann')}", "player", 1)]
    for game, opening in (("a", match()), ("b", match()), ("d", {"kind": "dice"})):
        stored.append((game, store.open(opening, id=game)["kind"], 1))
    for game in random.choices("aaaabd", k=15):
        command = roll("12345") if game == "d" else point(1)
        size = random.choice([1, 1, 3])
        after = store.submit(game, [command] * size)
        stored += [(game, after["kind"], after["version"] - back) for back in range(size)[::-1]]

    for filter in (
        Filter(),
        Filter("player"),
        Filter("dice"),
        Filter("tennis", "b"),
        Filter(game="x"),
    ):
        found, reading = [], feed.Reading([], Cursor(), at_end=False)
        while not reading.at_end:
            limit = random.choice([1, 2, 7, 100])
            reading = read_feed(store.events, Cursor.parse(str(reading.reached)), limit, filter)
            assert len(reading.entries) <= limit
            found += [(entry.stream, entry.kind, entry.record.version) for entry in reading.entries]
        kinds = [filter.kind] if filter.kind else ["tennis", "dice"]
        assert found == [e for e in stored if e[1] in kinds and filter.game in (None, e[0])]


def test_a_follower_is_behind_by_the_events_after_its_cursor(store, monkeypatch):
    followers = store.backend.followers
    store.open(match(), id="m", commands=points("111"))
    store.submit("m", point(1))
    for behind, entry in zip(
        [4, 3, 2, 1, 0], read_feed(store.events, Cursor(), 9, Filter()).entries, strict=True
    ):
        followers.move("board", entry.cursor)
        assert followers.one("board").behind == behind
    with pytest.raises(Malformed, match="beyond the end"):
        followers.move("board", Cursor("99999999999999-0", 1))
    monkeypatch.setattr(limits, "FOLLOWERS", 1)
    with pytest.raises(TooLarge):
        followers.move("another", Cursor())
    followers.forget("board")
    assert followers.all() == []


def test_a_game_as_of_a_time_has_the_events_stored_by_then(store):
    store.open(match(), id="m")
    store.submit("m", points("11"))
    store.submit("m", {"type": "undo"})
    opened, scored, _, undone = (
        datetime.fromisoformat(r.fields()["at"]) for r in store.events.read("m")
    )
    moment = timedelta(microseconds=1)
    times = [
        opened,
        scored - moment,
        scored,
        scored.replace(tzinfo=None),
        undone + timedelta(days=1),
    ]
    assert [fold_until(store.events, "m", time).checkpoint().version for time in times] == [
        1,
        1,
        3,
        3,
        4,
    ]
    with pytest.raises(NotFound, match="had not been opened"):
        fold_until(store.events, "m", opened - moment)
