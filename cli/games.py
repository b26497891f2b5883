"""The commands that work on any kind of game."""

import json
from contextlib import suppress
from typing import Annotated, Any

from typer import Argument, BadParameter, Option, Typer

from scorelog.cli.output import compact, table
from scorelog.cli.session import Session, with_reading_session, with_session
from scorelog.cli.showing import layout_of, show_game
from scorelog.domain.errors import NotFound, Refused

app = Typer()

GameId = Annotated[str, Argument(metavar="ID", help="A game's id.")]
AtGame = Annotated[
    str | None, Option("--game", metavar="ID", help="Add to this game, opening it if it is new.")
]


@app.command(epilog="Example: scorelog show final --at 12")
@with_reading_session
def show(
    session: Session,
    game: GameId,
    at: Annotated[int | None, Option(metavar="VERSION", help="As it stood then.")] = None,
    *,
    as_of: Annotated[
        str | None, Option(metavar="TIME", help="Such as 2026-05-23T14:30+02:00. By default UTC.")
    ] = None,
) -> None:
    """Show a game."""
    session.show(session.games.game(game, at=at, as_of=as_of), show_game)


@app.command(epilog="Example: scorelog events final")
@with_reading_session
def events(session: Session, game: GameId) -> None:
    """List a game's events."""
    found = list(session.client.events(game))
    rows = ([e["version"], e["at"][:19], e["type"], compact(e["data"])] for e in found)
    session.show({"items": found}, lambda _: table(["Version", "At (UTC)", "Event", "Data"], rows))


@app.command(epilog="Example: scorelog watch final")
@with_reading_session
def watch(session: Session, game: GameId) -> None:
    """Follow a game until it is over."""
    with suppress(KeyboardInterrupt):
        for update in session.client.follow(game):
            session.show(update, lambda update: print(_one_line(update), flush=True))
            if update["finished"]:
                return


@app.command(
    "open", epilog="""Example: scorelog open tennis '{"players": ["Ann", "Bea"]}' --id final"""
)
@with_session
def open_game(
    session: Session,
    kind: Annotated[str, Argument(help="The kind of game.")],
    options: Annotated[str, Argument(help="Its options, as a JSON object.")] = "{}",
    game: Annotated[str | None, Option("--id", help="Its id. Otherwise one is made up.")] = None,
) -> None:
    """Open a game of any kind."""
    given = json_in(options)
    if not isinstance(given, dict) or given.keys() & {"kind", "key"}:
        raise BadParameter("the options are a JSON object, without the kind.")
    session.show(session.games.open(kind, **({"id": game} | given)), show_game)


@app.command(epilog="""Example: scorelog submit final '{"type": "point", "winner": 1}'""")
@with_reading_session
def submit(
    session: Session,
    game: GameId,
    command: Annotated[str, Argument(help="A command or a list of them, as JSON.")],
    expected_version: Annotated[int | None, Option(help="Refuse if it has moved on.")] = None,
    key: Annotated[str | None, Option(help="An idempotency key.")] = None,
) -> None:
    """Send any command to a game."""
    body = json_in(command)
    after = session.games.submit(game, body, expected_version=expected_version, key=key)
    session.show(after, show_game)


@app.command(epilog="Example: scorelog undo final")
@with_reading_session
def undo(session: Session, game: GameId) -> None:
    """Take back a game's latest command."""
    session.show(session.client.undo(game), show_game)


@app.command(epilog="Example: scorelog void final")
@with_reading_session
def void(session: Session, game: GameId) -> None:
    """Take a game out of every list, record and projection. Undo brings it back."""
    session.show(session.client.void(game), show_game)


@app.command(epilog="Example: scorelog rename final Jonh John")
@with_reading_session
def rename(
    session: Session,
    game: GameId,
    old: Annotated[str, Argument(metavar="FROM", help="A name in this game.")],
    new: Annotated[str, Argument(metavar="TO", help="A name, or a registered player's id.")],
) -> None:
    """Mend a name in one game. For all of a player's games, see `scorelog players merge`."""
    session.show(session.client.rename(game, old, new), show_game)


def play(
    session: Session, kind: str, game: str | None, command: dict[str, Any], **options: Any
) -> None:
    """Run one command in `game`, or in a new one. A refused command leaves no game behind."""
    try:
        found = game_of_kind(session, game, kind) if game else None
    except NotFound:
        found = None
    if found is None:
        session.show(session.games.open(kind, id=game, commands=[command], **options), show_game)
    else:
        session.show(session.games.submit(found["id"], command), show_game)


def game_of_kind(session: Session, game: str, kind: str) -> Any:
    found = session.games.game(game)
    if found["kind"] != kind:
        raise Refused(
            f'"{game}" is a game of {found["kind"]}, not of {kind}.',
            code="wrong_kind",
            game=game,
            expected=kind,
        )
    return found


def json_in(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadParameter(f"that is not JSON: {error}.") from None


def _one_line(game: Any) -> str:
    state = game["state"]
    return "  ".join(filter(None, (state["summary"], layout_of(game).news(state))))
