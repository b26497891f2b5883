"""Where each game's own projection is kept: its view, its checkpoint and its places in lists."""

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import count, takewhile
from operator import itemgetter
from typing import Any, NamedTuple

from more_itertools import chunked, flatten, map_reduce
from pydantic_core import from_json, to_json
from redis import Redis
from redis.exceptions import NoPermissionError

from scorelog.domain.agreement import Agreement
from scorelog.services.base import keys
from scorelog.services.base.connection import Call, load_script, run_each
from scorelog.services.base.plugins import INSTALLED, Plugins
from scorelog.services.projections.views.generations import (
    BUILDING,
    PAUSED,
    REVISION,
    SERVED,
    Generation,
    Generations,
)
from scorelog.services.projections.views.lists import (
    CARRIED_OVER,
    FOLDED_BY,
    SEARCHED,
    STUCK,
    VOID,
    revision_list,
    stored_lists,
)
from scorelog.services.store.event_store import Show
from scorelog.services.store.folding import FIRST_SNAPSHOT, SNAPSHOT_EVERY, Checkpoint

CHANNEL = "scorelog:folded"
EVERYTHING = "*"
_VOID = b"void "


def channel_of(redis: Redis) -> str:
    """Return a store's channel. A Redis server has one set of channels for all its databases."""
    database = int(redis.connection_pool.connection_kwargs.get("db") or 0)
    return f"{CHANNEL}:{database}" if database else CHANNEL


class StoredView(NamedTuple):
    """A game as it is served, and why it has got no further if it is stuck."""

    version: int
    stuck: str | None
    document: bytes


class LastFold(NamedTuple):
    """What the last fold of a game left for the next."""

    hash: bytes
    checkpoint: Checkpoint | None
    entry: str
    lists: Sequence[str]


class ViewUpdate(NamedTuple):
    """All that one fold of a game commits."""

    stream: str
    shown: StoredView
    hash: bytes
    resume_from: Checkpoint | None
    entry: str
    """Its place in every list: the time of its opening, then its stream."""
    lists: Sequence[str]
    seen: int
    """How long the stream was. If it has grown since, the game stays marked as unfolded."""
    passed: Sequence[Checkpoint] = ()
    """Earlier states, to be kept as snapshots."""


class ViewStore:
    """Reads and commits the views, checkpoints, snapshots and lists of every game."""

    def __init__(self, redis: Redis, plugins: Plugins = INSTALLED) -> None:
        self._kept = partial(_kept, plugins)
        self._redis: Any = redis
        self._channel = channel_of(redis)
        self._commit = load_script(redis, __package__, "commit.lua")
        self._forget = load_script(redis, __package__, "forget.lua")
        self._served = Generation.named(None)
        self.generations = Generations(redis)

    def shown(self, streams: Sequence[str]) -> list[StoredView | None]:
        while True:
            at = self._served
            pointer, *views = self._redis.mget(SERVED, *(at.key("view", s) for s in streams))
            self._served = Generation.named(pointer)
            if Generation.named(pointer) == at:
                return list(map(_shown, views))

    def shown_in(self, generation: Generation, streams: Sequence[str]) -> list[StoredView | None]:
        views = self._redis.mget([generation.key("view", stream) for stream in streams])
        return [_shown(view) for view in views]

    def sizes(self, names: Sequence[str]) -> list[int]:
        def ask(pipeline: Any, at: Generation) -> None:
            for first, *more in (_keys_of(at, name) for name in names):
                pipeline.zintercard(1 + len(more), [first, *more]) if more else pipeline.zcard(
                    first
                )

        return self.read_served(ask)

    def list_names(self, generation: Generation) -> list[str]:
        prefix = generation.key("list")
        found = self._redis.scan_iter(f"{prefix}*", count=5_000)
        return sorted({key.decode().removeprefix(prefix) for key in found})

    def members(self, generation: Generation, name: str, most: int = 0) -> list[str]:
        """Return every stream in a list, oldest first, or only the newest so many."""
        first, *more = _keys_of(generation, name)
        redis = self._redis
        entries = redis.zinter([first, *more])[-most:] if more else redis.zrange(first, -most, -1)
        return [stream_of(entry.decode()) for entry in entries]

    def need_replay(self, revisions: Mapping[str, int]) -> bool:
        """Whether any served view was made otherwise than these revisions of the games would."""
        served = self.generations.served()
        if served.revision != REVISION:
            return served.revision < REVISION
        outdated = []
        for name in map(bytes.decode, self._redis.smembers(served.key("revisions"))):
            kind = name.removeprefix(FOLDED_BY).partition(":")[0]
            if name != revision_list(kind, revisions.get(kind)):
                outdated.append(name)
        carried_over, *sizes = self.sizes([CARRIED_OVER, *outdated])
        return any(sizes) and not carried_over

    def unlisted(self, updates: Sequence[ViewUpdate]) -> set[str]:
        """Return the streams that are missing from any of their lists."""
        places = map_reduce(
            ((name, update.entry) for update in updates for name in update.lists),
            itemgetter(0),
            itemgetter(1),
        )
        found = self.read_served(
            lambda ask, at: [ask.zmscore(at.key("list", name), places[name]) for name in places]
        )
        marks = zip(flatten(places.values()), flatten(found), strict=True)
        return {stream_of(entry) for entry, score in marks if score is None}

    def checkpoints(self, streams: Sequence[str]) -> dict[str, Checkpoint | None]:
        found = self.read_served(
            lambda pipeline, at: [pipeline.hgetall(at.key("checkpoint", s)) for s in streams]
        )
        return {
            s: self._kept(s, fields).checkpoint for s, fields in zip(streams, found, strict=True)
        }

    def snapshots(
        self, stream: str, version: int, generation: Generation | None = None
    ) -> Iterator[Checkpoint]:
        """Yield the state kept nearest before `version`, and then ever earlier ones."""
        nearest = version - version % SNAPSHOT_EVERY
        back = (nearest - (2**step - 1) * SNAPSHOT_EVERY for step in count())
        if versions := list(takewhile(lambda at: at >= FIRST_SNAPSHOT, back)):
            key = (generation or self.generations.served()).key("snapshots", stream)
            for at, kept in zip(versions, self._redis.hmget(key, versions), strict=True):
                entry, _, snapshot = (kept or b"")[32:].partition(b" ")
                fields = {b"version": b"%d" % at, b"entry": entry, b"snapshot": snapshot}
                if kept and (found := self._kept(stream, fields | {b"hash": kept[:32]}).checkpoint):
                    yield found

    def last_folds(self, generation: Generation, streams: Sequence[str]) -> list[LastFold]:
        with self._redis.pipeline(transaction=False) as pipeline:
            for stream in streams:
                pipeline.hgetall(generation.key("checkpoint", stream))
            return list(map(self._kept, streams, pipeline.execute()))

    def commit(
        self, generation: Generation, folded: Sequence[tuple[LastFold, ViewUpdate]]
    ) -> list[bool]:
        """Commit views, each only if its checkpoint is still the one that its fold began from."""
        for _, new in folded:
            # A snapshot is used only if the stream has its hash, so it need not be in the commit.
            if kept := {
                at.version: b"%s%s %s" % (at.hash, new.entry.encode(), _snapshot(at))
                for at in new.passed
            }:
                self._redis.hset(generation.key("snapshots", new.stream), mapping=kept)
        calls = [_commit_call(self._channel, generation, old, new) for old, new in folded]
        return [bool(reply) for reply in run_each(self._redis, self._commit, calls)]

    def first_commit(self, generation: Generation, new: ViewUpdate) -> Show:
        """Return a commit that takes effect only if the game has these events and no view yet."""
        return partial(
            self._commit, *_commit_call(self._channel, generation, LastFold(b"", None, "", ()), new)
        )

    def forget_empty_lists(self) -> None:
        """Forget the names and titles that no game has any more, which a search still knows."""
        at = self.generations.served()
        for names in chunked(map(bytes.decode, self._redis.smembers(at.key("terms"))), 1_000):
            lists = (at.key("list", name) for name in names)
            self._forget([at.key("terms"), at.key("forgotten"), *lists], names)

    def announce_all(self) -> None:
        with suppress(NoPermissionError):
            self._redis.publish(self._channel, EVERYTHING)

    def read_served(self, queue: Callable[[Any, Generation], object]) -> list[Any]:
        """Read from the generation last seen served, and check afterwards that it still is."""
        while True:
            generation = self._served
            with self._redis.pipeline(transaction=False) as pipeline:
                queue(pipeline, generation)
                *replies, pointer = pipeline.get(SERVED).execute()
            self._served = Generation.named(pointer)
            if Generation.named(pointer) == generation:
                return list(replies)


def entry_for(stream: str, opened_at: str) -> str:
    return f"{opened_at}_{stream}"


def stream_of(entry: str) -> str:
    return entry.partition("_")[2]


def _keys_of(generation: Generation, name: str) -> list[str]:
    return [generation.key("list", stored) for stored in stored_lists(name)]


def _commit_call(channel: str, generation: Generation, old: LastFold, new: ViewUpdate) -> Call:
    # A fold from the first event trusts nothing, and takes all its places anew.
    staying = {*old.lists} & {*new.lists} if old.checkpoint and old.entry == new.entry else set()
    leaving, joining = {*old.lists} - staying, {*new.lists} - staying
    version, stuck, document = new.shown
    reason = " ".join((stuck or "").split()).encode()
    view = b"%d\n%s\n%s" % (version, reason, zlib.compress(document))
    return Call(
        keys=[
            *(SERVED, BUILDING, PAUSED, keys.UNFOLDED, keys.stream(new.stream)),
            *(generation.key("checkpoint", new.stream), generation.key("view", new.stream)),
            *(generation.key("revisions"), generation.key("terms"), keys.LENGTHS),
            keys.RESTATEMENTS,
            *(generation.key("list", name) for name in (*leaving, *joining)),
        ],
        args=[
            *(generation, new.stream, channel, old.hash),
            *(version, new.hash, new.seen, _snapshot(new.resume_from), view),
            *(old.entry, len(leaving), new.entry, "\n".join(new.lists)),
            next((name for name in joining if name.startswith(FOLDED_BY)), ""),
            int(old.hash == new.hash or STUCK in (*old.lists, *new.lists)),
            *(name for name in joining if name.removeprefix(VOID).startswith(SEARCHED)),
        ],
    )


def _shown(view: bytes | None) -> StoredView | None:
    """Parse a view. A damaged one counts as missing, which makes a worker fold it again."""
    try:
        version, stuck, document = (view or b"").split(b"\n", 2)
        plain = document.startswith(b"{")  # As earlier releases stored it.
        return StoredView(
            int(version), stuck.decode() or None, document if plain else zlib.decompress(document)
        )
    except (ValueError, zlib.error):
        return None


def _snapshot(checkpoint: Checkpoint | None) -> bytes:
    if checkpoint is None:
        return b""
    game = checkpoint.game
    state = game.state_adapter.dump_json(checkpoint.state)
    if checkpoint.agreement or checkpoint.erased_at:
        state += b"\n" + to_json([checkpoint.agreement, checkpoint.erased_at])
    return b"%s %d %s%s" % (game.kind.encode(), game.revision, _VOID * checkpoint.voided, state)


def _kept(plugins: Plugins, stream: str, fields: dict[bytes, bytes]) -> LastFold:
    entry, lists = fields.get(b"entry", b"").decode(), fields.get(b"lists", b"").decode()
    checkpoint = None
    try:
        kind, revision, snapshot = fields[b"snapshot"].split(b" ", 2)
        game = plugins.kinds[kind.decode()]
        if int(revision) == game.revision:
            snapshot, _, annotations = snapshot.partition(b"\n")
            agreed, erased_at = from_json(annotations) if annotations else (None, None)
            marks = snapshot.startswith(_VOID), agreed and Agreement(**agreed), erased_at
            state = game.state_adapter.validate_json(snapshot.removeprefix(_VOID))
            opened_at, version = entry.partition("_")[0], int(fields[b"version"])
            checkpoint = Checkpoint(
                stream, game, opened_at, version, fields[b"hash"], state, *marks
            )
    except (KeyError, ValueError):
        pass  # With no usable snapshot the fold starts at the first event.
    return LastFold(fields.get(b"hash", b""), checkpoint, entry, lists.split("\n") if lists else [])
