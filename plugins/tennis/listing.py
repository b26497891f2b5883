"""What a file says of a match as a whole: in the file of `--matches`, or on its own rows."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from scorelog.domain.errors import Malformed
from scorelog.domain.messages import Command
from scorelog.domain.tennis.commands import Abandon
from scorelog.domain.tennis.events import Ending, MatchForfeited
from scorelog.domain.tennis.notation import read_score
from scorelog.domain.tennis.redoing import command_for
from scorelog.domain.tennis.sides import Side, other
from scorelog.plugins.tennis.cells import Sides, side_named
from scorelog.services.importers.tables import Row, find_table
from scorelog.services.importers.text import Text

PLAYER_COLUMNS = {"matchid", "player1", "player2"}
_SAME_AS = {"retirement": "retired", "disqualified": "defaulted"}

Lineups = dict[str, Sides]
Listing = Mapping[str, Row]
"""The rows of a file of matches, by match id."""


class Outcome(NamedTuple):
    is_complete: bool
    ending: Ending | None
    """How it was cut short, if it was."""
    winner: Side | None

    @property
    def command(self) -> Command | None:
        if self.ending == "abandoned":
            return Abandon()
        if self.ending and self.winner:
            return command_for(MatchForfeited(side=other(self.winner), how=self.ending))
        return None


def read_listing(text: Text) -> Listing:
    table = find_table(text, PLAYER_COLUMNS)
    if table is None:
        raise Malformed(
            "The file of matches needs the columns match_id, player1 and player2.",
            code="columns_missing",
            columns=sorted(PLAYER_COLUMNS),
        )
    if missing := sorted(PLAYER_COLUMNS - set(table.columns)):
        detail = f"The file of matches has no column {', '.join(missing)}."
        raise Malformed(detail, code="columns_missing", columns=missing)
    rows = table.renamed({"matchwinner": "winner"} if "winner" in table.columns else {}).rows()
    return {row("matchid"): row for row in rows}


def lineups_in(listing: Listing) -> Lineups:
    return {match_id: sides for match_id, row in listing.items() if (sides := sides_in(row))}


def sides_in(row: Row) -> Sides | None:
    sides = [[name for role in ("player", "partner") if (name := row(role + n))] for n in "12"]
    return sides if any(sides) else None


def sides_from(players: tuple[str, str] | None) -> Sides | None:
    return [[name.strip() for name in side.split("/")] for side in players] if players else None


def about(rows: Sequence[Row], listed: Row | None) -> Row:
    """Return a match's own cells as one row. Those of the file of matches count most."""
    own = rows[0].cells | _filled(rows[-1])
    own.pop("format", None)  # A sheet reads its own.
    return Row(rows[0].line, own | (_filled(listed) if listed else {}))


def _filled(row: Row) -> dict[str, str]:
    return {name: cell for name, cell in row.cells.items() if cell}


def ending_in(status: str) -> Ending | None:
    """Read a status that is only an ending, such as `Retired` or `W/O`, and not a remark."""
    written = read_score(_SAME_AS.get(status.lower(), status[:40]))
    return None if written.sets else written.ending


def outcome_in(row: Row, sides: Sides) -> Outcome:
    ending, cell = ending_in(row("status")), row("matchwinner")
    winner = None if cell in ("", "0") else side_named(cell, sides, "winner of the match")
    is_complete = row("status").lower().startswith(("complet", "finish"))
    return Outcome(not ending and (is_complete or winner is not None), ending, winner)
