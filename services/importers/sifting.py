"""Sorting a file's rows of results into those that are stored, repeated, in doubt, or new."""

from collections.abc import Callable, Iterator, Sequence

from more_itertools import before_and_after, chunked

from scorelog.domain.competition.results import GameId
from scorelog.services.backend import Backend
from scorelog.services.importers.findings import (
    Finding,
    Found,
    Imported,
    Rejected,
    RejectedResult,
    Remark,
)
from scorelog.services.importers.fixtures import FixtureImport
from scorelog.services.importers.ledger import Ledger, in_words
from scorelog.services.importers.nearby import Nearby
from scorelog.services.importers.recognising import AT_ONCE, Recognised, Recogniser


class Sifter:
    def __init__(
        self,
        backend: Backend,
        ledger: Ledger,
        fixtures: FixtureImport,
        alive: Callable[[int], object],
    ) -> None:
        self._ledger, self._fixtures, self._alive = ledger, fixtures, alive
        self._nearby = Nearby(backend, ledger, alive)
        self._recogniser = Recogniser(backend, ledger)
        self._repeats: dict[int, int] = {}

    def sift(self, findings: Iterator[Finding]) -> Iterator[Finding | Imported]:
        """Yield a record for each row that is settled here, and every other finding as it is.

        A row that may be a stored game waits until it is known which other rows may be that game.
        """
        others, rest = before_and_after(lambda it: not _is_a_result(it), findings)
        yield from map(self._nearby.sifted, others)
        recogniser, waiting, rejected = self._recogniser, list[Found](), list[Rejected]()
        for some in chunked(rest, AT_ONCE):
            rejected += (it for it in some if isinstance(it, Rejected))
            rows = [it for it in some if isinstance(it, Found) and not self._is_repeated(it)]
            self._alive(some[0].line)
            doubtful = recogniser.consider(rows)
            waiting += (row for row in rows if row.line in doubtful)
            yield from (self._sifted(row) for row in rows if row.line not in doubtful)
        known = recogniser.recognised()
        rivals = recogniser.rivals(
            waiting, (it for it in rejected if isinstance(it, RejectedResult))
        )
        yield from (self._sifted(row, known.get(row.line), rivals.get(row.line)) for row in waiting)
        yield from rejected

    def _is_repeated(self, row: Found) -> bool:
        """Two entrants may meet twice, which only their fixtures show."""
        if first := not self._fixtures.takes(row) and self._recogniser.repeated_by(row):
            self._repeats[row.line] = first
        return bool(first)

    def repeating(self, records: Sequence[Imported]) -> list[Imported]:
        """Return the records of the rows that repeat another, given those of all others."""
        by_line = {record.line: record for record in records}
        return [_repeating(line, by_line[first]) for line, first in self._repeats.items()]

    def _sifted(
        self, row: Found, twin: Recognised | None = None, rival: int | None = None
    ) -> Finding | Imported:
        is_for_a_fixture = self._fixtures.takes(row)
        if not (twin and twin.is_sure):
            if is_for_a_fixture:
                return row
            return self._recogniser.as_new(row.noting(twin and _maybe_mended(twin)))
        at, difference, _ = twin
        if rival and difference.scores:
            reason = f"Either this row or line {rival} is the stored match. Mend that line first."
            return Rejected(row.line, reason, "waits_for_a_row", {"line": rival})
        if not is_for_a_fixture or (at.voided and GameId.parse(at.stream)):
            return self._ledger.settle(row, at, difference)
        return row if at.voided or GameId.parse(at.stream) else self._fixtures.moving(row, at)


def _is_a_result(finding: Finding) -> bool:
    return isinstance(finding, RejectedResult) or bool(getattr(finding, "compare", None))


def _maybe_mended(twin: Recognised) -> Remark:
    params = in_words(twin.at, twin.difference._replace(details={})).params
    note = (
        "{sides} is also stored with {stored}, which no row has. With no date to go by, this row "
        'is another match. If it mends that one, void "{game}".'
    )
    return Remark(note.format(**params), "may_mend_another", params)


def _repeating(line: int, first: Imported) -> Imported:
    note = f"It repeats line {first.line}. If they met twice, give the rows different rounds."
    remark = Remark(note, "row_repeated", {"line": first.line})._asdict()
    changes = {} if first.status == "rejected" else {"status": "duplicate", **remark}
    return first.model_copy(update={"line": line, **changes})
