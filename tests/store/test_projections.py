import json
import threading
import time
from contextlib import suppress
from functools import partial
from itertools import count
from typing import ClassVar

import pytest
from hypothesis import given as for_all
from hypothesis import settings

from scorelog.domain import dice
from scorelog.domain.errors import Malformed, NotFound, Refused, Unreadable
from scorelog.domain.messages import Event
from scorelog.services import queues
from scorelog.services.api.operations.status import status_of
from scorelog.services.projections.views import aside
from scorelog.services.projections.views.finding import Filters
from scorelog.services.projections.views.lists import STUCK, game_list, record_list
from scorelog.services.projections.views.projector import project, projection_of
from scorelog.services.store import records
from scorelog.services.store.documents import document
from scorelog.services.store.folding import Fold, fold_to
from scorelog.workers import sweeper
from scorelog.workers.sweeper import sweep
from tests.support.processes import eventually
from tests.support.store import in_streams
from tests.support.stories import GAMES, UNDO, match, point, points
from tests.support.strategies import command_for, opening_for, randoms


@pytest.mark.parametrize("kind", GAMES)
@settings(max_examples=8)
@for_all(random=randoms)
def test_folding_in_any_batches_equals_folding_at_once(store, kind, random):
    game = store.open(opening_for(kind, random))
    replies = {1: game}
    for _ in range(60):
        with suppress(Malformed, Refused):
            game = store.submit(game["id"], command_for(kind, random))
            replies[game["version"]] = game
        if random.random() < 0.3:
            project(
                store.events,
                store.projections,
                store.projections.generations.served(),
                [game["id"]],
            )
            assert store.shown(game["id"]) == game
    for version, reply in replies.items():
        assert (
            json.loads(document(fold_to(store.events, game["id"], version).checkpoint())) == reply
        )


def test_there_is_no_version_beyond_the_last(store):
    store.open(match(), id="m")
    with pytest.raises(NotFound, match="no version 2; its latest is 1"):
        fold_to(store.events, "m", 2)


def test_one_wake_up_folds_many_games(store):
    ids = [store.open({"kind": "dice"})["id"] for _ in range(70)]
    assert store.backend.queues.folds.count == 1
    assert store.shown(ids[0]) is None
    store.work()
    assert store.listed(game_list()) == ids[::-1]
    assert store.events.marks.count_unfolded() == 0


def test_the_sweeper_makes_up_for_a_lost_wake_up(store):
    store.open(match(), id="m")
    store.backend.queues.folds.empty()
    store.submit("m", point(1))
    store.work()
    assert store.shown("m") is None
    sweep(store.backend)
    store.work()
    assert store.shown("m")["version"] == 2


def test_a_slow_worker_cannot_overwrite_a_newer_view(store):
    store.open(match(), id="m")
    generation = store.projections.generations.served()
    [kept] = store.projections.last_folds(generation, ["m"])
    stale = projection_of(store.events, Fold("m").take_all(store.events.read("m")))
    store.submit("m", point(1))
    store.work()
    assert store.projections.commit(generation, [(kept, stale)]) == [False]
    assert store.shown("m")["version"] == 2


def test_an_event_that_comes_during_a_fold_keeps_the_game_marked(store):
    store.open(match(), id="m")
    generation = store.projections.generations.served()
    folded = projection_of(store.events, Fold("m").take_all(store.events.read("m")))
    store.submit("m", point(1))
    assert store.projections.commit(
        generation, [(*store.projections.last_folds(generation, ["m"]), folded)]
    ) == [True]
    assert store.events.marks.unfolded(9) == ["m"]


def test_lists_and_records_follow_a_result_and_its_undo(store):
    ann, bea = store.register("Ann"), store.register("Bea")
    store.open(match(players=[ann, bea]), id="m")
    lists = [
        record_list(ann, "tennis", "lost"),
        record_list(bea, "tennis", "won"),
        game_list("tennis", True, ann),
        game_list(None, False, bea),
    ]
    for command, sizes in (({"type": "retire", "side": 1}, [1, 1, 1, 0]), (UNDO, [0, 0, 0, 1])):
        store.submit("m", command)
        store.work()
        assert store.projections.sizes(lists) == sizes
        finished = Filters(kind="tennis", finished=True, player="ANN")
        assert store.backend.finder.page(finished, None, 9)[0] == ["m"] * sizes[2]


def test_an_unknown_player_id_is_not_taken_for_a_name(store):
    with pytest.raises(Malformed, match="no registered player"):
        store.open(match(players=["p-0123456789abcdef", "Bea"]))


def rehashed(entries, version, body):
    entries[version]["e"] = body
    for at in sorted(entries)[version - 1 :]:
        previous = entries[at - 1]["h"] if at > 1 else bytes(32)
        entries[at]["h"] = records.chain(previous, "bad", at, entries[at]["e"])


@pytest.mark.parametrize(
    ("damage", "reached", "because"),
    [
        (
            lambda e: e[3].update(e=e[3]["e"].replace(b'winner":1', b'winner":2')),
            2,
            "Event 3 .* hash",
        ),
        (lambda e: e.pop(3), 2, "Event 4"),
        (lambda e: e.update({3: {"junk": "x"}}), 2, "Event 3"),
        (
            lambda e: rehashed(e, 3, e[3]["e"].replace(b"PointWon", b"LetCalled")),
            2,
            "does not know LetCalled",
        ),
        (lambda e: rehashed(e, 3, e[3]["e"].replace(b'schema":1', b'schema":2')), 2, "of schema 2"),
        (lambda e: rehashed(e, 1, e[1]["e"].replace(b"tennis", b"chess")), 0, "kind of game"),
    ],
    ids=["altered", "gap", "junk", "unknown type", "newer schema", "unknown game"],
)
@in_streams
def test_an_event_that_cannot_be_folded_stops_its_game_visibly_and_no_other(
    store, damage, reached, because
):
    for name in ("bad", "good"):
        store.open(match(), id=name, commands=points("111"))
    store.rewrite("bad", damage)
    store.work()
    assert (store.shown("good")["version"], store.shown("bad")["version"]) == (4, reached)
    assert (store.listed(STUCK), store.events.marks.count_unfolded()) == (["bad"], 0)
    with pytest.raises(Unreadable, match=because) as refusal:
        store.submit("bad", point(1), writer=store.backend.writer())
    assert store.shown("bad")["stuck"] == str(refusal.value)


def test_an_older_event_is_upgraded_as_it_is_read(store, monkeypatch):
    store.open({"kind": "dice"}, id="d", commands=[{"type": "roll", "dice": [1, 2, 3, 4, 5]}])

    class DiceRolled(Event):
        schema_version: ClassVar[int] = 2
        faces: str

        @classmethod
        def upgrade(cls, data, schema_version):
            return {"faces": "".join(map(str, data["dice"]))}

    monkeypatch.setitem(dice.GAME.event_types, "DiceRolled", DiceRolled)
    monkeypatch.setattr(records, "_short_event", records._event)
    _, stored = store.events.read("d")
    assert records.fact_in(stored, dice.GAME).event == DiceRolled(faces="12345")


JOB_IDS = (f"id-{number}" for number in count())


def outside_job(store, function, *args, **options):
    options.setdefault("job_id", next(JOB_IDS))
    job = store.backend.queues.commands.enqueue(function, *args, **options)
    store.work(queues.COMMANDS)
    result = job.latest_result()
    return result.return_value or result.exc_string


def test_an_outside_job_that_runs_twice_counts_once(store):
    outside_job(store, "scorelog.workers.jobs.open_game", match(id="m"))
    for _ in range(2):
        game = outside_job(
            store, "scorelog.workers.jobs.submit", "m", point(1), expected_version=1, job_id="p"
        )
        assert (game["version"], game["state"]["points"]) == (2, ["15", "0"])


def test_a_refusal_fails_an_outside_job_with_just_the_reason(store):
    assert (
        outside_job(store, "scorelog.workers.jobs.submit", "m", point(1)) == 'There is no game "m".'
    )


def test_a_bug_in_one_step_of_a_sweep_stops_no_other_and_is_logged_once(store, monkeypatch, caplog):
    monkeypatch.setattr(sweeper, "wake_computers", lambda backend: {}[id(store)])
    store.open(match())
    for _ in range(2):
        sweep(store.backend)
    assert store.backend.queues.projections.count == 1
    assert [record.message for record in caplog.records] == ["A sweep failed, and is tried again."]


def test_a_job_that_rq_has_given_up_for_abandoned_shows_in_the_status(store):
    store.open(match())
    queue = store.backend.queues.folds
    [job] = queue.jobs
    job.set_status("started")
    store.redis.zadd(queue.started_job_registry.key, {f"{job.id}:execution": 1})
    queue.started_job_registry.cleanup()
    [failure] = status_of(store.backend, with_jobs=True).failures
    assert (failure.job, "a worker dies" in failure.reason) == (job.id, True)


def test_no_game_waits_for_one_that_takes_long_to_fold(store, monkeypatch):
    may_go_on, take = threading.Event(), Fold.take

    def slowly(fold, record):
        if fold.stream == "long" and threading.current_thread() is threading.main_thread():
            until = time.thread_time() + aside.LONGEST_SECONDS
            while time.thread_time() <= until:
                pass
        elif fold.stream == "long":
            may_go_on.wait(30)
        return take(fold, record)

    for id in ("long", "short"):
        store.open(match(), id=id, commands=[point(1)])
    monkeypatch.setattr(Fold, "take", slowly)
    folding, served = aside.Aside(), store.projections.generations.served()
    folding.fold(["long", "short"], partial(project, store.events, store.projections, served))
    assert (store.shown("short")["version"], store.shown("long")) == (2, None)
    assert folding.streams() == {"long"}
    may_go_on.set()
    eventually(lambda: not folding.streams())
    assert store.shown("long")["version"] == 2
