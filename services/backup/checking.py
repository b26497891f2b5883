"""Checking one stream's events as they pass, and the report of a verification."""

from contextlib import suppress
from typing import Any

from pydantic import BaseModel, Field

from scorelog.domain.game import Audit, Fact, Game
from scorelog.services.plugins import INSTALLED, Plugins
from scorelog.services.store.records import GENESIS, Record, chain, fact_in, kind_opened_by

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

    def object(self, problem: str) -> None:
        self.ok = False
        if len(self.problems) < MOST_PROBLEMS:
            self.problems.append(problem)


class StreamCheck:
    """It holds on to events only for a kind of game that has an audit."""

    __slots__ = (
        "_facts",
        "_game",
        "_plugins",
        "_sealed",
        "hash",
        "kind",
        "problem",
        "stream",
        "version",
    )

    def __init__(self, stream: str, plugins: Plugins = INSTALLED) -> None:
        self.stream, self.version, self.hash = stream, 0, GENESIS
        self.problem: str | None = None
        self.kind: str | None = None
        self._plugins = plugins
        self._game: Game[Any] | None = None
        self._sealed: str | None = None
        self._facts: list[Fact] | None = None

    @property
    def lacks_plugin(self) -> bool:
        return self.kind is not None and self._game is None

    def take(self, record: Record, verdict: Verdict, where: str = "") -> None:
        verdict.events += 1
        problem = self._problem_with(record)
        if problem and not self.problem:
            self.problem = problem
            verdict.object(f'{where}Event {self.version + 1} of "{self.stream}" {problem}.')
        self.version, self.hash = record.version, record.hash

    def finish(self, verdict: Verdict) -> None:
        verdict.streams += 1
        if self.lacks_plugin:
            note = f'Games of "{self.kind}" had only their hashes checked: its plug-in is not here.'
            if note not in verdict.notes and len(verdict.notes) < MOST_PROBLEMS:
                verdict.notes.append(note)
        game = self._game
        if not (self._facts and game and game.audit):
            return
        audit = Audit(problem="Its events make no sense under the rules.")
        with suppress(Exception):
            audit = game.audit(self._facts, self._sealed)
        verdict.rolls_checked += audit.checked
        verdict.rolls_unchecked += audit.unchecked
        if audit.problem:
            verdict.object(f'Game "{self.stream}": {audit.problem}')

    def _problem_with(self, record: Record) -> str | None:
        if record.version != self.version + 1:
            return f"is missing: event {record.version} comes in its place"
        readable = self._read(record)
        if chain(self.hash, self.stream, record.version, record.body) != record.hash:
            return "has been altered: its hash does not follow from its bytes and the event before"
        return None if readable else "is not one that this release can read"

    def _read(self, record: Record) -> bool:
        try:
            if record.version == 1:
                self.kind = kind_opened_by(record)
                self._game = self._plugins.kinds.get(self.kind or "")
                self._sealed = record.sealed.decode() if record.sealed else None
                self._facts = [] if self._game and self._game.audit else None
            if self._game is None:
                return self.lacks_plugin
            fact = fact_in(record, self._game)
        except Exception:
            return False
        if self._facts is not None:
            self._facts.append(fact)
        return True
