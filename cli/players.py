"""`scorelog players`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from scorelog.cli.output import table
from scorelog.cli.session import Session, with_reading_session, with_session

if TYPE_CHECKING:
    from scorelog.services.client import Player

app = Typer(name="players", help="Register players, and see their records.", no_args_is_help=True)


@app.command(epilog="Example: scorelog players add Ann --gender female --skill strong")
@with_session
def add(
    session: Session,
    name: str,
    gender: str | None = None,
    skill: Annotated[str, Option(help="weak, middle or strong.")] = "middle",
) -> None:
    """Register a player. Games opened with the id count toward the record."""
    player = session.client.register(name, gender=gender, skill=skill)
    session.show(player, lambda player: _show([player]))


@app.command("list", epilog="Example: scorelog players list")
@with_reading_session
def list_players(session: Session) -> None:
    """List the players, with wins, losses and ties."""
    found = list(session.client.players())
    session.show({"items": found}, lambda _: _show(found) if found else print("No players."))


@app.command(epilog="Example: scorelog players show p-5f1c0e6b2a9d4c7e")
@with_reading_session
def show(session: Session, player: Annotated[str, Argument(metavar="ID")]) -> None:
    """Show one player."""
    session.show(session.client.player(player), lambda player: _show([player]))


def _show(players: list["Player"]) -> None:
    rows = ([p["id"], p["name"], p["gender"], p["skill"], _record(p)] for p in players)
    table(["Id", "Name", "Gender", "Skill", "Won-lost-tied"], rows)


def _record(player: "Player") -> str:
    played = {kind: tally for kind, tally in player["record"].items() if any(tally.values())}
    return ", ".join("{} {wins}-{losses}-{ties}".format(kind, **played[kind]) for kind in played)
