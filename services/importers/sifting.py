"""Sorting a file's rows of results into those that are stored, repeated, in doubt, or new."""

from collections.abc import Callable, Iterator, Sequence

from more_itertools import before_and_after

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
from scorelog.services.importers.recognising import Recognised, Recogniser


class Sifter:
    def __init__(
        self, backend: Backend, ledger: Ledger, fixtures: FixtureImport, alive: Callable[[], object]
    ) -> None:
        self._ledger, self._fixtures = ledger, fixtures
        self._recogniser = Recogniser(backend, ledger, alive)
        self._repeats: dict[int, int] = {}

    def sift(self, findings: Iterator[Finding]) -> Iterator[Finding | Imported]:
        """Yield a record for each row that is settled here, and every other finding as it is."""
        others, rest = before_and_after(lambda it: not _is_a_result(it), findings)
        yield from others
        kept, recogniser = list(rest), self._recogniser
        rows = [it for it in kept if isinstance(it, Found) and it.compare]
        # Two entrants may meet twice, which only their fixtures show.
        self._repeats = recogniser.repeats([row for row in rows if not self._fixtures.takes(row)])
        known = recogniser.recognise([row for row in rows if row.line not in self._repeats])
        rivals = recogniser.rivals(rows, (it for it in kept if isinstance(it, RejectedResult)))
        for finding in kept:
            if isinstance(finding, Rejected):
                yield finding
            elif finding.line not in self._repeats:
                yield self._sifted(finding, known.get(finding.line), rivals.get(finding.line))

    def repeating(self, records: Sequence[Imported]) -> list[Imported]:
        """Return the records of the rows that repeat another, given those of all others."""
        by_line = {record.line: record for record in records}
        return [_repeating(line, by_line[first]) for line, first in self._repeats.items()]

    def _sifted(self, row: Found, twin: Recognised | None, rival: int | None) -> Finding | Imported:
        is_for_a_fixture = self._fixtures.takes(row)
        if not (twin and twin.is_sure):
            row = row.noting(_maybe_mended(twin) if twin and not is_for_a_fixture else None)
            while row.id in self._recogniser.streams and not is_for_a_fixture:
                row = row.next_attempt()
            return row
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
