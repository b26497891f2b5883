"""Checking one stream's events as they pass, and the report of a verification."""

from collections.abc import Container
from contextlib import suppress
from typing import Any, Literal

from pydantic import BaseModel, Field

from scorelog.domain.competition.view import CompetitionView
from scorelog.domain.corrections import NameErased, Voided
from scorelog.domain.errors import Unreadable
from scorelog.domain.game import Audit, Fact, Game
from scorelog.domain.retracing import Retrace
from scorelog.services.base import limits
from scorelog.services.base.plugins import INSTALLED, Plugins
from scorelog.services.base.streams import category_of_kind
from scorelog.services.store.folding import cause_of
from scorelog.services.store.records import (
    GENESIS,
    Record,
    chain,
    fact_in,
    kind_opened_by,
    last_version_for,
    member_in,
    time_of,
)

MOST_PROBLEMS = 100


class Verdict(BaseModel):
    ok: bool = True
    streams: int = 0
    events: int = 0
    rolls_checked: int = 0
    rolls_unchecked: int = Field(default=0, description="Their seed is still secret.")
    projections: int = Field(default=0, description="Those across games that were checked.")
    notes: list[str] = Field(default=[], description="What could not be checked, and why.")
    problems: list[str] = Field(default=[], description="The first comes first.")
    proves: str | None = Field(default=None, description="A receipt's score and last hash.")
    signature: Literal["none", "unchecked", "checked"] | None = Field(
        default=None, description="A file's. It is checked against the key that was given."
    )
    signed_by: str | None = Field(default=None, description="That key's name and id.")
    competition: CompetitionView | None = Field(
        default=None,
        exclude_if=lambda found: found is None,
        description="What a competition's receipt works out to.",
    )

    def object(self, problem: str) -> None:
        self.ok = False
        if len(self.problems) < MOST_PROBLEMS:
            self.problems.append(problem)

    def note(self, unchecked: str, *, last: bool = False) -> None:
        """Say what was not checked. What must not be overlooked goes `last`."""
        if unchecked not in self.notes:
            self.notes.insert(len(self.notes) if last else 0, unchecked)
            del self.notes[:-MOST_PROBLEMS]


class StreamCheck:
    """Checks that a stream's events are chained, and that each could have followed the last."""

    def __init__(
        self, stream: str, plugins: Plugins = INSTALLED, undone_to: Container[int] | None = None
    ) -> None:
        """Given the versions that its undos return to, it keeps no other state in memory."""
        self.stream, self.version, self.hash = stream, 0, GENESIS
        self.problem: str | None = None
        self.kind: str | None = None
        self.opened_at = ""
        self.summary: str | None = None
        """The game in one line, once it is finished with no problem."""
        self._plugins, self._undone_to = plugins, undone_to
        self._game: Game[Any] | None = None
        self.retrace: Retrace | None = None
        self._sealed: str | None = None
        self._facts: list[Fact] = []
        self._where = self._where_before = self._why_unread = ""

    @property
    def lacks_plugin(self) -> bool:
        return self.kind is not None and self._game is None

    def take(self, record: Record, verdict: Verdict, where: str = "") -> None:
        verdict.events += 1
        self._where_before, self._where = self._where, where
        fact = self._read(record)
        if not self.problem:
            if problem := self._problem_with(record, fact):
                self._object(verdict, where, self.version + 1, problem)
            elif fact and self.retrace:
                if isinstance(fact.event, NameErased):
                    verdict.note(
                        f"A name was erased on {fact.event.at[:10]:.10}, so events were rewritten."
                    )
                try:
                    self.retrace.take(fact, member_in(record))
                except Unreadable as error:
                    at = error.params["version"]
                    line = where if at == record.version else self._where_before
                    self._object(verdict, line, at, str(error))
        self.version, self.hash = record.version, record.hash

    def finish(self, verdict: Verdict, *, sum_up: bool = True) -> None:
        verdict.streams += 1
        if self.lacks_plugin:
            why = "had only their hashes checked, and not their rules: the plug-in is missing"
            verdict.note(f'Games of "{self.kind}" {why}.', last=True)
        if not (game := self._game):
            return
        if not game.redo:
            why = "were folded, but not decided again: its plug-in has no redo"
            verdict.note(f'Games of "{self.kind}" {why}.')
        if self.retrace and not self.problem:
            try:
                if sum_up:
                    self.summary = self.retrace.finish()
                else:
                    self.retrace.settle()
            except Unreadable as error:
                self._object(verdict, self._where, error.params["version"], str(error))
        if self._facts and game.audit:
            audit = Audit(problem="Its events make no sense under the rules.")
            with suppress(Exception):
                audit = game.audit(self._facts, self._sealed)
            verdict.rolls_checked += audit.checked
            verdict.rolls_unchecked += audit.unchecked
            if audit.problem:
                verdict.object(f'Game "{self.stream}": {audit.problem}')

    def _object(self, verdict: Verdict, where: str, version: int, problem: str) -> None:
        self.problem = problem
        verdict.object(f'{where}Event {version} of "{self.stream}" {problem}.')

    def _problem_with(self, record: Record, fact: Fact | None) -> str | None:
        if record.version != self.version + 1:
            return f"is missing: event {record.version} comes in its place"
        if chain(self.hash, self.stream, record.version, record.body) != record.hash:
            return "has been altered: its hash does not follow from its bytes and the event before"
        if not (time_of(record) and (fact or self.lacks_plugin)):
            return f"is not one that this release can read{self._why_unread}"
        # With no plug-in there is no telling what the event is.
        if record.version > last_version_for(fact.event if fact else Voided()):
            return f"is past the {limits.EVENTS_A_GAME:,} events that a game holds"
        if record.version == 1 and not category_of_kind(self.kind).holds(self.stream):
            return f'could not have opened it, since it is of the kind "{self.kind}"'
        return None

    def _read(self, record: Record) -> Fact | None:
        try:
            if record.version == 1:
                self.kind = kind_opened_by(record)
                self._game = self._plugins.kinds.get(self.kind or "")
                self.retrace = Retrace(self._game, self._undone_to) if self._game else None
                self.opened_at = record.fields()["at"]
                self._sealed = record.sealed.decode() if record.sealed else None
            if self._game:
                fact = fact_in(record, self._game)
                if self._game.audit and record.version == len(self._facts) + 1:
                    self._facts.append(fact)
                return fact
        except Exception as error:
            self._why_unread = f": {cause_of(error):.600}"
        return None
