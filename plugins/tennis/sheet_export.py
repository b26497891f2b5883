"""A tennis match as CSV, a row a point, in the form that the importer reads back whole."""

import csv
import io
import json
from collections.abc import Sequence

from scorelog.domain.game import Fact
from scorelog.domain.history import still_standing
from scorelog.domain.messages import Event
from scorelog.domain.tennis import events
from scorelog.domain.tennis.redoing import command_for
from scorelog.domain.tennis.series import points_of
from scorelog.plugins import paced
from scorelog.services.tables.rows import as_cell

# No cell holds a score like 6-4, which a spreadsheet would take for a date.
COLUMNS = (
    *("match_id", "point", "set", "game", "server", "winner", "how", "serve"),
    *("games1", "games2", "points1", "points2", "win_probability"),
    *("player1", "partner1", "player2", "partner2", "format", "title", "date"),
    *("opening", "before", "after"),
)
_OPTIONS = {
    *("first_server", "serving_first", "deuce_court", "serve_chances"),
    *("competition", "group", "round", "simulated"),
}


def points_csv(match_id: str, facts: Sequence[Fact]) -> bytes:
    """What is not a point travels as commands in JSON, under `before` and `after`."""
    (_, _, opened), *played = still_standing(facts)
    assert isinstance(opened, events.MatchOpened)
    points = {point.version: point for point in paced(points_of(facts))}
    rows: list[dict[str, object]] = []
    between: list[Event] = []
    for version, _, event in paced(played):
        if not (point := points.get(version)):
            between.append(event)
            continue
        if point.serve == 2 and between[-1:] == [events.FirstServeMissed()]:
            between.pop()
        rows.append(
            point.model_dump(include=set(COLUMNS))
            | dict(zip(("games1", "games2"), point.games, strict=True))
            | dict(zip(("points1", "points2"), point.points, strict=True))
            | {"point": len(rows) + 1, "before": _as_commands(between)}
        )
        between = []
    rows = rows or [{}]
    rows[0]["opening"] = _opening(opened)
    rows[-1]["after"] = _as_commands(between)

    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS)
    writer.writeheader()
    shared = _on_every_row(match_id, opened)
    writer.writerows(row | shared for row in paced(rows))
    # The byte order mark makes Excel read accents as UTF-8.
    return text.getvalue().encode("utf-8-sig")


def _on_every_row(match_id: str, opened: events.MatchOpened) -> dict[str, object]:
    cells = {
        f"{role}{side}": player.name
        for side, team in enumerate(opened.sides, 1)
        for role, player in zip(("player", "partner"), team, strict=False)
    }
    cells |= {"match_id": match_id, "format": opened.format, "title": opened.title or ""}
    return {"date": opened.date} | {column: as_cell(cell) for column, cell in cells.items()}


def _opening(opened: events.MatchOpened) -> str:
    options = opened.model_dump(include=_OPTIONS, exclude_none=True)
    if opened.start_points:
        options["start"] = {"score": opened.start_score, "points": opened.start_points}
    return json.dumps(options)


def _as_commands(happened: Sequence[Event]) -> str:
    commands = [
        # In an amendment, null clears a detail.
        command_for(event).model_dump(
            mode="json", exclude_none=not isinstance(event, events.MatchAmended)
        )
        for event in happened
    ]
    return json.dumps(commands) if commands else ""
