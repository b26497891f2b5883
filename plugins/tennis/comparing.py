"""How a row of results differs from the stored match that it is, and what would correct that."""

from collections.abc import Sequence, Set

from scorelog.domain.players import name_key
from scorelog.domain.rounds import UNKNOWN, round_named
from scorelog.domain.tennis.commands import Amend, OpenMatch, RecordResult
from scorelog.domain.tennis.events import ResultRecorded
from scorelog.domain.tennis.match import Match
from scorelog.domain.tennis.notation import WrittenSet, read_score
from scorelog.domain.tennis.redoing import command_for
from scorelog.domain.tennis.swapping import swap_sides
from scorelog.plugins.tennis.result_formats import fits
from scorelog.services.importers.findings import Difference

_DETAILS = ("date", "competition", "group", "round", "format")


def difference(
    opening: OpenMatch,
    result: ResultRecorded,
    guessed: Set[str],
    match: Match,
    is_reversed: bool,
    among: Sequence[str] = _DETAILS,
) -> Difference:
    """A detail that the row leaves out or only guesses at stays as the match has it."""
    given = command_for(result)
    assert isinstance(given, RecordResult)
    given = swap_sides(given) if is_reversed else given
    details = {
        name: (stored, value)
        for name in among
        if (value := getattr(opening, name)) and name not in guessed
        if value != (stored := getattr(match.opened, name)) and not _alike(name, value, stored)
    }
    changes = {name: value for name, (_, value) in details.items()}
    if _has_result(match, given):
        return Difference(None, details, [Amend(**changes)] if changes else [])
    if "format" in changes or not fits(given.score, (match.opened.format,)):
        given = given.model_copy(update={"format": changes.pop("format", opening.format)})
    amendment = [Amend(**changes)] if changes else []
    stands = str(match.score) + {"completed": ""}.get(match.status, f" ({match.status})")
    return Difference((stands.replace("_", " "), given.score), details, [given, *amendment])


def _alike(detail: str, one: object, other: object) -> bool:
    if detail == "round" and other and (round := round_named(str(one))).order not in (0, UNKNOWN):
        return round == round_named(str(other))
    return bool(other) and name_key(str(one)) == name_key(str(other))


def _has_result(match: Match, result: RecordResult) -> bool:
    sets, ending = read_score(result.score)
    own, theirs = (
        [it for it in written if it.games != (0, 0)]
        for written in (read_score(str(match.score)).sets, sets)
    )
    is_alike = (match.status, match.winner, len(own)) == (
        ending or "completed",
        result.winner,
        len(theirs),
    )
    return is_alike and all(map(_is_the_set, own, theirs))


def _is_the_set(stored: WrittenSet, given: WrittenSet) -> bool:
    """Either may leave out a tiebreak's points, and the row a match tiebreak's brackets."""
    points = {min(it.tiebreak) for it in (stored, given) if it.tiebreak}
    return stored.games == given.games and len(points) < 2 and stored.bracketed >= given.bracketed
