"""The tables and rounds of competitions that are only named in their matches.

A fixture's game is left out, since its competition has tables of its own.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from scorelog.domain.competition.results import GameId
from scorelog.domain.players import identity_of, name_key
from scorelog.domain.projection import PlayedGame, Projection
from scorelog.domain.rounds import UNKNOWN, numbered_among, round_named
from scorelog.domain.tennis.match import Match
from scorelog.plugins.records.group_tables import Meeting, table_of


def contribute(game: PlayedGame) -> dict[str, Meeting]:
    """A match in play gives no score, so that a point changes nothing here."""
    match: Match = game.state
    opened = match.opened
    sides = [list(map(game.who, team)) for team in opened.sides]
    identities = [identity_of(*team) for team in sides]
    if not opened.competition or identities[0] == identities[1] or GameId.parse(game.id):
        return {}
    meeting = Meeting(
        game=game.id,
        group=opened.group,
        round=opened.round,
        sides=identities,
        names=[" / ".join(player.name for player in team) for team in sides],
        status=match.status if match.finished else "in_progress",
        score=str(match.score) if match.finished else None,
        winner=match.winner,
        **game.standing.scores,
    )
    return {opened.competition: meeting}


def evolve(meetings: list[Meeting], meeting: Meeting) -> list[Meeting]:
    meetings.append(meeting)
    return meetings


def view(parts: list[Any]) -> dict[str, Any]:
    meetings = list(map(Meeting._make, parts))
    numbered = numbered_among({meeting.round for meeting in meetings})
    meetings = [m._replace(round=numbered[m.round]) if m.round in numbered else m for m in meetings]
    league = not _losers_go_home([m for m in meetings if _stage(m) == "numbered"])
    in_groups = ("group", "numbered") if league else ("group",)
    groups = _groups([meeting for meeting in meetings if _stage(meeting) in in_groups])
    return {
        "groups": [{"name": name, "rows": table_of(played)} for name, played in groups],
        "knockout": _rounds([meeting for meeting in meetings if _stage(meeting) not in in_groups]),
    }


def _stage(meeting: Meeting) -> str:
    stage = round_named(meeting.round).stage
    return "group" if meeting.group and stage == "numbered" else stage


def _losers_go_home(meetings: Sequence[Meeting]) -> bool:
    """Numbered rounds are a league's as soon as somebody plays on after losing."""
    out: set[str] = set()
    for meeting in sorted(meetings, key=lambda meeting: round_named(meeting.round).order):
        if out.intersection(meeting.sides):
            return False
        if meeting.winner:
            out.add(meeting.sides[2 - meeting.winner])
    return True


def _groups(meetings: Sequence[Meeting]) -> list[tuple[str, list[Meeting]]]:
    """A match with no group is in that of a player of it, or with those whom matches link."""
    named: dict[str, tuple[str, list[Meeting]]] = {}
    for meeting in meetings:
        if meeting.group:
            named.setdefault(name_key(meeting.group), (meeting.group, []))[1].append(meeting)
    homes = {side: played for _, played in named.values() for m in played for side in m.sides}
    loose: list[Meeting] = []
    for meeting in meetings:
        if not meeting.group:
            next(filter(None, map(homes.get, meeting.sides)), loose).append(meeting)
    numbers = (str(number) for number in count(1) if str(number) not in named)
    return [
        *(named[key] for key in sorted(named, key=_naturally)),
        *zip(numbers, _linked(loose), strict=False),
    ]


def _naturally(name: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(9), name)


def _linked(meetings: Sequence[Meeting]) -> Iterator[list[Meeting]]:
    circles: dict[str, set[str]] = {}
    for meeting in meetings:
        small, large = sorted((circles.setdefault(s, {s}) for s in meeting.sides), key=len)
        if small is not large:
            large |= small
            circles |= dict.fromkeys(small, large)
    by_circle = defaultdict(list)
    for meeting in meetings:
        by_circle[id(circles[meeting.sides[0]])].append(meeting)
    yield from by_circle.values()


def _rounds(meetings: Sequence[Meeting]) -> list[dict[str, Any]]:
    rounds: dict[tuple[int, str], dict[str, Any]] = {}
    for meeting in meetings:
        order = round_named(meeting.round).order
        place = order, name_key(meeting.round or "") if order == UNKNOWN else ""
        shown = {
            "game": meeting.game,
            "players": meeting.names,
            "winner": meeting.names[meeting.winner - 1] if meeting.winner else None,
            "score": meeting.score,
            "status": meeting.status,
        }
        rounds.setdefault(place, {"round": meeting.round, "matches": []})["matches"].append(shown)
    return [rounds[place] for place in sorted(rounds, key=lambda place: place[0])]


STANDINGS = Projection(
    name="standings",
    kinds=["tennis"],
    contribute=contribute,
    initial=[],
    evolve=evolve,
    view=view,
    keys_are_names=True,
    revision=2,
)
