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
from scorelog.domain.competition.commands import ChangeRules, CompetitionPlan, OpenCompetition, Team
from scorelog.domain.competition.planning import sides_of
from scorelog.domain.competition.promotion import next_league
from scorelog.domain.competition.results import column_for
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
        for command in commands:
            if isinstance(command, Rename):
                _require_no_member_lost(now, command)
            if isinstance(command, ChangeRules) and command.game is not None:
                kind, size = now.at.state.rules.kind, len(now.at.state.entrant(1).players)
                _counts_of(kind, command.game, size, self._competitions.plugins)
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
        size = len(sides_of(plan)[0])
        counts = _counts_of(plan.kind, plan.game, size, self._competitions.plugins)
        opening = OpenCompetition(plan=plan, counts=counts)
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


def _counts_of(
    kind: str, options: Mapping[str, object], size: int, plugins: Plugins
) -> dict[str, int]:
    """Open a game for two sides of a size, which checks the options and shows what it counts."""
    with in_field("kind"):
        if not (game := plugins.games.get(kind)):
            detail = f'"{kind}" is not a game.'
            raise not_among(plugins.games, kind, detail, code="unknown_kind")
        if "players" not in game.opening.model_fields:
            detail = f"A game of {kind} does not open with the players of two sides."
            raise Malformed(detail, code="not_two_sided", kind=kind)
    sides = [[f"{side}{partner}" for partner in range(size)] for side in "AB"]
    context = Context(Random(0), lambda name: Player(name=name), lambda: "")
    with _about_the_game(kind):
        if given := sorted(options.keys() & SET_BY_THE_FIXTURE):
            raise Malformed(f"{given[0]} is set by each fixture.", code="bad_plan")
        opening = opening_for(game, sides, options, {})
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


def _require_no_member_lost(now: Current, rename: Rename) -> None:
    """Refuse to respell a registered player here, where the new name would be somebody else."""
    if len(ids := now.directory.called(rename.old)) == 1 and not now.directory.called(rename.new):
        name = now.directory.profile(ids[0]).name
        detail = f"{name} is a registered player. Rename the player, and this competition follows."
        raise Refused(detail, code="entrant_is_registered", name=name)


def _as_entered(now: Current, command: Command) -> Command:
    """Let a command name people by any name of theirs, as after a registered player's rename."""
    changes: dict[str, Any] = {}
    for field, given in command:
        if given and field in ("player", "winner", "against", "stand_in", "old", "new"):
            if isinstance(given, tuple):
                changes[field] = tuple(map(now.as_entered, given))
            elif isinstance(given, str):
                names_a_side = field not in ("old", "new")
                found = now.entrants_called(given) if names_a_side else []
                changes[field] = found[0] if len(found) == 1 else now.as_entered(given)
    return command.model_copy(update=changes)
