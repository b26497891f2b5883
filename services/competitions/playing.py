"""Playing a fixture: commands for its game, which is opened if need be."""

import datetime
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import Field

from scorelog.domain.agreement import Confirm, Dispute
from scorelog.domain.competition.checks import has_a_game, require_playable
from scorelog.domain.competition.results import GameId, Result
from scorelog.domain.competition.situation import Fixture, Situation
from scorelog.domain.corrections import Undo, Void
from scorelog.domain.errors import Malformed, Refused, Unreadable
from scorelog.domain.game import Game
from scorelog.domain.messages import Opening, Value, parse
from scorelog.domain.players import as_named
from scorelog.services.base.plugins import Plugins
from scorelog.services.commands.requests import (
    Request,
    checked_key,
    fingerprint_of,
    listed,
    to_move,
)
from scorelog.services.commands.writer import Writer, Written
from scorelog.services.competitions.members import as_one_of
from scorelog.services.competitions.reading import Competitions, Current

SET_BY_THE_FIXTURE = {"kind", "players", "competition", "group", "round", "date"}


class PlayOptions(Value):
    date: datetime.date | None = Field(default=None, description="When it was played.")
    side1: str | None = Field(default=None, description="Whom the commands call side 1.")
    side2: str | None = Field(default=None, description="The other, if a stand-in came later.")


def play_fixture(
    competitions: Competitions,
    writer: Writer,
    place: tuple[str, str],
    body: object,
    key: str | None = None,
    options: Mapping[str, object] = {},
    *,
    member: str | None = None,
) -> Written:
    """Send commands to the game of a fixture, which `place` names with its competition.

    They are the host's, unless a `member` sends them.
    """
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
        try:
            return _write(writer, request, game, now, fixture, how, member)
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


def _lineup(now: Current, fixture: Fixture, how: PlayOptions) -> tuple[Sequence[Any], bool]:
    """Return who plays, and whether the commands have them the other way round.

    Somebody who has been replaced since can be named, for a game that they had played by then.
    """
    names = [how.side1, how.side2]
    named = [now.entrants_called(name) if name else None for name in names]
    for sides in (fixture.sides, *([] if fixture.result else now.situation.lineups(fixture)[::-1])):
        for order in (sides, sides[::-1]):
            if all(it is None or side in it for side, it in zip(order, named, strict=True)):
                return sides, order is not sides
    given = " v ".join(filter(None, names))
    raise Refused(
        f"{given:.200} does not play in that fixture.", code="not_in_fixture", name=given[:200]
    )


def swapped(game: Game[Any], messages: Sequence[Any]) -> list[Any]:
    if not game.swap_sides:
        detail = f"A game of {game.kind} is entered only with the fixture's first side as side 1."
        raise Malformed(detail, code="sides_reversed", kind=game.kind)
    return list(map(game.swap_sides, messages))


def _write(
    writer: Writer,
    request: Request,
    game: Game[Any],
    now: Current,
    fixture: Fixture,
    how: PlayOptions,
    member: str | None,
) -> Written:
    situation, date, as_given = now.situation, how.date, request.commands
    mends = {*map(type, as_given[:1])} & {Undo, Void, Confirm, Dispute}
    sides, is_reversed = _lineup(now, fixture, how)
    if member:
        request = request._replace(author=as_one_of(now, fixture, sides, member))
    if member or not mends:
        require_playable(situation, fixture)
    request = request._replace(commands=swapped(game, as_given) if is_reversed else as_given)
    if fixture.status == "disputed" and as_given and not (mends or member):
        # The host's own result settles a dispute, also if it is the one that was entered.
        request, mends = request._replace(commands=[*request.commands, Confirm()]), {Confirm}
    if mends or (member and as_given and fixture.status in ("done", "disputed")):
        return writer.write(request._replace(stream=str(_game_to_mend(situation, fixture))))
    if date and "date" not in game.opening.model_fields:
        detail = f"A game of {game.kind} has the day on which it is opened, so give no date."
        raise Malformed(detail, code="option_does_not_apply", option="date")
    id = situation.game_for(fixture.id, sides)
    known = situation.results.get(id)
    if known and (known.begun or str(date or known.date) == known.date):
        return writer.write(_on_its_game(writer, request, known, date))
    players = [list(map(as_named, situation.state.entrant(side).players)) for side in sides]
    labels = labels_of(situation, fixture) | {"date": date}
    opening = opening_for(game, players, situation.state.rules.game, labels)
    if is_reversed:  # A refusal then quotes the score as it was given.
        writer.draft(request._replace(opening=swapped(game, [opening])[0], commands=as_given))
    return writer.write(on_a_new_game(writer, request._replace(opening=opening), situation, id))


def _on_its_game(writer: Writer, request: Request, known: Result, date: object) -> Request:
    """Address a request to a fixture's game, provided that nobody has finished that first."""
    at = writer.latest(str(known.id))
    if request.commands and at.game.standing(at.state).finished:
        raise has_a_game(known.names, at.stream)
    if str(date or known.date) != known.date:
        detail = f"The game was begun on {known.date}. Leave the date out, or void it first."
        raise Refused(detail, code="date_differs", date=known.date)
    return request._replace(stream=at.stream, expected_version=at.version)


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
