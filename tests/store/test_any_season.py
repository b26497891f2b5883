"""Any mix of play, corrections and players ends as a fresh fold of its events does."""

import io
from contextlib import suppress
from itertools import count

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from scorelog.domain.corrections import Undo
from scorelog.domain.errors import Malformed, Refused
from scorelog.domain.registration import ChangePlayer, MergePlayer, PlayerChanges
from scorelog.services import backend
from scorelog.services.backup.export import export
from scorelog.services.backup.restore import restore
from scorelog.services.base.plugins import Plugin
from scorelog.services.commands import requests
from tests.chaos.tallies import TALLIES
from tests.support.store import Store
from tests.support.stories import GAMES, UNDO, VOID, rename, result
from tests.support.strategies import command_for, opening_for, randoms

NAMES = ["Ann", "ann", "Bea", "Cy", "Di", "Seat 1", "Seat 2"]
EXTRA = Plugin(projections=[TALLIES])


class Season(RuleBasedStateMachine):
    """Workers run only when a rule says so, and so meet every kind of backlog."""

    def __init__(self, store, journal, played):
        super().__init__()
        self.store, self.journal, self.played = store.with_plugins(extra=EXTRA), journal, played
        self.games, self.players = {}, []

    def someone(self, random):
        return random.choice(NAMES + self.players)

    def send(self, id, command):
        with suppress(Malformed, Refused):
            self.games[id] = self.store.submit(id, command)
            self.played.update([self.games[id]["kind"], command["type"]])

    def change(self, player, command):
        with suppress(Refused):
            self.store.send(requests.to_change(player, command, 0, None))
            self.played.add(f"{command.type} a player")

    @initialize(random=randoms)
    def open_one_of_each(self, random):
        self.register(random.choice(NAMES))
        for kind in GAMES:
            self.open(kind, random)

    @rule(kind=st.sampled_from(["tennis", *GAMES]), random=randoms)
    def open(self, kind, random):
        opening = opening_for(kind, random)
        if opening.get("players") == ["Ann", "Bea"]:
            opening["players"] = [self.someone(random), self.someone(random)]
        with suppress(Malformed):
            game = self.store.open(opening)
            self.games[game["id"]] = game

    @rule(random=randoms)
    def play(self, random):
        for id, game in self.games.items():
            for _ in range(random.randrange(6)):
                self.send(id, command_for(game["kind"], random))

    @rule(random=randoms)
    def enter_a_result(self, random):
        players, date = random.sample(NAMES + self.players, 2), f"2026-05-0{random.randint(1, 3)}"
        opening = {"kind": "tennis", "players": players, "date": date, "competition": "Cup"}
        game = self.store.open(opening)
        self.games[game["id"]] = game
        self.send(game["id"], result(random.choice(["6-4 6-4", "4-6 7-6 0-6"])))

    @rule(random=randoms)
    def correct(self, random):
        for id in random.sample(list(self.games), 2):
            renaming = rename(self.someone(random), self.someone(random))
            self.send(id, random.choice([UNDO, VOID, renaming, renaming, renaming]))

    @rule(name=st.sampled_from(NAMES))
    def register(self, name):
        self.players.append(self.store.register(name))

    @rule(random=randoms)
    def change_merge_or_part(self, random):
        player = random.choice(self.players)
        for _ in range(random.randint(1, 5)):
            renaming = ChangePlayer(changes=PlayerChanges(name=random.choice(NAMES)))
            merging = MergePlayer(other=self.someone(random))
            self.change(player, random.choice([renaming, merging, merging, Undo(), Undo()]))

    @rule()
    def fold(self):
        self.store.work()

    @rule()
    def keep_projections(self):
        self.store.keep_projections()

    def teardown(self):
        store = self.store
        fresh = Store(backend.in_process(self.journal, store.backend.plugins))
        restore(fresh.events, io.BytesIO(b"".join(export(store.events))))
        for each in (store, fresh):
            each.work()
            each.keep_projections()
        assert store.everything_shown() == fresh.everything_shown()
        for reply in self.games.values():
            reply.pop("warnings", None)  # They are about the command, and no part of the view.
        assert {id: fresh.shown(id) for id in self.games} == self.games
        for name in store.backend.plugins.projections:
            assert store.values(name) == fresh.values(name), name
        assert store.events.marks.count_restatements() == 0, "nothing but the feed was needed"


@pytest.mark.slow
def test_every_view_and_projection_equals_a_fresh_fold(new_store, tmp_path):
    played, numbers = set(), count()
    run_state_machine_as_test(
        lambda: Season(new_store(), tmp_path / f"fresh-{next(numbers)}.jsonl", played),
        # Shrinking a failure of so many steps would take longer than all other tests.
        settings=settings(max_examples=5, stateful_step_count=60, phases=[Phase.generate]),
    )
    corrections = {"undo", "void", "rename", "change a player", "merge a player", "undo a player"}
    assert played >= {*GAMES, *corrections}
