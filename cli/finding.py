"""Listing games, and taking them away as a table."""

import sys
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, BadParameter, Option, Typer

from scorelog.cli import output
from scorelog.cli.files import writing
from scorelog.cli.parquet import write_parquet
from scorelog.cli.session import Session, with_reading_session, with_session

if TYPE_CHECKING:
    from scorelog.services.client import Game

app = Typer()

Kind = Annotated[list[str] | None, Option(help="Only this kind of game.")]
Finished = Annotated[bool | None, Option("--finished/--unfinished")]
Player = Annotated[list[str] | None, Option(help="A name or an id.")]
Opponent = Annotated[list[str] | None, Option(help="A name or an id, on the other side.")]
Part = Annotated[
    list[str] | None, Option("--q", "-q", help="Part of a name, title or competition.")
]
Competition = Annotated[list[str] | None, Option(help="Its whole name.")]
From = Annotated[list[str] | None, Option("--from", metavar="DAY", help="Such as 2026-05-01.")]
To = Annotated[list[str] | None, Option("--to", metavar="DAY", help="That day is included.")]
Casual = Annotated[
    bool | None, Option("--casual/--no-casual", help="Shakers, and tables that only compare.")
]
Voided = Annotated[bool, Option("--voided", help="The voided games, in place of the others.")]


@app.command(epilog="Example: scorelog games --kind tennis --player Ann --from 2026-05-01")
@with_reading_session
def games(
    session: Session,
    kind: Kind = None,
    finished: Finished = None,
    player: Player = None,
    limit: Annotated[int | None, Option(min=1, help="At most this many.")] = None,
    *,
    opponent: Opponent = None,
    q: Part = None,
    competition: Competition = None,
    from_: From = None,
    to: To = None,
    voided: Voided = False,
    casual: Casual = None,
) -> None:
    """List the games, the latest to be stored first. A repeated filter means any of them."""
    filters = _filters_among(locals())
    found = list(islice(session.client.games(**filters), limit))
    session.show({"items": found}, lambda _: _show(found) if found else print("No games."))


@app.command(epilog="Example: scorelog table games season.csv --competition 'Spring Cup'")
@with_session
def table(
    session: Session,
    name: Annotated[str, Argument(help="games, points, showdowns, rolls, standings or fixtures.")],
    file: Annotated[str, Argument(help="Parquet if it ends in .parquet, else CSV. - is stdout.")],
    kind: Kind = None,
    finished: Finished = None,
    player: Player = None,
    opponent: Opponent = None,
    q: Part = None,
    competition: Competition = None,
    from_: From = None,
    to: To = None,
    voided: Voided = False,
    casual: Casual = None,
) -> None:
    """Write games, or what happened in them, as a table for a spreadsheet or a data frame."""
    if (session.as_json and file == "-") or file.lower().endswith((".xlsx", ".xls", ".ods", ".gz")):
        raise BadParameter("name a file that ends in .csv or .parquet.", param_hint="FILE")
    session.without_store = "refuse"
    filters, client = _filters_among(locals()), session.client
    with writing(file) as out:
        if file.lower().endswith(".parquet"):
            columns: dict[str, str] = next(
                (t["columns"] for t in client.tables() if t["name"] == name), {}
            )
            write_parquet(client.rows(name, **filters), columns, out)
        else:
            client.table(name, out, **filters)
    if stuck := client.status()["stuck_games"]:
        lacking = f"It leaves out what cannot be folded of {output.count(stuck, 'stuck game')}"
        print(f"{lacking}. `scorelog status` says why.", file=sys.stderr)
    if file != "-":
        session.show({"file": file}, lambda _: print(f"Wrote {file}.", file=sys.stderr))


def _filters_among(options: dict[str, Any]) -> dict[str, Any]:
    names = "kind finished player opponent q competition from_ to voided casual"
    return {name: options[name] for name in names.split()} | {"voided": options["voided"] or None}


def _show(games: list["Game"]) -> None:
    rows = [
        [
            game["id"],
            game["kind"],
            game["state"].get("date") or (game["opened_at"] or "")[:10],
            game["state"].get("competition"),
            game.get("stuck") or game["state"]["summary"],
        ]
        for game in games
    ]
    competition = "Competition" if any(row[3] for row in rows) else ""
    output.table(["Id", "Kind", "Date", competition, ""], rows)
