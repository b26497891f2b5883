"""The protocol that every kind of game follows. Nothing outside a game's folder knows its rules."""

import datetime
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random
from types import UnionType
from typing import Any, Generic, NamedTuple, TypeVar, get_args

from pydantic import Field, TypeAdapter

from scorelog.domain.agreement import HOST, Author, Confirm, Confirmed, Dispute, Disputed
from scorelog.domain.corrections import NameErased, Rename, Renamed, Undo, Undone, Void, Voided
from scorelog.domain.errors import Malformed, in_list
from scorelog.domain.messages import Command, Event, Opened, Opening, Value, View, parse_tagged
from scorelog.domain.players import Player, as_named

State = TypeVar("State")

_NO_CHANCE = Random(0)


@dataclass(frozen=True)
class Context:
    """All that a decision may use besides the state."""

    random: Random
    player: Callable[[str], Player]
    """The player behind a name or a registered id."""
    sealed: Callable[[], str]
    """The secret sealed into the opening event. It is kept out of the state, which is cached."""
    after_final_event: bool = False
    """Whether the same request has already made a final event, which its sender has not seen."""
    author: Author = HOST
    who: Callable[[Player], Player] = lambda player: player
    """From a player of this game to the person that they are now, after renames and merges."""

    @classmethod
    def recalling(cls, players: Iterable[Player] = (), sealed: str = "") -> "Context":
        """Return a context for `Game.redo`, in which each player is who an event says."""
        known = {as_named(player): player for player in players}
        return cls(_NO_CHANCE, lambda name: known[name], lambda: sealed)


@dataclass(frozen=True)
class Standing:
    """What scorelog needs to know of any game: who plays, and how it has come out."""

    finished: bool = False
    players: Sequence[Player] = ()
    won: Sequence[Player] = ()
    lost: Sequence[Player] = ()
    drawn: Sequence[Player] = ()
    computer_to_move: bool = False
    unplayed: bool = False
    """Whether it was decided with no play, as by a walkover."""
    date: datetime.date | None = None
    """The day on which it was played, if the game records one."""
    round: int = 0
    """Among the games of one day, those of a lower round were played first. At most 999."""
    title: str | None = None
    competition: str | None = None
    partners: Sequence[Sequence[Player]] = ()
    """Those who play together, and so are not each other's opponents."""
    simulated: bool = False
    """Whether it is made up. It is then listed, but counts in no record or projection."""
    casual: bool = False
    """Whether it is a one-off that nobody will finish, such as a shaker."""
    scores: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    """In a game of two sides, each side's counts for a table, such as `{"sets": (2, 1)}`.

    Give them from the start, and a competition has a column for each and checks its tie-breaks.
    """
    score: str | None = None
    """The final score from the first side's view, if it says more than the first count."""
    walkover: Mapping[str, int] = field(default_factory=dict)
    """What the winner of a walkover is counted, such as `{"sets": 2}`."""
    loosely_dated: bool = False
    """Whether a sheet of results may have it under another day, as when its date was changed."""
    tags: Sequence[str] = ()
    """Words that find it in a search besides its kind, such as the name of a variant."""

    @property
    def sides(self) -> tuple[tuple[Player, ...], tuple[Player, ...]]:
        """The players of a game of two sides, which lists the first side's and then the other's."""
        half = len(self.players) // 2
        return tuple(self.players[:half]), tuple(self.players[half:])

    def with_each(self, change: Callable[[Player], Player]) -> "Standing":
        """Return the same standing with every player changed."""
        roles = {role: getattr(self, role) for role in ("players", "won", "lost", "drawn")}
        changed: Any = {role: tuple(map(change, players)) for role, players in roles.items()}
        return replace(self, **changed, partners=[[*map(change, team)] for team in self.partners])


class Fact(NamedTuple):
    """An event in its place."""

    version: int
    command: int
    """The version of the first event that the same command made."""
    event: Event


class Move(NamedTuple):
    """A command that is open now, with the words on its button. Its class stands for its form."""

    label: str
    command: Command | type[Command]

    def as_json(self) -> dict[str, Any]:
        if isinstance(self.command, Command):
            sent = self.command.model_dump(mode="json", by_alias=True)
            return {"label": self.label, "type": self.command.type, "command": sent}
        return {"label": self.label, "type": self.command.model_fields["type"].default}


class Audit(Value):
    checked: int = Field(default=0, description="Rolls recomputed from their seed.")
    unchecked: int = Field(default=0, description="Rolls whose seed is still secret.")
    problem: str | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Game(Generic[State]):
    """A decider. `State` is immutable, serialisable by pydantic, and bounded in size."""

    opening: type[Opening]
    opened: type[Opened]
    commands: type[Command] | UnionType | None
    events: type[Event] | UnionType | None
    state: type[State]

    open: Callable[[Any, Context], Opened]
    initial: Callable[[Any], State]
    decide: Callable[[State, Any, Context], Sequence[Event]]
    evolve: Callable[[State, Any], State]
    view: Callable[[State], View]
    standing: Callable[[State], Standing]

    join: Callable[[State], State] | None = None
    """Make one of two players whom a rename has made equal. Without it, that is refused."""
    turn: Callable[[State], int] | None = None
    """The seat to move. A command that has a `seat` is then taken only on that seat's turn."""
    redo: Callable[[State, Sequence[Any]], Sequence[Event]] | None = None
    """Decide again the command that made these events. Verifying requires the same events back.

    It is also given the opening, with the initial state.
    """
    audit: Callable[[Sequence[Fact], str | None], Audit] | None = None
    """What the game can prove beyond its hash chain, given its events and any sealed part."""
    revision: int = 1
    """Raise it when the state or the view changes, and running services replay by themselves."""
    swap_sides: Callable[[Any], Any] | None = None
    """Return an opening or a command as the other of two sides would give it.

    With it, a fixture takes a result from either side's view.
    """

    moves: Callable[[State], Sequence[Move]] | None = None
    """The commands that are open now. Without it, the page offers a form for each command."""

    def __post_init__(self) -> None:
        tags = [(self.opening, "kind"), *((model, "type") for model in _members(self.commands))]
        for model, tag in tags:
            if not isinstance(model.model_fields[tag].default, str):
                raise TypeError(f'{model.__name__} needs a line like {tag}: Literal["x"] = "x"')

    @cached_property
    def kind(self) -> str:
        return str(self.opening.model_fields["kind"].default)

    @cached_property
    def command_types(self) -> dict[str, type[Command]]:
        models = (*_members(self.commands), Undo, Void, Rename, Confirm, Dispute)
        return _first_of_each((model.model_fields["type"].default, model) for model in models)

    @cached_property
    def own_commands(self) -> dict[str, type[Command]]:
        """Its commands by type, without those that every game takes."""
        return {
            type: it for type, it in self.command_types.items() if it in _members(self.commands)
        }

    @cached_property
    def event_types(self) -> dict[str, type[Event]]:
        common = (Undone, Voided, Renamed, Confirmed, Disputed, NameErased)
        models = (self.opened, *_members(self.events), *common)
        return _first_of_each((model.__name__, model) for model in models)

    @cached_property
    def state_adapter(self) -> TypeAdapter[State]:
        return TypeAdapter(self.state)

    def open_moves(self, state: State) -> list[dict[str, Any]]:
        """Return what `moves` offers as JSON, or raise if that is no list of this game's moves."""
        moves = self.moves(state) if self.moves else ()
        if not isinstance(moves, Sequence) or not all(isinstance(it, Move) for it in moves):
            raise TypeError(f"moves gave {moves!r:.100}, and not a list of Move")
        for label, command in moves:
            model = command if isinstance(command, type) else type(command)
            if not isinstance(label, str) or model not in self.command_types.values():
                raise TypeError(
                    f"a Move takes text and a command of this game, not {command!r:.100}"
                )
        return [move.as_json() for move in moves]

    def turn_in(self, state: State) -> int:
        if self.turn is None:
            raise Malformed("This game is not played in turns, so give no seat.", code="no_turns")
        return self.turn(state)

    def parse_commands(self, given: Sequence[object]) -> list[Command]:
        """Make commands of JSON values. What is a command already passes through."""
        types, what = self.command_types, f"{self.kind} command"
        parsed: list[Command] = []
        try:
            for data in given:
                parsed.append(
                    data if isinstance(data, Command) else parse_tagged(types, data, "type", what)
                )
        except Malformed as error:
            raise in_list(error, len(parsed) + 1, len(given)) from None
        return parsed


def _first_of_each(named: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Index by name. A game's own command or event keeps a name that scorelog also has."""
    found: dict[str, Any] = {}
    for name, model in named:
        found.setdefault(name, model)
    return found


def _members(union: type | UnionType | None) -> tuple[Any, ...]:
    return () if union is None else get_args(union) or (union,)
