"""A game unfolding event by event, with undo for every kind of game."""

from collections.abc import Container, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Generic, Self

from scorelog.domain.agreement import (
    Agreement,
    Confirm,
    Confirmed,
    Dispute,
    Disputed,
    answer,
    require_may_play,
    require_may_undo,
)
from scorelog.domain.corrections import (
    Amended,
    NameErased,
    Rename,
    Renamed,
    Undo,
    Undone,
    Void,
    Voided,
    players_in,
    rename,
    with_players,
)
from scorelog.domain.errors import Refused, ScorelogError, Unreadable, in_list
from scorelog.domain.game import Context, Fact, Game, State
from scorelog.domain.messages import Command, Event, Opened, SeatedCommand
from scorelog.domain.players import Player
from scorelog.domain.tuples import made

ANNOTATIONS = frozenset({Confirmed, Disputed, NameErased})
"""The events that say something about a game and are no step of it. Undo passes over them."""

_Step = tuple[int, State, Agreement | None, Event, str | None]
"""The version, state and agreement before a command, its first event, and its member if any."""


class History(Generic[State]):
    """A game's state as events are applied. It can undo only those that it has seen itself."""

    def __init__(
        self,
        game: Game[State],
        state: State,
        version: int,
        voided: bool = False,
        agreement: Agreement | None = None,
        erased_at: str | None = None,
    ) -> None:
        self.game = game
        self.state = state
        self.version = version
        self.voided = voided
        self.agreement = agreement
        """Set while the latest move is a member's."""
        self.erased_at = erased_at
        self.undone_to: Container[int] | None = None
        """The versions that undos will return to, if those are known. No other state is kept."""
        self._before_commands: list[_Step[State]] = []

    @classmethod
    def begin(cls, game: Game[State], opened: Opened) -> Self:
        """Start at an opening. Its sealed part stays out of the state, so no view can show it."""
        return cls(game, game.initial(opened.model_copy(update={"sealed": None})), version=1)

    def fork(self) -> Self:
        """Return a copy that can go on, or be refused, without changing this history."""
        twin = copy(self)
        twin._before_commands = self._before_commands.copy()
        return twin

    def execute(self, commands: Sequence[Command], context: Context) -> list[Fact]:
        """Decide and apply one request's commands. After a refusal this history is of no use."""
        facts = []
        for number, command in enumerate(commands, 1):
            try:
                events = self.decide(command, context)
            except ScorelogError as refusal:
                raise in_list(refusal, number, len(commands)) from None
            first = self.version + 1
            for event in events:
                fact = made(Fact, (self.version + 1, first, event))
                self.apply(fact, context.author.member)
                facts.append(fact)
                if event.final:
                    context = replace(context, after_final_event=True)
        return facts

    def apply(self, fact: Fact, by: str | None = None) -> None:
        """Apply an event. `by` is the id of the member who made it, if one did."""
        version, command, event = fact
        if version != self.version + 1:
            raise Unreadable(
                f"Event {version} follows event {self.version}.",
                code="event_out_of_order",
                version=version,
                previous=self.version,
            )
        if type(event) is Undone:
            self._return_to(event.to)
        elif type(event) in ANNOTATIONS:
            self._annotate(event, by)
        else:
            if version == command:
                step = self.version, self.state, self.agreement, event, by
                if self.undone_to is None or self.version in self.undone_to:
                    self._before_commands.append(step)
                else:
                    self._before_commands.clear()  # No undo can pass a command that stays.
            if type(event) is Voided:
                self.voided = True
            elif type(event) is Renamed:
                state = event.applied_to(self.state)
                self.state = self.game.join(state) if self.game.join else state
            else:
                self.state = self.game.evolve(self.state, event)
                if (by or self.agreement) and not isinstance(event, Amended):
                    self.agreement = Agreement(entered_by=by) if by else None
            if event.final:
                self._before_commands.clear()
        self.version = version

    def decide(self, command: Command, context: Context) -> Sequence[Event]:
        author = context.author
        if type(command) is Confirm or type(command) is Dispute:
            self.require_not_voided()
            return answer(command, author, self.agreement, self.game.standing(self.state).finished)
        if not author.is_host:
            require_may_play(
                command, author, self.agreement, self.game.standing(self.state).finished
            )
        if type(command) is Undo:
            if self._before_commands:
                version, state, _, event, by = self._before_commands[-1]
                if not author.is_host:
                    require_may_undo(event, by, author)
                if command.seat:
                    self.require_not_voided()
                    self._require_turn(state, command.seat)
                return [Undone(to=version)]
            raise Refused(
                "There is nothing to undo: what still stands in this game is final.",
                code="nothing_to_undo",
            )
        self.require_not_voided()
        if type(command) is Void:
            return [Voided()]
        if type(command) is Rename:
            return [self._rename(command, context)]
        if isinstance(command, SeatedCommand) and command.seat:
            self._require_turn(self.state, command.seat)
        return self.game.decide(self.state, command, context)

    def _rename(self, command: Rename, context: Context) -> Renamed:
        """Namesakes are told apart by their order, if the state has each player only once."""
        players, held = self.game.standing(self.state).players, players_in(self.state)
        which = command.which if held == list(players) else None
        can_join = self.game.join is not None
        return rename(players, command.old, context.player(command.new), can_join, which)

    def _annotate(self, event: Event, by: str | None) -> None:
        if isinstance(event, NameErased):
            self.erased_at = event.at
        elif self.agreement and isinstance(event, Confirmed | Disputed):
            self.agreement = self.agreement.after(event, by)

    def _require_turn(self, state: State, seat: int) -> None:
        standing, turn = self.game.standing(state), self.game.turn_in(state)
        if turn != seat and not standing.finished:
            raise Refused(
                f"That move belongs to seat {turn}, and not to seat {seat}.",
                code="not_your_turn",
                seat=turn,
                computer=standing.computer_to_move,
            )

    def require_not_voided(self) -> None:
        if self.voided:
            raise Refused("This game is void. Undo brings it back.", code="game_void")

    def _return_to(self, version: int) -> None:
        if not self._before_commands or self._before_commands[-1][0] != version:
            raise Unreadable(
                f"Event {self.version + 1} undoes a command that does not stand.",
                code="undo_does_not_fit",
                version=self.version + 1,
            )
        _, self.state, self.agreement, _, _ = self._before_commands.pop()
        self.voided = False


def still_standing(facts: Sequence[Fact]) -> list[Fact]:
    """Return the game's own facts that no undo has taken back, with their names mended."""
    kept: list[Fact] = []
    for fact in facts:
        if isinstance(fact.event, Undone):
            while kept[-1].version > fact.event.to:
                kept.pop()
        elif type(fact.event) not in ANNOTATIONS:
            kept.append(fact)
    own: list[Fact] = []
    renames: dict[str, Player] = {}
    mend = partial(_renamed, renames)
    for fact in reversed(kept[1:]):
        if type(event := fact.event) is Renamed:
            renames |= {} if event.which else {event.old: mend(event.new)}
        elif type(event) is not Voided:
            own.append(fact._replace(event=with_players(event, mend)) if renames else fact)
    for _, _, event in kept:
        if type(event) is Renamed:  # Only the opening tells namesakes apart.
            kept[0] = kept[0]._replace(event=event.applied_to(kept[0].event))
    return kept[:1] + own[::-1]


def _renamed(renames: dict[str, Player], player: Player) -> Player:
    return renames.get(player.id or "") or renames.get(player.name) or player
