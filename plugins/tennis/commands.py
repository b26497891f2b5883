"""`scorelog tennis`."""

import sys
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, BadParameter, Option, Typer

from scorelog.cli.files import reading, writing
from scorelog.cli.games import GameId
from scorelog.cli.output import table
from scorelog.cli.prompts import keep_playing, no_such_key
from scorelog.cli.session import Session, with_reading_session, with_session
from scorelog.cli.showing import show_game
from scorelog.domain.errors import Refused
from scorelog.plugins.tennis.layout import show_tennis

if TYPE_CHECKING:
    from scorelog.services.client import Game

app = Typer(name="tennis", help="Score, simulate and study matches.", no_args_is_help=True)

FormatName = Annotated[str, Option("--format", help="A code, or a name such as best-of-3, fast4.")]
Contestant = Annotated[str, Argument(help="weak, middle, strong, or a registered player's id.")]

_KEYS = """\
1, 2 point for that side   1 w, 2 e ... by a winner, or by an error
a ace   f fault   d double fault   server SIDE [PLAYER]   receivers SIDE PLAYER
warning, point, game SIDE (penalties)   retire, walkover, default SIDE
suspend   resume   abandon"""


@app.command(epilog="Example: scorelog tennis simulate weak strong --format best-of-3 --seed 1")
@with_session
def simulate(
    session: Session,
    one: Contestant,
    two: Contestant,
    format: FormatName = "GAME",
    seed: Annotated[int | None, Option(help="The same seed plays the same points.")] = None,
    count: Annotated[int | None, Option(help="Report the shares of N, and store none.")] = None,
) -> None:
    """Play a made-up game or match, and print it point by point."""
    job = {
        "type": "simulate",
        "players": [one, two],
        "format": format,
        "seed": seed,
        "count": count,
    }
    result = session.run("Simulating", job)
    session.show(result, _show_shares if count else lambda game: _show_points(session, game))


@app.command(epilog="Example: scorelog tennis play Ann Bea --format fast4 --game final")
@with_session
def play(
    session: Session,
    sides: Annotated[list[str] | None, Argument(help='Two sides. A pair is "Ann/Amy".')] = None,
    format: FormatName = "best-of-3",
    first_server: Annotated[int, Option(min=1, max=2)] = 1,
    score: Annotated[str, Option(help='Join at this score, such as "6-4 3-2".')] = "",
    points: Annotated[str, Option(help="Join at these points, such as 30-15.")] = "0-0",
    game: Annotated[str | None, Option(metavar="ID", help="Without sides: take it up.")] = None,
) -> None:
    """Score a match from the keyboard."""
    if sides:
        start = {"score": score, "points": points.split("-")} if score or points != "0-0" else None
        options = {"format": format, "first_server": first_server, "start": start, "id": game}
        match = session.client.open(
            "tennis", key=None, players=[s.split("/") for s in sides], **options
        )
    elif game:
        match = _match(session, game)
    else:
        raise BadParameter("name the two sides, or a match to take up with --game.")

    def act(match: "Game", words: list[str]) -> "Game":
        command = _command(words, match["state"]["server"])
        return session.client.submit(match["id"], command, expected_version=match["version"])

    keep_playing(session, match, act, lambda match: show_tennis(match["state"]), _KEYS)


@app.command(epilog="Example: scorelog tennis points final")
@with_reading_session
def points(session: Session, game: GameId) -> None:
    """List a match's points, with the win probability after each."""
    if session.as_json:
        session.show({"items": session.client.points(game)}, print)
    else:
        _show_points(session, _match(session, game))


@app.command(epilog="Example: scorelog tennis stats final --set 2")
@with_reading_session
def stats(
    session: Session,
    game: GameId,
    number: Annotated[int | None, Option("--set", min=1, help="Only this set.")] = None,
) -> None:
    """Show a match's statistics."""
    state = _match(session, game)["state"]
    sets = state["stats"]["sets"]
    if number and number > len(sets):
        raise Refused(
            f"The match has reached set {len(sets)}, not set {number}.",
            code="no_such_set",
            set=number,
            reached=len(sets),
        )
    one, two = sets[number - 1] if number else state["stats"]["match"]
    rows = ([name.replace("_", " ").capitalize(), one[name], two[name]] for name in one)
    session.show([one, two], lambda _: table(["", *state["players"]], rows))


@app.command(epilog="Example: scorelog tennis export final final.csv")
@with_reading_session
def export(
    session: Session, game: GameId, file: Annotated[str, Argument(help="- is stdout.")] = "-"
) -> None:
    """Write a match as CSV, a row a point. `scorelog import` reads it back."""
    if session.as_json and file == "-":
        raise BadParameter("with --json, name a file for the CSV.")
    sheet = session.client.points_csv(game)
    with writing(file) as out:
        out.write(sheet)
    if file != "-":
        session.show({"file": file}, lambda _: print(f"Wrote {file}.", file=sys.stderr))


def import_flags(
    session: Session,
    format: Annotated[str | None, Option(help="The tennis format. Otherwise worked out.")] = None,
    players: Annotated[
        tuple[str, str] | None, Option(metavar="ONE TWO", help='A pair is "Ann/Amy".')
    ] = None,
    matches: Annotated[str | None, Option(metavar="FILE", help="Each match's players.")] = None,
    first_server: Annotated[int | None, Option(min=1, max=2)] = None,
) -> dict[str, object]:
    options: dict[str, object] = {
        "format": format,
        "players": players,
        "first_server": first_server,
    }
    if matches:
        with reading(matches) as file:
            options["matches"] = session.client.upload(file)
    return options


def _match(session: Session, game_id: str) -> "Game":
    game = session.client.game(game_id)
    if game["kind"] != "tennis":
        raise Refused(
            f'"{game_id}" is not a tennis match.',
            code="wrong_kind",
            game=game_id,
            expected="tennis",
        )
    return game


def _command(words: list[str], server: int) -> dict[str, object]:
    hows = {"w": "winner", "e": "unforced_error"}
    match [int(word) if word in ("1", "2") else word for word in words]:
        case [int(side)]:
            return {"type": "point", "winner": side}
        case [int(side), "w" | "e" as how]:
            return {"type": "point", "winner": side, "how": hows[str(how)]}
        case ["a"]:
            return {"type": "point", "winner": server, "how": "ace"}
        case ["d"]:
            return {"type": "point", "winner": 3 - server, "how": "double_fault"}
        case ["f"]:
            return {"type": "fault"}
        case ["server", int(side), *player] if len(player) <= 1:
            return {"type": "server", "side": side, "player": player[0] if player else None}
        case ["receivers", int(side), int(player)]:
            return {"type": "receivers", "side": side, "deuce_court": player}
        case ["warning" | "point" | "game" as penalty, int(side)]:
            return {"type": "penalty", "side": side, "penalty": penalty}
        case ["retire" | "walkover" | "default" as ending, int(side)]:
            return {"type": ending, "side": side}
        case ["suspend" | "resume" | "abandon" as change]:
            return {"type": change}
    raise no_such_key(words)


def _show_points(session: Session, game: "Game") -> None:
    names = game["state"]["players"]
    rows = (
        [
            n,
            names[p["winner"] - 1],
            p["score"],
            "-".join(p["points"]),
            f"{p['win_probability']:.1%}",
            p["call"],
        ]
        for n, p in enumerate(session.client.points(game["id"]), 1)
    )
    table(["Point", "Won by", "Games", "Points", f"{names[0]} wins", "Call"], rows)
    print(f"\n{game['state']['title'] or game['state']['format']}")
    show_game(game)


def _show_shares(result: dict[str, Any]) -> None:
    shares = (f"{share:.3%}" for share in result["shares"])
    table(["Player", "Won", "Share"], zip(result["players"], result["wins"], shares, strict=True))
    print(f"{result['count']:,} times {result['format']}, seed {result['seed']}")
