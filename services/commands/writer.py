"""Command handling: load, decide, append, and decide again after a conflict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from random import SystemRandom
from typing import Any, NamedTuple, Protocol

from scorelog.domain.corrections import Undo
from scorelog.domain.directory import Directory
from scorelog.domain.errors import Refused, ScorelogError, Unavailable
from scorelog.domain.game import Context, Fact, Game
from scorelog.domain.history import History
from scorelog.domain.messages import Command
from scorelog.domain.players import Player, warnings_about, warnings_about_namesakes
from scorelog.services.base import limits
from scorelog.services.base.pacing import PacedList
from scorelog.services.base.streams import exists_already
from scorelog.services.commands.requests import Request, key_reused
from scorelog.services.store.documents import document, with_warnings
from scorelog.services.store.event_store import Append, EventStore, StoredCommand
from scorelog.services.store.folding import Checkpoint, fold_to, refolds
from scorelog.services.store.players import RegisteredPlayers, find_player
from scorelog.services.store.records import (
    GENESIS,
    encode,
    last_version_for,
    tells_of_erasure,
    timestamp,
)
from scorelog.services.store.states import SavedStates, States

MOST_CONFLICTS = 500


class Written(NamedTuple):
    stream: str
    version: int
    checkpoint: Checkpoint | None
    """None where nothing was stored: the command id was known, or nothing happened."""


class Draft(NamedTuple):
    """A request that is decided, and not stored yet."""

    append: Append
    after: Checkpoint


class NothingHappened(Refused):
    """The rules accept a request and make no event of it.

    Like a refusal, that holds only for the latest state and for a command id that is new.
    """

    code = "nothing_happened"


@dataclass
class _Identities:
    """Says who a game's players are now. It reads the directory once, and only if it is asked."""

    players: RegisteredPlayers
    opened_at: str
    directory: Directory | None = None

    def who(self, player: Player) -> Player:
        self.directory = self.directory or self.players.directory()
        return self.directory.who(player, self.opened_at)


class Writes(Protocol):
    """What it takes to run one request and answer it: a `Writer`, or a `Rehearsal` of one."""

    def write(self, request: Request) -> Written: ...

    def reply(self, written: Written) -> bytes: ...


class Writer:
    """Turns requests into stored events. It remembers where games stood. Any thread may use it."""

    def __init__(
        self, store: EventStore, projections: SavedStates, players: RegisteredPlayers | None = None
    ) -> None:
        self._store = store
        self._states = States(store, projections)
        self._snapshots = projections.snapshots
        self._random = SystemRandom()
        self._find_player = partial(find_player, store)
        self._players = players or RegisteredPlayers(store)
        self.lease = ""
        """The token under which its worker holds the commands queue, if it writes for one."""

    def write(self, request: Request) -> Written:
        [result] = self.write_all([request])
        if isinstance(result, Exception):
            raise result
        return result

    def draft(self, request: Request, head: Checkpoint | None = None) -> Draft:
        """Decide a request and store nothing. Without a `head`, the memory is trusted."""
        if not (head or request.opening):
            head = self._states.recall(request.stream) or self.latest(request.stream)
        return self._draft(request, head)

    def write_in_order(self, drafts: Sequence[Draft]) -> int:
        """Store them up to the first that no longer holds, and return how many that are."""
        stored = self._store.append_in_order([draft.append for draft in drafts], self.lease)
        for _, after in drafts[:stored]:
            self._states.remember(after.stream, after)
        return stored

    def write_all(
        self, requests: Sequence[Request], drafted: Mapping[str, Draft] = {}
    ) -> list[Written | Exception]:
        """Write requests, each by itself. Those for different games share their round trips.

        Openings may have been `drafted` already, under their command ids.
        """
        results: dict[int, Written | Exception] = {}
        attempts = [0] * len(requests)
        while waiting := [at for at in range(len(requests)) if at not in results]:
            first_in_line = {requests[at].stream: at for at in reversed(waiting)}
            turn = sorted(first_in_line.values())
            retries = {requests[at].stream for at in turn if attempts[at]}
            tried = self._attempt([requests[at] for at in turn], retries, drafted)
            for at, result in zip(turn, tried, strict=True):
                attempts[at] += 1
                if result is not None:
                    results[at] = result
                elif attempts[at] == MOST_CONFLICTS:
                    results[at] = Unavailable(
                        "Too many writers are racing on this game.", code="too_many_writers"
                    )
        return [results[at] for at in range(len(requests))]

    def repeated(self, request: Request, also_in: Sequence[str] = ()) -> Written | None:
        """Return a request's first outcome if its command id is known. Raises if that is reused.

        One that may have opened a game, or gone to one of several, names those in `also_in`.
        """
        places = [(request.stream, bool(request.opening or also_in))]
        places += [(stream, False) for stream in also_in]
        asked = [(stream, request.command_id, opens) for stream, opens in places]
        if not (known := next(filter(None, self._store.stored_commands(asked)), None)):
            return None
        self._store.await_replicas()
        if isinstance(outcome := _repeat(request, known), Exception):
            raise outcome
        return outcome

    def latest(self, stream: str) -> Checkpoint:
        return self._states.load([stream])[stream].checkpoint()

    def reply(self, written: Written) -> bytes:
        """Return the game as the request left it, also when it is asked again much later."""
        stream, version, checkpoint = written
        known = checkpoint or self._states.load([stream])[stream].reached
        if known is None or known.version != version:
            known = fold_to(self._store, stream, version, self._snapshots).checkpoint()
        standing = known.game.standing(known.state)
        players = standing.players
        warnings = warnings_about(player.name for player in players if not player.id)
        if not known.game.join:
            warnings += warnings_about_namesakes(players)
        return with_warnings(document(known, None, standing), warnings)

    def _attempt(
        self, requests: Sequence[Request], retries: set[str], drafted: Mapping[str, Draft]
    ) -> list[Written | Exception | None]:
        """Try each request once, at first trusting the memory. None means: decide it again."""
        streams = [request.stream for request in requests if not request.opening]
        heads = {s: at for s in streams if s not in retries and (at := self._states.recall(s))}
        folds = self._states.load([stream for stream in streams if stream not in heads])

        results: dict[str, Written | Exception | None] = {}
        drafts: list[tuple[Request, Draft]] = []
        for request in requests:
            stream = request.stream
            try:
                head = folds[stream].checkpoint() if stream in folds else heads.get(stream)
                draft = drafted.get(request.command_id) or self._draft(request, head)
                drafts.append((request, draft))
            except ScorelogError as refusal:
                results[stream] = None if stream in heads else self._refuse(request, refusal)
            except Exception as bug:
                results[stream] = bug  # It is raised to its own caller, and fails no other.

        appends = [draft.append for _, draft in drafts]
        outcomes = self._store.append(appends, self.lease) if appends else []
        for (request, draft), outcome in zip(drafts, outcomes, strict=True):
            stream = request.stream
            if isinstance(outcome, StoredCommand):
                results[stream] = _repeat(request, outcome)
            elif outcome == "stored":
                self._states.remember(stream, draft.after)
                results[stream] = Written(stream, draft.after.version, draft.after)
            elif request.opening:
                results[stream] = exists_already(stream)
            else:
                results[stream] = None
        return [results[request.stream] for request in requests]

    def _refuse(self, request: Request, refusal: ScorelogError) -> Written | Exception:
        """Return a refusal unless the command id is known: a retried match point is no error."""
        try:
            if written := self.repeated(request):
                return written
        except Refused as reused:
            return reused
        if isinstance(refusal, NothingHappened):
            return Written(request.stream, refusal.params["version"], None)
        return refusal

    def _draft(self, request: Request, head: Checkpoint | None) -> Draft:
        now = datetime.now(UTC)
        stream, author = request.stream, request.author
        if head:
            self._require_version(request, head)
            commands = _commands_of(request, head.game)
            sealed = partial(self._sealed, stream)
            who = _Identities(self._players, head.opened_at).who
            context = Context(self._random, self._find_player, sealed, author=author, who=who)
            history, facts = self._decide(head, commands, context)
            if not facts:
                raise NothingHappened("The commands change nothing.", version=head.version)
        else:
            assert request.opening
            game = self._store.plugins.kinds[request.opening.kind]
            commands = _commands_of(request, game)
            context = Context(
                self._random, self._find_player, lambda: opened.sealed or "", author=author
            )
            opened = game.open(request.opening, context)
            history = History.begin(game, opened)
            facts = [Fact(1, 1, opened), *history.execute(commands, context)]

        _require_room(facts)
        previous = head.hash if head else GENESIS
        records = encode(stream, previous, facts, now, author.member)
        opened_at = head.opened_at if head else timestamp(now)
        return Draft(
            Append(stream, request.command_id, request.fingerprint, previous, records),
            Checkpoint.of(stream, history, opened_at, records[-1].hash),
        )

    def _decide(
        self, head: Checkpoint, commands: Sequence[Command], context: Context
    ) -> tuple[History[Any], list[Fact]]:
        """Run commands. For an undo, reread from ever further back until its state is at hand."""
        if Undo not in map(type, commands):
            history = head.history()
            return history, history.execute(commands, context)
        nearby = self._snapshots(head.stream, head.version - 1)
        for fold in refolds(self._store, head.stream, head.version, nearby):
            fold.checkpoint()
            assert fold.history
            try:
                return fold.history, fold.history.execute(commands, context)
            except Refused as error:
                if error.code != "nothing_to_undo":
                    raise
                refusal = error
        raise refusal

    def _require_version(self, request: Request, head: Checkpoint) -> None:
        """Refuse a request for a game that has moved on. The erasure of a name is no move."""
        if (expected := request.expected_version) is None or expected == head.version:
            return
        since = self._store.read(head.stream, expected + 1, head.version)
        if not (
            head.erased_at and 0 < expected < head.version and all(map(tells_of_erasure, since))
        ):
            raise Refused(
                f"The game has moved on: expected version {expected}, "
                f"but it is at version {head.version}.",
                code="version_conflict",
                expected=expected,
                current=head.version,
            )

    def _sealed(self, stream: str) -> str:
        return (next(self._store.read(stream, last=1)).sealed or b"").decode()


def _commands_of(request: Request, game: Game[Any]) -> Sequence[Command]:
    return PacedList(game.parse_commands(PacedList(request.commands)))


def _require_room(facts: Sequence[Fact]) -> None:
    late = reversed(facts) if facts[-1].version > limits.EVENTS_A_GAME else ()
    if any(version > last_version_for(event) for version, _, event in late):
        more = f"and after those {limits.CORRECTIONS_BEYOND:,} of undo, void and rename"
        detail = f"A game holds at most {{n}} events, {more}. Open another."
        raise limits.over(limits.EVENTS_A_GAME, detail, code="too_many_events")


def _repeat(request: Request, known: StoredCommand) -> Written | Exception:
    if known.fingerprint != request.fingerprint:
        return key_reused(request.command_id)
    return Written(known.stream, known.version, None)
