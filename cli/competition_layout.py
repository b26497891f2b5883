"""A competition for people: its tables, its fixtures and whatever needs attention."""

import sys
from collections.abc import Sequence
from typing import Any

from scorelog.cli.output import table, title
from scorelog.services.base.logs import one_line

Json = dict[str, Any]


def show_competition(competition: Json) -> None:
    """Print the tables, the knockout and the members' results, and then any conflicts."""
    print(one_line(f"{competition['name']} ({competition['id']}): {state_of(competition)}"))
    for group in competition["groups"]:
        print()
        _show_table(group, competition["counts"])
    for it in competition["adjustments"]:
        print(one_line(f"{it['player']}: {it['points']:+} points, {it['reason']}"))
    if told := [fixture for fixture in competition["fixtures"] if _is_told(fixture)]:
        print()
        show_fixtures(told)
    for conflict in competition["conflicts"]:
        print(one_line(f"Conflict: {conflict['detail']} Its id is {conflict['game']}."))
    for warning in competition["warnings"]:
        print(one_line(f"Warning: {warning}"), file=sys.stderr)


def _is_told(fixture: Json) -> bool:
    return bool(not fixture["group"] or fixture["agreement"])


def state_of(competition: Json) -> str:
    if competition["voided"]:
        return "void"
    if competition["winner"]:
        return f"won by {competition['winner']}"
    return "finished" if competition["finished"] else "in play"


def show_fixtures(fixtures: Sequence[Json]) -> None:
    rows = (
        [
            fixture["id"],
            f"{fixture['group']}, round {fixture['round']}"
            if fixture["group"]
            else fixture["stage"],
            " v ".join(_side(fixture, at) for at in (0, 1)),
            _outcome(fixture),
            " ".join(filter(None, (fixture["date"], fixture["time"], fixture["court"]))),
        ]
        for fixture in fixtures
    )
    table(["Fixture", "Round", "Sides", "Result", ""], rows)


def _show_table(group: Json, counts: Sequence[str]) -> None:
    figures = ["played", "wins", *["draws"] * any(row["draws"] for row in group["rows"]), "points"]
    rows = (
        [
            f"{place} {row['player']}" + f" ({row['left']})" * bool(row["left"]),
            *(row[name] for name in figures),
            *("{}-{}".format(*row[name]) for name in counts),
            (row["decided_by"] or "").replace("_", " "),
        ]
        for place, row in enumerate(group["rows"], 1)
    )
    table([group["name"], *map(title, [*figures, *counts]), "Decided by"], rows)


def _side(fixture: Json, at: int) -> str:
    if name := fixture["sides"][at]:
        return str(name)
    if fixture["status"] == "bye":
        return "bye"
    return "{group} #{place}".format(**awaited) if (awaited := fixture["awaits"][at]) else "?"


def _outcome(fixture: Json) -> str:
    agreement = fixture["agreement"]
    if fixture["status"] not in ("done", "disputed"):
        return str(fixture["status"])
    winner = (agreement or fixture)["winner"]
    won = f"won by {winner}" if winner else "no winner"
    if fixture["unplayed"]:
        won = f"walkover for {winner or 'neither'}"
    return ", ".join(filter(None, (fixture["score"], won, agreement and _agreed(agreement))))


def _agreed(agreement: Json) -> str:
    status, reason = agreement["status"], agreement["reason"]
    by = f" by {agreement['answered_by'] or 'the host'}" * (status != "unconfirmed")
    return f"entered by {agreement['entered_by']}, {status}{by}" + f": {reason}" * bool(reason)
