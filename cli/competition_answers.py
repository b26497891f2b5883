"""The results that members have entered: which of them wait, and answering one."""

from typing import Annotated

from typer import Option, Typer

from scorelog.cli.competition_finding import (
    Sides,
    Which,
    find_competition,
    find_fixture,
    fixtures_of,
)
from scorelog.cli.competition_layout import Json, show_fixtures
from scorelog.cli.session import Session, with_reading_session
from scorelog.services.base.logs import one_line

app = Typer()


@app.command(epilog="Example: scorelog competition waiting")
@with_reading_session
def waiting(session: Session) -> None:
    """List the members' results that are disputed or not yet confirmed, in all competitions."""
    found = list(session.client.competitions(waiting=True))
    session.show({"items": found}, lambda _: _show_waiting(found))


@app.command(epilog="Example: scorelog competition confirm January Ann Bea")
@with_reading_session
def confirm(session: Session, competition: Which, sides: Sides) -> None:
    """Agree to a member's result as it was entered. From the host, this settles a dispute."""
    _answer(session, competition, sides, {"type": "confirm"})


@app.command(epilog="Example: scorelog competition dispute January Ann Bea --reason 'It was 6-3'")
@with_reading_session
def dispute(
    session: Session,
    competition: Which,
    sides: Sides,
    reason: Annotated[str | None, Option(help="What is wrong with it.")] = None,
) -> None:
    """Take a member's result out of its table, until the host settles it."""
    _answer(session, competition, sides, {"type": "dispute", "reason": reason})


def _answer(session: Session, competition: str, sides: list[str], command: Json) -> None:
    found = find_competition(session, competition)
    met = fixtures_of(session, found, *sides) if len(sides) == 2 else []
    waits = (it["id"] for it in met if it["agreement"] and it["agreement"]["status"] != "confirmed")
    id = next(waits, None) or find_fixture(session, found, sides)
    game = session.client.play_fixture(found["id"], id, command)
    after = session.client.competition(found["id"])["fixtures"]
    session.show(game, lambda _: show_fixtures([it for it in after if it["id"] == id]))


def _show_waiting(competitions: list[Json]) -> None:
    for competition in competitions:
        print(one_line(competition["name"]))
        show_fixtures(competition["fixtures"])
    if not competitions:
        print("No result waits.")
