"""Recognising a record that is not of two sides, among the stored games of its kind and week."""

from collections.abc import Callable
from datetime import date, timedelta

from more_itertools import flatten, unique_everseen

from scorelog.domain.projection import PlayedGame
from scorelog.services.backend import Backend
from scorelog.services.importers.findings import Difference, Finding, Found, Imported
from scorelog.services.importers.ledger import Ledger
from scorelog.services.projections.views.finding import Filters

MOST_COMPARED = 100
NEARBY = timedelta(days=7)


class Nearby:
    def __init__(self, backend: Backend, ledger: Ledger, alive: Callable[[int], object]) -> None:
        self._backend, self._ledger, self._alive = backend, ledger, alive
        self._claimed: set[str] = set()
        """The games that this import's earlier records are."""

    def sifted(self, finding: Finding) -> Finding | Imported:
        """Settle a record that its form recognises as a stored game. Return any other as it is."""
        if not (isinstance(finding, Found) and (recognise := finding.recognise)):
            return finding
        self._alive(finding.line)
        [(found, own)] = self._ledger.look_up([finding])
        directory = self._backend.players.directory()
        doubt = None
        for stream in [own.stream] if own else self._near(found):
            at = self._ledger.writer.latest(stream)
            game = PlayedGame(stream, at.game, at.state, at.opened_at, list, directory)
            if isinstance(verdict := recognise(found, game), Difference):
                self._claimed.add(stream)
                return self._ledger.settle(found, at, verdict)
            doubt = doubt or verdict
        self._claimed.add(found.id)
        return found if own else found.noting(doubt)

    def _near(self, found: Found) -> list[str]:
        """Return those of its own day first. A record with no day has its first player's."""
        wanted: list[dict[str, object]] = [{"player": name} for name in found.names[:1]]
        if day := getattr(found.opening, "date", None):
            middle = min(max(day, date.min + NEARBY), date.max - NEARBY)
            wanted = [{"from": day, "to": day}, {"from": middle - NEARBY, "to": middle + NEARBY}]
        filters = (Filters.model_validate({"kind": found.opening.kind} | it) for it in wanted)
        pages = (self._backend.finder.page(it, None, MOST_COMPARED)[0] for it in filters)
        return [it for it in unique_everseen(flatten(pages)) if it not in self._claimed]
