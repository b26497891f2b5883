"""Playing a fixture: commands for its game, which is opened if need be."""

import datetime
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from scorelog.domain.competition.checks import has_a_game, require_playable
from scorelog.domain.competition.entrants import numbers_of
from scorelog.domain.competition.results import GameId
from scorelog.domain.competition.situation import Fixture, Situation
from scorelog.domain.corrections import Undo, Void
from scorelog.domain.errors import Malformed, Refused, Unreadable
from scorelog.domain.game import Game
from scorelog.domain.messages import Opening, Value, parse
from scorelog.domain.players import Name, as_named
from scorelog.services.base.plugins import Plugins
from scorelog.services.commands.requests import (
    Request,
    checked_key,
    fingerprint_of,
    listed,
    to_move,
)
from scorelog.services.commands.writer import Writer, Written
from scorelog.services.competitions.reading import Competitions, Current

SET_BY_THE_FIXTURE = {"kind", "players", "competition", "group", "round", "date"}


class PlayOptions(Value):
    date: datetime.date | None = None
    """The day on which it was played, if that is not today."""
    side1: Name | None = None
    """The entrant whom the commands call side 1, if that is not the fixture's first."""


def play_fixture(
    competitions: Competitions,
    writer: Writer,
    place: tuple[str, str],
    body: object,
    key: str | None = None,
    options: Mapping[str, object] = {},
) -> Written:
    """Send commands to the game of a fixture, which `place` names with its competition."""
    how, fingerprint = parse(PlayOptions, options), fingerprint_of([body, options])
    # An opening's command id counts store-wide, so it is made the fixture's own.
    command_id = "/".join([*place, checked_key(key)])
    while True:
        now = competitions.read(place[0])
        situation, game = now.situation, game_of(now, competitions.plugins)
        fixture = situation.fixture(place[1])
        request = Request("", None, game.parse_commands(listed(body)), command_id, fingerprint)
        earlier = [str(id) for id in situation.results if id.fixture == fixture.id]
        if written := writer.repeated(request, also_in=earlier):
            return written
        now.at.history().require_not_voided()
        request = _from_the_first_side(request, how.side1, game, situation, fixture)
        try:
            return _write(writer, request, game, situation, fixture, how.date)
        except Refused as refusal:  # Somebody else may have just opened the game, or played in it.
            if refusal.code not in ("game_exists", "version_conflict"):
                raise


def game_of(now: Current, plugins: Plugins) -> Game[Any]:
    if (kind := now.at.state.rules.kind) not in plugins.games:
        detail = f'No plug-in brings this competition\'s kind of game, "{kind}".'
        raise Unreadable(detail, code="plugin_missing", kind=kind)
    return plugins.games[kind]


def opening_for(
    game: Game[Any],
    sides: Sequence[Sequence[str]],
    options: Mapping[str, object],
    labels: Mapping[str, object],
) -> Opening:
    """Return a game's opening for two sides, with those of the labels that its kind has."""
    known = {name: label for name, label in labels.items() if name in game.opening.model_fields}
    players = [side[0] if len(side) == 1 else list(side) for side in sides]
    return parse(game.opening, {**options, **known, "players": players})


def labels_of(situation: Situation, fixture: Fixture) -> dict[str, object]:
    return {"competition": situation.state.name, "group": fixture.group, "round": fixture.stage}


def _from_the_first_side(
    request: Request, side1: str | None, game: Game[Any], situation: Situation, fixture: Fixture
) -> Request:
    named = numbers_of(situation.state, side1) if side1 else fixture.sides
    if fixture.sides[0] in named:
        return request
    if fixture.sides[1] not in named:
        require_playable(situation, fixture)
        raise Refused(f"{side1} does not play in that fixture.", code="not_in_fixture", name=side1)
    return request._replace(commands=swapped(game, request.commands))


def swapped(game: Game[Any], messages: Sequence[Any]) -> list[Any]:
    if not game.swap_sides:
        detail = f"A game of {game.kind} is entered only with the fixture's first side as side 1."
        raise Malformed(detail, code="sides_reversed", kind=game.kind)
    return list(map(game.swap_sides, messages))


def _write(
    writer: Writer,
    request: Request,
    game: Game[Any],
    situation: Situation,
    fixture: Fixture,
    date: datetime.date | None,
) -> Written:
    if {*map(type, request.commands[:1])} & {Undo, Void}:
        return writer.write(request._replace(stream=str(_game_to_mend(situation, fixture))))
    require_playable(situation, fixture)
    if date and "date" not in game.opening.model_fields:
        detail = f"A game of {game.kind} has the day on which it is opened, so give no date."
        raise Malformed(detail, code="option_does_not_apply", option="date")
    id = situation.game_for(fixture.id, fixture.sides)
    known = situation.results.get(id)
    if known and known.finished and request.commands:
        with suppress(Refused):  # A game may take more once it is over, as a rename.
            return writer.write(request._replace(stream=str(id)))
        raise has_a_game(known.names, str(id))
    if known and str(date or known.date) == known.date:
        return writer.write(request._replace(stream=str(id)))
    if known and known.begun:
        detail = f"The game was begun on {known.date}. Leave the date out, or void it first."
        raise Refused(detail, code="date_differs", date=known.date)
    sides = [list(map(as_named, situation.state.entrant(n or 0).players)) for n in fixture.sides]
    labels = labels_of(situation, fixture) | {"date": date}
    opening = opening_for(game, sides, situation.state.rules.game, labels)
    return writer.write(on_a_new_game(writer, request._replace(opening=opening), situation, id))


def on_a_new_game(writer: Writer, request: Request, situation: Situation, id: GameId) -> Request:
    """Address an opening to a fixture's game. One that was opened and never begun makes way."""
    if blank := situation.results.get(id):
        writer.draft(request._replace(stream=str(id)))  # A refusal must leave it as it is.
        writer.write(to_move(str(id), Void(), blank.version))
        id = id._replace(attempt=id.attempt + 1)
    return request._replace(stream=str(id))


def _game_to_mend(situation: Situation, fixture: Fixture) -> GameId:
    """Return the game that a fixture shows, or else the last one that its sides had."""
    id = fixture.result.id if fixture.result else situation.game_for(fixture.id, fixture.sides)
    for candidate in (id, id._replace(attempt=id.attempt - 1)):
        if candidate in situation.results:
            return candidate
    raise Refused("This fixture has no game yet.", code="fixture_has_no_game")
