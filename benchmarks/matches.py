"""The matches that every contestant is given."""

from functools import cache
from random import Random

from scorelog.domain.tennis.commands import ScorePoint
from scorelog.domain.tennis.formats import DEFAULT_FORMAT, parse_format
from scorelog.domain.tennis.score import Score
from scorelog.services.importers.findings import Found
from tests.support.files import findings
from tests.support.needs import OUTSIDE_DATA

REAL = OUTSIDE_DATA / "tennis/pbp_sample.csv"


@cache
def pbp_file(copies: int = 1) -> bytes:
    """Each copy of a match has an id of its own, and so is stored as another."""
    header, *rows = REAL.read_text().splitlines() if REAL.exists() else _simulated()
    return "\n".join(
        [header, *(f"{copy}-{row}" for copy in range(copies) for row in rows)]
    ).encode()


@cache
def matches() -> list[Found]:
    return [found for found in findings(pbp_file()) if isinstance(found, Found)]


def count_events() -> int:
    return sum(len(found.commands) + 1 for found in matches())


def as_json(found: Found) -> tuple[dict[str, object], list[dict[str, object]]]:
    opening = found.opening.model_dump(mode="json", exclude_none=True) | {"id": found.id}
    return opening, [_point(point) for point in found.commands]


@cache
def _point(point: ScorePoint) -> dict[str, object]:
    return point.model_dump(exclude_none=True)


def _simulated() -> list[str]:
    random, rows = Random(1), ["pbp_id,server1,server2,pbp"]
    for number in range(1_500):
        score, letters = Score.at_love(parse_format(DEFAULT_FORMAT), opener=1), ""
        while not score.winner:
            held = random.random() < 0.63
            before, score = score, score.after_point(score.server if held else 3 - score.server)
            ended = "." if score.sets != before.sets else ";" if score.games != before.games else ""
            letters += "RS"[held] + (ended or "/" * (score.server != before.server))
        rows.append(f"{number},Player {number % 500},Player {number % 499 + 500},{letters}")
    return rows
