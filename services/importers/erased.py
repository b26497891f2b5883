"""Keeping the names of erased people out of an import.

A row that is dated after the erasure is a newcomer's, and so is a name that is registered now.
"""

from functools import partial
from typing import Any

from scorelog.domain.erasure import Sought
from scorelog.services.backend import Backend
from scorelog.services.importers.findings import Finding, Found, Rejected, Remark

_TEXTS = ("title", "competition", "group", "round")


class ErasedNames:
    def __init__(self, backend: Backend) -> None:
        self._people, self._directory = backend.membership.erased(), backend.players.directory()
        self.rows = 0
        """How many findings have had one."""

    def taken_out_of(self, finding: Finding) -> Finding:
        given = finding
        for sought in self._people:
            if isinstance(finding, Found):
                finding = self._game_without(sought, finding)
            elif sought.taken_out_of(finding.reason) != finding.reason:
                finding = Rejected(finding.line, sought.taken_out_of(finding.reason))
        self.rows += finding is not given
        return finding

    def _game_without(self, sought: Sought, found: Found) -> Found:
        opening, erasure = dict(found.opening), sought.erasure
        if str(opening.get("date") or "") > erasure.at[:10]:
            return found
        new = {
            name: sought.taken_out_of(it)
            for name in _TEXTS
            if isinstance(it := opening.get(name), str)
        }
        new["players"] = self._players_without(sought, opening.get("players"))
        if not (changes := {name: it for name, it in new.items() if it != opening.get(name)}):
            return found
        note = f'It names somebody who was erased, and is read as "{erasure.stand_in}".'
        remark = Remark(note, "name_was_erased", {"name": erasure.stand_in})
        return found._replace(opening=found.opening.model_copy(update=changes)).noting(remark)

    def _players_without(self, sought: Sought, players: Any) -> Any:
        if isinstance(players, list | tuple):
            return type(players)(map(partial(self._players_without, sought), players))
        is_erased = isinstance(players, str) and sought.tenures_of(players)
        return (
            sought.erasure.stand_in
            if is_erased and not self._directory.called(players)
            else players
        )
