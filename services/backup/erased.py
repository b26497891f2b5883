"""Keeping the names of erased people out of a restore."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from scorelog.domain.erasure import Sought
from scorelog.services.commands.membership import MembershipRecord
from scorelog.services.erasing.rewriting import Mention, Search
from scorelog.services.store.event_store import Append, EventStore
from scorelog.services.store.records import GENESIS, Record, tells_of_erasure

Appends = Callable[[], Iterator[Append]]
"""Reads a backup from its beginning."""


def without_erased_names(store: EventStore, appends: Appends) -> Appends:
    """Return a backup as the store's erasures would have left it.

    A stream that the store has rewritten already is left as it is, since none of it will be used.
    """
    record = MembershipRecord(store)
    for sought in record.erased():
        finished = record.read().finished.get(sought.erasure.number)
        appends = _without(store, sought, finished.at if finished else "~", appends)
    return appends


def was_rewritten(store: EventStore, stream: str) -> bool:
    return any(map(tells_of_erasure, store.read(stream)))


def _without(store: EventStore, sought: Sought, until: str, appends: Appends) -> Appends:
    search = Search(sought, store.plugins)
    named = {append.stream for append in appends() if search.finds_in(append.records)}
    wanted = {stream for stream in named if not was_rewritten(store, stream)}
    streams: defaultdict[str, list[Record]] = defaultdict(list)
    for append in appends() if wanted else ():
        if append.stream in wanted:
            streams[append.stream] += append.records
    older = (
        Mention(s, records, store.plugins)
        for s, records in streams.items()
        if records[-1].fields()["at"] < until
    )
    rewrites = {it.stream: rewrite for it in older if (rewrite := it.erased(sought).rewrite)}

    def rewritten() -> Iterator[Append]:
        for append in appends():
            if rewrite := rewrites.get(append.stream):
                before, last = append.records[0].version - 1, append.records[-1].version
                previous = rewrite.records[before - 1].hash if before else GENESIS
                append = append._replace(previous=previous, records=rewrite.records[before:last])
            yield append
        yield from (rewrite.complete([])[1] for rewrite in rewrites.values())

    return rewritten
