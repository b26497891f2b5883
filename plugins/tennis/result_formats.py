"""Working out the format of a result from its score, and from the others of its event."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from scorelog.domain.errors import Malformed, ScorelogError
from scorelog.domain.tennis.commands import RecordResult
from scorelog.domain.tennis.events import ResultRecorded
from scorelog.domain.tennis.formats import Format, parse_format
from scorelog.domain.tennis.notation import read_score
from scorelog.domain.tennis.results import result_of
from scorelog.domain.tennis.score import Score
from scorelog.plugins.tennis.fitting import USUAL_FORMATS, of_length

Codes = tuple[str, ...]

SAMPLE = 9
_SHORT_SETS = ("S:4/TB7@3", "S:4/TB7", "S:4NOAD/TB5NOAD@3", "S:4/TB7@3-F:TB10", "S:4/TB7-F:TB10")
_MATCH_TIEBREAK = "SET3-S:6/TB7-F:TB10"
_FORMATS = (
    *USUAL_FORMATS,
    *("SET3-S:6/TB7-F:TB7", "SET1-S:6/TB7", "SET1-S:8/TB7", "SET1-S:9/TB7@8", "SET1-S:TB10"),
    *(f"SET{best_of}-{sets}" for best_of in (3, 5, 1) for sets in _SHORT_SETS),
)
_LONG_SETS = tuple(code for code in USUAL_FORMATS if "F:TB" not in code)
_ONLY_IF_ASKED = ("SET1-S:8/TB7@7", "SET1-S:8", "SET1-S:9/TB7", "SET1-S:10/TB7")


@lru_cache(maxsize=16)
def formats_of(best_of: str) -> Codes:
    return of_length(_FORMATS, best_of)


def usual_formats(codes: Codes, scores: Sequence[str], is_tour: bool) -> Codes:
    """Return the formats with the length of match and of set that most of an event's rows have.

    So one row with a set too many is a slip, and not a match of five sets. A length that had the
    lead in the first rows stays, so that those are read alike when more have been added.
    """
    # A third set of 10-8 is a match tiebreak at a club. On the tour it is one where others are.
    if _MATCH_TIEBREAK in codes[1:] and (not is_tour or any(map(_ends_in_a_tiebreak, scores))):
        codes = (codes[0], _MATCH_TIEBREAK, *codes[1:])
    by_length = defaultdict(list)
    for format in map(parse_format, codes):
        by_length[format.best_of, format.regular.games.target].append(format.code)
    lengths = list(map(tuple, by_length.values()))
    usual, _ = _most_fitted(lengths, scores[:: len(scores) // SAMPLE + 1])
    early = (_most_fitted(lengths, scores[:count]) for count in range(2, SAMPLE + 1))
    leaders = (leader for leader, rows in early if rows > 1)
    return tuple(dict.fromkeys(code for alike in (usual, *leaders) for code in alike))


def _most_fitted(lengths: Sequence[Codes], sample: Sequence[str]) -> tuple[Codes, int]:
    best, most = lengths[0], -1
    for alike in lengths:
        if (fitting := sum(fits(score, alike) for score in sample)) > most:
            best, most = alike, fitting
        if 2 * most > len(sample):
            break
    return best, most


def _ends_in_a_tiebreak(score: str) -> bool:
    may_have_one = re.search(r"(?<![(\d])[12]\d-|-[12]\d|\[", score)
    return bool(may_have_one) and fits(score, (_MATCH_TIEBREAK,)) and not fits(score, _LONG_SETS)


@lru_cache(maxsize=4_096)
def fits(score: str, codes: Codes = (*_FORMATS, *_ONLY_IF_ASKED)) -> bool:
    """Whether a score is a whole result in one of these formats, or else in any that is known."""
    with suppress(Malformed):
        winner = 1 if read_score(score[:200]).ending else None
        command = RecordResult(score=score[:200], winner=winner)
        return not all(isinstance(_tried(command, code), ScorelogError) for code in codes)
    return False


def fit(command: RecordResult, codes: Sequence[str]) -> tuple[Format, ResultRecorded]:
    """If no format fits, the first one's refusal is given, or that of a winner who lost."""
    refusals = []
    for code in codes:
        if isinstance(outcome := _tried(command, code), ResultRecorded):
            return parse_format(code), outcome
        refusals.append(outcome)
    first = min(refusals, key=lambda refusal: refusal.code not in ("wrong_winner", "who_retired"))
    raise _in_a_file(first, command.score)


def _tried(command: RecordResult, code: str) -> ResultRecorded | ScorelogError:
    try:
        return result_of(Score.at_love(parse_format(code), opener=1), command)
    except ScorelogError as refusal:
        return refusal


def _in_a_file(refusal: ScorelogError, score: str) -> Malformed:
    detail, params = str(refusal), dict(refusal.params)
    if refusal.code == "who_retired":
        detail = "The score does not show who gave up, and the row names no winner."
    elif refusal.code == "wrong_winner":
        detail = (
            "The winner lost on this score, which is read from the first-named player's view. If "
            "the sheet has the winner's games first, give --view winner."
        )
    elif "fits" in params:
        detail += " Say so with --format, or in a column named format."
    elif other := next((code for code in _ONLY_IF_ASKED if fits(score, (code,))), None):
        detail, params["fits"] = f"{detail} It would be read with --format {other}.", other
    return Malformed(detail, code=refusal.code, **params)
