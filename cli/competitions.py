"""`scorelog competition`: showing one, entering its results, and the organiser's decisions."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Any

from typer import Argument, Option, Typer

from scorelog.cli import competition_answers, competition_plans
from scorelog.cli.competition_finding import (
    Sides,
    Which,
    find_competition,
    find_fixture,
    fixtures_of,
)
from scorelog.cli.competition_layout import show_competition, show_fixtures, state_of
from scorelog.cli.competition_plans import Format, Id, Order, Points, side_of, table_rules
from scorelog.cli.files import writing
from scorelog.cli.games import json_in
from scorelog.cli.output import count, table
from scorelog.cli.session import Session, with_reading_session
from scorelog.cli.showing import show_game, show_watch_key
from scorelog.domain.errors import Refused

app = Typer(name="competition", help="Run leagues and knockouts.", no_args_is_help=True)
app.add_typer(competition_plans.app)
app.add_typer(competition_answers.app)

Who = Annotated[str, Argument(metavar="PLAYER", help='A pair is "Ann/Amy".')]
One = Annotated[str, Argument(help="One side of the fixture.")]
Two = Annotated[str, Argument(help="Its other side.")]
Day = Annotated[str | None, Option(metavar="DAY", help="Such as 2026-05-23.")]


def _command(
    example: str, name: str | None = None
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    register = app.command(name, epilog=f"Example: scorelog competition {example}")
    return lambda function: register(with_reading_session(function))


@_command("list", "list")
def list_competitions(
    session: Session,
    player: Annotated[str | None, Option(help="Only theirs.")] = None,
    voided: Annotated[bool, Option("--voided", help="The voided ones.")] = False,
) -> None:
    """List the competitions, newest first."""
    found = list(
        session.client.competitions(player=player, voided=voided, brief=not session.as_json)
    )
    rows = ([it["id"], it["name"], it["kind"], state_of(it)] for it in found)
    headings = ["Id", "Name", "Kind", ""]
    session.show({"items": found}, lambda _: table(headings, rows) if found else print("None."))


@_command("show January")
def show(
    session: Session,
    competition: Which,
    follow: Annotated[bool, Option("--follow", help="Show it again at each change.")] = False,
) -> None:
    """Show the tables and the draw."""
    found = find_competition(session, competition)
    with suppress(KeyboardInterrupt):
        for update in session.client.follow_competition(found["id"]) if follow else [found]:
            session.show(update, show_competition)


@_command("fixtures January --player Ann --open")
def fixtures(
    session: Session,
    competition: Which,
    player: Annotated[str | None, Option(help="Only theirs.")] = None,
    to_play: Annotated[bool, Option("--open", help="Only those still to play.")] = False,
) -> None:
    """List the fixtures, by round."""
    found = find_competition(session, competition)
    listed = fixtures_of(session, found, *[player] if player else [])
    listed = [it for it in listed if not to_play or it["status"] not in ("done", "bye")]
    session.show({"items": listed}, lambda _: show_fixtures(listed) if listed else print("None."))


@_command('result January Ann Bea "6-4 3-6 7-5" --date 2026-01-12')
def result(
    session: Session,
    competition: Which,
    one: One,
    two: Two,
    score: Annotated[list[str], Argument(help="From ONE's view.")],
    retired: Annotated[int | None, Option(min=1, max=2, help="Who of the two gave up.")] = None,
    date: Day = None,
    fixture: Annotated[
        str | None, Option(metavar="ID", help="If they meet more than once.")
    ] = None,
) -> None:
    """Enter the result of the fixture between two sides."""
    found, gave_up = find_competition(session, competition), {"retired": retired} if retired else {}
    id = fixture or find_fixture(session, found, [one, two])
    day = date or str(datetime.now(UTC).date())
    if (
        not fixture
        and (met := [it for it in fixtures_of(session, found, one, two) if it["played_on"] == day])
        and met[-1]["id"] != id
    ):
        detail = f"{one} v {two} has a result of that day. If they met twice, add --fixture {id}."
        raise Refused(
            detail, code="fixture_has_a_game", sides=f"{one} v {two}", game=met[-1]["game"]
        )
    command = {"type": "result", "score": " ".join(score), **gave_up}
    game = session.client.play_fixture(found["id"], id, command, date=date, side1=one, side2=two)
    session.show(game, lambda _: _show_entered(session, found["id"], game))


def _show_entered(session: Session, competition: str, game: Any) -> None:
    fixtures = session.client.competition(competition)["fixtures"]
    show_fixtures([fixture for fixture in fixtures if fixture["game"] == game["id"]])
    print(f"\nGame {game['id']}")


@_command("play January Ann Bea")
def play(
    session: Session,
    competition: Which,
    sides: Sides,
    submit: Annotated[str, Option(metavar="JSON", help="A command or a list for it.")] = "[]",
    date: Day = None,
) -> None:
    """Open a fixture's game, which is then scored under its id like any other."""
    found = find_competition(session, competition)
    fixture, side1 = (
        find_fixture(session, found, sides),
        sides[0] if sides[1:] and submit != "[]" else None,
    )
    game = session.client.play_fixture(
        found["id"], fixture, json_in(submit), date=date, side1=side1
    )
    session.show(game, show_game)


@_command("enter January Gus --group 'Box 2'")
def enter(
    session: Session,
    competition: Which,
    player: Who,
    group: Annotated[str | None, Option(help="By default the last of the smallest.")] = None,
    against: Annotated[str | None, Option(help="In a knockout: who loses their bye.")] = None,
) -> None:
    """Add a late entrant, or bring back one who has left."""
    _organise(session, competition, "enter", player=side_of(player), group=group, against=against)


@_command("withdraw January Cy --strike")
def withdraw(
    session: Session,
    competition: Which,
    player: Who,
    strike: Annotated[bool, Option("--strike", help="Strike their results out.")] = False,
) -> None:
    """Withdraw an entrant. Their results stand, and the fixtures that are left are walkovers."""
    results = "struck" if strike else "stand"
    _organise(session, competition, "withdraw", player=player, results=results)


@_command("replace January Cy Gus")
def replace(session: Session, competition: Which, player: Who, stand_in: str) -> None:
    """Give a stand-in the fixtures that an entrant has still to play."""
    _organise(session, competition, "replace", player=player, **{"with": side_of(stand_in)})


@_command("move February Di 'Box 1'")
def move(session: Session, competition: Which, player: Who, group: str) -> None:
    """Move an entrant who has not played yet to another group."""
    _organise(session, competition, "move", player=player, group=group)


@_command("schedule January Ann Bea --date 2026-01-12 --time 18:30 --court 3")
def schedule(
    session: Session,
    competition: Which,
    sides: Sides,
    date: Day = None,
    time: Annotated[str | None, Option(help="Such as 18:30.")] = None,
    court: str | None = None,
) -> None:
    """Say when and where a fixture is played. What is left out is cleared."""
    fixture = find_fixture(session, find_competition(session, competition), sides)
    _organise(session, competition, "schedule", fixture=fixture, date=date, time=time, court=court)


@_command("walkover January Ann Bea")
def walkover(
    session: Session,
    competition: Which,
    one: Annotated[str, Argument(help="Who wins.")],
    two: Two,
    neither: Annotated[bool, Option("--neither", help="Neither side came.")] = False,
) -> None:
    """Settle a fixture without play."""
    fixture, winner = (
        find_fixture(session, find_competition(session, competition), [one, two]),
        None if neither else one,
    )
    _organise(session, competition, "walkover", fixture=fixture, winner=winner)


@_command("reopen January Ann Bea")
def reopen(
    session: Session,
    competition: Which,
    sides: Annotated[list[str] | None, Argument(metavar="[ONE TWO|FIXTURE]")] = None,
) -> None:
    """Take back a fixture's walkover, or with no fixture the closing of the groups."""
    fixture = (
        find_fixture(session, find_competition(session, competition), sides, "walkover")
        if sides
        else None
    )
    _organise(session, competition, "reopen", fixture=fixture)


@_command("adjust January Ann --points -1 --reason 'Late result'")
def adjust(
    session: Session,
    competition: Which,
    player: Who,
    points: Annotated[float, Option(help="Below zero, they are taken away.")],
    reason: Annotated[str, Option()],
) -> None:
    """Add points to a row of a table, or take some away."""
    _organise(session, competition, "adjust", player=player, points=points, reason=reason)


@_command("rules January --format best-of-3-tb10")
def rules(
    session: Session,
    competition: Which,
    points: Points = None,
    order: Order = None,
    format: Format = None,
) -> None:
    """Change the points, the order of the tables, or the format of the games to come."""
    game = find_competition(session, competition)["game"] | {"format": format} if format else None
    _organise(session, competition, "rules", game=game, **table_rules(points, order))


@_command("close January")
def close(session: Session, competition: Which) -> None:
    """End the groups. A fixture that is not played by then counts for neither side."""
    _organise(session, competition, "close")


@_command("rename January Jonh John")
def rename(session: Session, competition: Which, old: str, new: str) -> None:
    """Mend an entrant's name. Games that were played keep the old one."""
    _organise(session, competition, "rename", **{"from": old, "to": new})


@_command("undo January")
def undo(session: Session, competition: Which) -> None:
    """Take back the organiser's latest decision. For a result, undo or void its game."""
    _organise(session, competition, "undo")


@_command("void January")
def void(session: Session, competition: Which) -> None:
    """Take a competition off the list, and free its name. Its games stay."""
    _organise(session, competition, "void")


@_command("next January February --move 1", "next")
def next_league(
    session: Session,
    competition: Which,
    name: Annotated[str, Argument(help="The next league's name.")],
    move: Annotated[int, Option(min=0, help="How many go up and down.")] = 1,
    id: Id = None,
) -> None:
    """Make the next league, with promotion and relegation by the tables as they stand."""
    made = session.client.next_league(
        find_competition(session, competition)["id"], name, move, new_id=id
    )
    session.show(made, show_competition)


@_command("receipt January january.jsonl")
def receipt(session: Session, competition: Which, file: str) -> None:
    """Write a signed file from which `scorelog verify` works the tables out again."""
    id = find_competition(session, competition)["id"]
    with writing(file) as out:
        events = session.client.export(out, competition=id)
    if file != "-":
        done = f"Wrote {file}, with {count(events, 'event')}."
        session.show({"file": file, "events": events}, lambda _: print(done))


@_command("key January")
def key(session: Session, competition: Which) -> None:
    """Print the key that only watches one competition of a private service."""
    id = find_competition(session, competition)["id"]
    show_watch_key(session, session.client.watch_key(competition=id))


def _organise(session: Session, competition: str, type: str, **fields: object) -> None:
    after = session.client.organise(
        find_competition(session, competition)["id"], {"type": type, **fields}
    )
    session.show(after, show_competition)
