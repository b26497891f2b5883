"""`scorelog tennis`."""

import re
import sys
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, BadParameter, Option, Typer

from scorelog.cli.files import reading, writing
from scorelog.cli.games import GameId, game_of_kind
from scorelog.cli.output import table
from scorelog.cli.prompts import keep_playing
from scorelog.domain.errors import Refused
from scorelog.plugins import Session, show_game, with_reading_session, with_session
from scorelog.plugins.tennis.keys import KEYS, command_for, correction
from scorelog.plugins.tennis.layout import show_tennis

if TYPE_CHECKING:
    from scorelog.services.client import Game

app = Typer(name="tennis", help="Score, simulate and study matches.", no_args_is_help=True)

FormatName = Annotated[str, Option("--format", help="A code, or a name such as best-of-3, fast4.")]
Contestant = Annotated[str, Argument(help="weak, middle, strong, or a registered player.")]
Competition = Annotated[str | None, Option(metavar="NAME", help="The competition, for standings.")]
Group = Annotated[str | None, Option(metavar="NAME", help="Its round-robin group.")]
Round = Annotated[str | None, Option(metavar="NAME", help="Such as RR, R16, QF, SF or F.")]
Partners = tuple[int, int] | None


def _partners(does: str) -> Any:
    return Option(metavar="1|2 1|2", help=f"In doubles, who of each pair {does} first.")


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
    *,
    competition: Competition = None,
    group: Group = None,
    round: Round = None,
    serving_first: Annotated[Partners, _partners("serves")] = None,
    deuce_court: Annotated[Partners, _partners("receives")] = None,
) -> None:
    """Score a match from the keyboard."""
    if sides:
        start = {"score": score, "points": points.split("-")} if score or points != "0-0" else None
        options = {"format": format, "first_server": first_server, "start": start, "id": game}
        options |= {"competition": competition, "group": group, "round": round}
        options |= {"serving_first": serving_first, "deuce_court": deuce_court}
        match = session.games.open(
            "tennis", key=None, players=[s.split("/") for s in sides], **options
        )
    elif game:
        match = _match(session, game)
    else:
        raise BadParameter("name the two sides, or a match to take up with --game.")

    def act(match: "Game", words: list[str]) -> "Game":
        command = command_for(words, match["state"]["server"])
        return session.games.submit(match["id"], command, expected_version=match["version"])

    keep_playing(session, match, act, lambda match: show_tennis(match["state"]), KEYS)


@app.command(epilog='Example: scorelog tennis result Ann Bea "6-4 3-6 7-5" --competition Spring')
@with_session
def result(
    session: Session,
    words: Annotated[
        list[str], Argument(metavar="[ONE TWO] SCORE", help="The score is from ONE's view.")
    ],
    game: Annotated[str | None, Option(metavar="ID", help="Without sides: its match.")] = None,
    retired: Annotated[int | None, Option(min=1, max=2, help="The side that gave up.")] = None,
    format: Annotated[str | None, Option(help="best-of-3 if left out.")] = None,
    date: Annotated[str | None, Option(metavar="DAY", help="Such as 2026-05-23.")] = None,
    competition: Competition = None,
    group: Group = None,
    round: Round = None,
) -> None:
    """Store a match's final score, or give one to a match that is stored, even if it is over."""
    given = {"format": format, "date": date, "competition": competition, "group": group}
    options: dict[str, Any] = {n: v for n, v in (given | {"round": round}).items() if v is not None}
    has_sides = len(words) > 2 and not re.match(r"[\[\d]\d*[-/:(]", words[0])
    score = " ".join(words[2:] if has_sides else words)
    command = {"type": "result", "score": score, "retired": retired}
    if has_sides:
        sides = [side.split("/") for side in words[:2]]
        match = session.games.open("tennis", id=game, players=sides, commands=[command], **options)
    elif game:
        command |= {"format": options.pop("format")} if format else {}
        commands = [command, {"type": "amend", **options}] if options else command
        match = session.games.submit(_match(session, game)["id"], commands)
    else:
        raise BadParameter("give two sides and a score, or only a score and --game.")
    session.show(match, show_game)


@app.command(epilog='Example: scorelog tennis correct final "6-4 3-2" --points 30-15')
@with_reading_session
def correct(
    session: Session,
    game: GameId,
    score: Annotated[list[str] | None, Argument(help="From side 1's view.")] = None,
    points: Annotated[str | None, Option(help="Such as 30-15. 0-0 if left out.")] = None,
) -> None:
    """Set the score of a match in play. What was played stays in its history and statistics."""
    command = correction(" ".join(score) if score else None, points)
    session.show(session.games.submit(_match(session, game)["id"], command), show_game)


@app.command(epilog="Example: scorelog tennis amend final --date 2026-05-23 --round F")
@with_reading_session
def amend(
    session: Session,
    game: GameId,
    date: Annotated[str | None, Option(metavar="DAY", help="Such as 2026-05-23.")] = None,
    competition: Competition = None,
    group: Group = None,
    round: Round = None,
    title: str | None = None,
    format: Annotated[str | None, Option(help="The score must fit it.")] = None,
) -> None:
    """Change a match's details. An empty one, as in --round "", is cleared."""
    given = {"date": date, "competition": competition, "group": group, "round": round}
    given |= {"title": title, "format": format}
    details = {name: text or None for name, text in given.items() if text is not None}
    command = {"type": "amend", **details}
    session.show(session.games.submit(_match(session, game)["id"], command), show_game)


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
    if sets and number and number > len(sets):
        raise Refused(
            f"The match has reached set {len(sets)}, not set {number}.",
            code="no_such_set",
            set=number,
            reached=len(sets),
        )
    one, two = sets[number - 1] if number and sets else state["stats"]["match"]
    titles = {name: name.replace("_", " ").capitalize() for name in one}
    missing = [titles.pop(name).lower() for name in state["stats"].get("unrecorded", ())]

    def show(_: object) -> None:
        if titles:
            table(["", *state["players"]], ([titles[n], one[n], two[n]] for n in titles))
        if missing:
            print(f"Not recorded: {', '.join(missing)}." if titles else "No points were recorded.")

    session.show([one, two], show)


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
    matches: Annotated[
        str | None, Option(metavar="FILE", help="Each match's players and result.")
    ] = None,
    first_server: Annotated[int | None, Option(min=1, max=2)] = None,
    *,
    competition: Competition = None,
    rows: Annotated[
        str | None, Option(metavar="points|results", help="For a file that could be either.")
    ] = None,
    view: Annotated[
        str | None, Option(metavar="first|winner", help="Whose games a result has first.")
    ] = None,
    dates: Annotated[
        str | None, Option(metavar="day-first|month-first", help="How a sheet writes 03/05/2026.")
    ] = None,
) -> dict[str, object]:
    options: dict[str, object] = {
        "format": format,
        "players": players,
        "first_server": first_server,
        "competition": competition,
        "rows": rows,
        "view": view,
        "dates": dates,
    }
    if matches:
        with reading(matches) as file:
            options["matches"] = session.client.upload(file)
    return options


def _match(session: Session, game_id: str) -> Any:
    return game_of_kind(session, game_id, "tennis")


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
