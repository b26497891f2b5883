"""Checking one stream's events as they pass, and the report of a verification."""

from contextlib import suppress

from pydantic import BaseModel, Field

from scorelog.domain.game import Audit, Fact
from scorelog.domain.registry import STREAM_KINDS
from scorelog.services.store.records import GENESIS, Record, chain, decode

MOST_PROBLEMS = 100


class Verdict(BaseModel):
    ok: bool = True
    streams: int = 0
    events: int = 0
    rolls_checked: int = 0
    rolls_unchecked: int = Field(default=0, description="Their seed is still secret.")
    problems: list[str] = Field(default=[], description="The first comes first.")
    proves: str | None = Field(default=None, description="A receipt's score and last hash.")

    def object(self, problem: str) -> None:
        self.ok = False
        if len(self.problems) < MOST_PROBLEMS:
            self.problems.append(problem)


class StreamCheck:
    """It holds on to events only for a kind of game that has an audit."""

    __slots__ = ("_facts", "_kind", "_sealed", "hash", "problem", "stream", "version")

    def __init__(self, stream: str) -> None:
        self.stream, self.version, self.hash = stream, 0, GENESIS
        self.problem: str | None = None
        self._kind = ""
        self._sealed: str | None = None
        self._facts: list[Fact] | None = None

    def take(self, record: Record, verdict: Verdict, where: str = "") -> None:
        verdict.events += 1
        problem = self._problem_with(record)
        if problem and not self.problem:
            self.problem = problem
            verdict.object(f'{where}Event {self.version + 1} of "{self.stream}" {problem}.')
        self.version, self.hash = record.version, record.hash

    def finish(self, verdict: Verdict) -> None:
        verdict.streams += 1
        game = STREAM_KINDS.get(self._kind)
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
                self._kind = record.fields()["data"]["kind"]
                self._sealed = record.sealed.decode() if record.sealed else None
                self._facts = [] if STREAM_KINDS[self._kind].audit else None
            fact = decode(self._kind, record)
        except Exception:
            self._kind = str(self._kind)
            return False
        if self._facts is not None:
            self._facts.append(fact)
        return True
