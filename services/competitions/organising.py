"""What an organiser does: make a competition, change it, and make the next league."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from random import Random
from typing import Annotated, Any

from pydantic import Field

from scorelog.domain.competition import COMPETITION
from scorelog.domain.competition.checks import require_sensible
from scorelog.domain.competition.commands import CompetitionPlan, OpenCompetition, Team
from scorelog.domain.competition.entrants import numbers_of
from scorelog.domain.competition.planning import sides_of
from scorelog.domain.competition.promotion import next_league
from scorelog.domain.competition.results import column_for
from scorelog.domain.competition.state import Competition
from scorelog.domain.corrections import Rename, Undo
from scorelog.domain.errors import Malformed, Refused, ScorelogError, in_field, not_among
from scorelog.domain.game import Context
from scorelog.domain.messages import Command, Value, parse
from scorelog.domain.players import Name, Player, name_key
from scorelog.services.base.plugins import Plugins
from scorelog.services.base.streams import ID_PATTERN, Category, id_of
from scorelog.services.commands.requests import Request, checked_key, fingerprint_of, listed
from scorelog.services.commands.writer import NothingHappened, Writer
from scorelog.services.competitions.playing import SET_BY_THE_FIXTURE, opening_for
from scorelog.services.competitions.reading import Competitions, Current

PLAN_SIZE = 20
"""A plan may be this many times as large as a game's opening."""

Id = Annotated[str, Field(pattern=f"^{ID_PATTERN}$")] | None
Ratings = Callable[[str], Mapping[str, float]]
"""From a kind of game to its ratings, by the keys of the players' names."""


class NewCompetition(CompetitionPlan):
    id: Id = Field(default=None, description="By default it is made of the name.")


class NextLeague(Value):
    name: Name
    move: Annotated[int, Field(strict=True, ge=0)] = Field(
        default=1, description="How many go up and down between neighbouring groups."
    )
    id: Id = None


class Organiser:
    """Writes an organiser's decisions. Each method returns the competition as it then stands."""

    def __init__(self, competitions: Competitions, writer: Writer) -> None:
        self._competitions, self._writer = competitions, writer

    def create(self, body: object, key: str | None, ratings: Ratings) -> Current:
        plan = parse(NewCompetition, body, times=PLAN_SIZE)
        if (knockout := plan.knockout) and knockout.by_rating and knockout.entrants:
            ranked = _by_rating(knockout.entrants, ratings(plan.kind))
            knockout = knockout.model_copy(update={"entrants": ranked})
        return self._open(plan.model_copy(update={"knockout": knockout}), body, key)

    def create_next(self, id: str, body: object, key: str | None) -> Current:
        wanted, situation = parse(NextLeague, body), self._competitions.read(id).situation
        plan = next_league(situation, wanted.move) | {"name": wanted.name, "id": wanted.id}
        return self._open(parse(NewCompetition, plan, times=PLAN_SIZE), [id, body], key)

    def command(
        self, id: str, body: object, key: str | None, expected_version: int | None = None
    ) -> Current:
        now = self._competitions.read(id)
        commands = [_as_entered(now, it) for it in COMPETITION.parse_commands(listed(body))]
        fingerprint = fingerprint_of([body, expected_version])
        request = Request(
            now.at.stream, None, commands, checked_key(key), fingerprint, expected_version
        )
        if not self._writer.repeated(request):
            if Undo not in map(type, commands):  # Anything can be undone, even into a conflict.
                with suppress(NothingHappened):
                    require_sensible(now.situation, self._writer.draft(request, now.at).after.state)
            elif now.at.voided:
                self._require_free(now.at.state.name)
            self._writer.write(request)
        return self._competitions.read(id)

    def _open(self, plan: NewCompetition, sent: object, key: str | None) -> Current:
        taken = {id_of(at.stream) for at in self._competitions.all()}
        id = plan.id or next(id for id in _ids_for(plan.name) if id not in taken)
        opening = OpenCompetition(plan=plan, counts=_counts_of(plan, self._competitions.plugins))
        stream = Category.COMPETITION.stream(id)
        request = Request(stream, opening, [], checked_key(key), fingerprint_of(sent))
        if not (written := self._writer.repeated(request)):
            self._require_free(plan.name)
            written = self._writer.write(request)
        return self._competitions.read(id_of(written.stream))

    def _require_free(self, name: str) -> None:
        if other := self._competitions.named(name):
            with in_field("name"):
                detail = f'There is a competition "{name}" already, with the id "{other}".'
                raise Refused(detail, code="competition_name_taken", name=name, competition=other)


def _ids_for(name: str) -> Iterator[str]:
    """Yield ids made of a name, so that two people who make it at once meet in one stream."""
    words = "-".join(re.findall("[a-z0-9]+", name_key(name)))[:50] or "competition"
    yield words
    yield from (f"{words}-{number}" for number in count(2))


def _counts_of(plan: CompetitionPlan, plugins: Plugins) -> dict[str, int]:
    """Open a game for the first two entrants, which checks the options and shows what it counts."""
    with in_field("kind"):
        if not (game := plugins.games.get(plan.kind)):
            detail = f'"{plan.kind}" is not a game.'
            raise not_among(plugins.games, plan.kind, detail, code="unknown_kind")
        if "players" not in game.opening.model_fields:
            detail = f"A game of {plan.kind} does not open with the players of two sides."
            raise Malformed(detail, code="not_two_sided", kind=plan.kind)
    size = len(sides_of(plan)[0])
    sides = [[f"{side}{partner}" for partner in range(size)] for side in "AB"]
    context = Context(Random(0), lambda name: Player(name=name), lambda: "")
    with _about_the_game(plan.kind):
        if given := sorted(plan.game.keys() & SET_BY_THE_FIXTURE):
            raise Malformed(f"{given[0]} is set by each fixture.", code="bad_plan")
        opening = opening_for(game, sides, plan.game, {})
        standing = game.standing(game.initial(game.open(opening, context)))
    return {column_for(name): standing.walkover.get(name, 0) for name in standing.scores}


@contextmanager
def _about_the_game(kind: str) -> Iterator[None]:
    try:
        yield
    except ScorelogError as error:
        with in_field("game"):
            raise error.reworded(f"No game of {kind} can be opened for it: {error}") from None


def _by_rating(sides: Sequence[Team], ratings: Mapping[str, float]) -> list[Team]:
    """Order sides by their players' ratings. Those who have none stay as given, at the end."""
    return sorted(sides, key=lambda side: -sum(ratings.get(name_key(name), 0) for name in side))


def _as_entered(now: Current, command: Command) -> Command:
    """Let a command name entrants as they are shown, also after a registered player's rename."""
    shown: Competition = now.situation.state
    if isinstance(command, Rename):
        pairs = zip(_everybody(shown), _everybody(now.at.state), strict=True)
        entered = {name_key(new.name): old.id or old.name for new, old in pairs}
        return command.model_copy(update={"old": entered.get(name_key(command.old), command.old)})
    numbers: dict[str, Any] = {}
    for name, given in command:
        names_one = name in ("player", "winner", "against") and command.type != "enter"
        if names_one and given and len(found := numbers_of(shown, given)) == 1:
            numbers[name] = found[0]
    return command.model_copy(update=numbers)


def _everybody(state: Competition) -> Iterator[Player]:
    return (player for entrant in state.entrants for player in entrant.players)
