"""Keeping the names of erased people out of an import."""

import datetime
from collections.abc import Callable, Collection
from functools import partial
from typing import Any

from more_itertools import collapse

from scorelog.domain.erasure import Sought
from scorelog.services.backend import Backend
from scorelog.services.importers.findings import Difference, Finding, Found, Rejected, Remark
from scorelog.services.projections.views.finding import Filters

_TEXTS = ("title", "competition", "group", "round")


class ErasedNames:
    def __init__(self, backend: Backend) -> None:
        self._people, self._directory = backend.membership.erased(), backend.players.directory()
        self._finder = backend.finder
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
        opening, stand_in = dict(found.opening), sought.erasure.stand_in
        day, sides = opening.get("date"), opening.get("players") or ()
        theirs = {
            it
            for it in found.names
            if sought.tenures_of(it) and self._is_theirs(sought, it, day, sides)
        }
        texts = {name: it for name in _TEXTS if isinstance(it := opening.get(name), str)}
        new: dict[str, Any] = {name: sought.taken_out_of(text) for name, text in texts.items()}
        changes = {name: text for name, text in new.items() if text != texts[name]}
        if theirs and sides:
            changes["players"] = _replaced(sides, theirs, stand_in)
        if not (changes or theirs):
            return found
        note = f'It names somebody who was erased, and is read as "{stand_in}".'
        found = found._replace(
            opening=found.opening.model_copy(update=changes),
            commands=[
                it.model_copy(update={"player": stand_in})
                if getattr(it, "player", None) in theirs
                else it
                for it in found.commands
            ],
            guessed={*found.guessed, *changes} if found.recognise else found.guessed,
            compare=found.compare and partial(_compared_but_for, changes, found.compare),
        )
        return found.noting(Remark(note, "name_was_erased", {"name": stand_in}))

    def _is_theirs(self, sought: Sought, name: str, day: datetime.date | None, sides: Any) -> bool:
        """A later row is a newcomer's, as is a name that is registered now, unless it is stored."""
        if str(day or "") <= sought.erasure.at[:10] and not self._directory.called(name):
            return True
        opponent = next(collapse(side for side in sides if name not in collapse([side])), None)
        met = {"player": sought.erasure.stand_in, "opponent": opponent, "from": day, "to": day}
        return bool(day and self._finder.page(Filters(**met), None, 1)[0])


def _replaced(players: Any, names: Collection[str], stand_in: str) -> Any:
    if isinstance(players, list | tuple):
        return type(players)(_replaced(it, names, stand_in) for it in players)
    return stand_in if players in names else players


def _compared_but_for(
    erased: Collection[str],
    compare: Callable[..., Difference],
    state: Any,
    is_reversed: bool,
    *among: Any,
) -> Difference:
    """Compare a row as it was read, but not by the details that have the name."""
    details = compare(state, is_reversed, *among).details
    return compare(state, is_reversed, [name for name in details if name not in erased])
