"""`scorelog players`."""

import sys
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from scorelog.cli import members
from scorelog.cli.members import Who
from scorelog.cli.output import table
from scorelog.cli.session import Session, with_reading_session, with_session

if TYPE_CHECKING:
    from scorelog.services.client import Player

app = Typer(name="players", help="Register players, and see their records.", no_args_is_help=True)
app.add_typer(members.app)


@app.command(epilog="Example: scorelog players add Ann --gender female --skill strong")
@with_session
def add(
    session: Session,
    name: str,
    gender: str | None = None,
    skill: Annotated[str, Option(help="weak, middle or strong.")] = "middle",
) -> None:
    """Register a player. Every game under that name counts for them, earlier ones too."""
    player = session.client.register(name, gender=gender, skill=skill)
    session.show(player, _show_one)


@app.command("list", epilog="Example: scorelog players list")
@with_reading_session
def list_players(session: Session) -> None:
    """List the players, with wins, losses and ties."""
    found = list(session.client.players())
    session.show({"items": found}, lambda _: _show(found) if found else print("No players."))


@app.command(epilog="Example: scorelog players show Ann")
@with_reading_session
def show(session: Session, player: Who) -> None:
    """Show one player."""
    session.show(session.client.player(player), _show_one)


@app.command(epilog="Example: scorelog players change Ann --name 'Ann Lee'")
@with_reading_session
def change(
    session: Session,
    player: Who,
    name: str | None = None,
    gender: Annotated[str | None, Option(help="An empty one takes it away.")] = None,
    skill: Annotated[str | None, Option(help="weak, middle or strong.")] = None,
) -> None:
    """Change a player. Their games follow, and the old name stays in the events."""
    given = {"name": name, "gender": gender, "skill": skill}
    changes = {field: value or None for field, value in given.items() if value is not None}
    session.show(session.client.change_player(player, **changes), _show_one)


@app.command(epilog="Example: scorelog players merge John Jonh")
@with_reading_session
def merge(
    session: Session,
    player: Who,
    other: Annotated[str, Argument(help="A second registration of theirs, or a misspelt name.")],
) -> None:
    """Give PLAYER, who remains, all of OTHER's games."""
    session.show(session.client.merge_player(player, other), _show_one)


@app.command(epilog="Example: scorelog players undo John")
@with_reading_session
def undo(session: Session, player: Who) -> None:
    """Take back a player's latest change or merge."""
    session.show(session.client.undo_player(player), _show_one)


def _show_one(player: "Player") -> None:
    _show([player])
    for warning in player.get("warnings", ()):
        print(f"Warning: {warning}", file=sys.stderr)


def _show(players: list["Player"]) -> None:
    rows = ([p["id"], p["name"], p["gender"], p["skill"], _record(p)] for p in players)
    table(["Id", "Name", "Gender", "Skill", "Won-lost-tied"], rows)


def _record(player: "Player") -> str:
    played = {kind: tally for kind, tally in player["record"].items() if any(tally.values())}
    return ", ".join("{} {wins}-{losses}-{ties}".format(kind, **played[kind]) for kind in played)
