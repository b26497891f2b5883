"""Folding streams into projections."""

import logging
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from scorelog.services.projections.views.generations import Generation
from scorelog.services.projections.views.lists import STUCK, game_list, lists_of, revision_list
from scorelog.services.projections.views.store import StoredView, ViewStore, ViewUpdate, entry_for
from scorelog.services.store.documents import document, unreadable_document
from scorelog.services.store.event_store import EventStore
from scorelog.services.store.folding import Fold, catch_up
from scorelog.services.store.records import GENESIS

BATCH = 32
FOLD_PATIENCE_SECONDS = 30
WORTH_A_CHECKPOINT = 16
"""Projections across games read a finished game with fewer events as quickly from its stream."""

log = logging.getLogger(__name__)


def project(
    store: EventStore,
    projections: ViewStore,
    generation: Generation,
    streams: Sequence[str],
    *,
    afresh: bool = False,
    make: Callable[[Fold], ViewUpdate | None] | None = None,
) -> list[str]:
    """Bring `streams` up to date. Returns those on which another worker got there first.

    `make` stands in for `projection_of`, and returns None to leave a game as it is.
    """
    kept = dict(zip(streams, projections.last_folds(generation, streams), strict=True))
    if afresh:
        kept = {stream: old._replace(checkpoint=None) for stream, old in kept.items()}
    starts = {stream: old.checkpoint for stream, old in kept.items()}
    folded = []
    for fold in catch_up(store, starts, partial(projections.snapshots, generation=generation)):
        if not (fold.history or fold.stuck):
            store.marks.cancel_fold(fold.stream)
        elif new := make(fold) if make else projection_of(store, fold):
            folded.append((kept[fold.stream], new))
    committed = projections.commit(generation, folded)
    return [new.stream for (_, new), done in zip(folded, committed, strict=True) if not done]


def await_folds(store: EventStore, streams: Iterable[str], seconds: float) -> None:
    """Wait until these games have views, so that they can be queried at once."""
    waiting, deadline = list(streams), time.monotonic() + seconds
    while waiting and time.monotonic() < deadline:
        waiting[-BATCH:] = left = store.marks.still_unfolded(waiting[-BATCH:])
        if left:
            time.sleep(0.02)


def projection_of(store: EventStore, fold: Fold) -> ViewUpdate:
    """Make what a fold commits. A stuck game shows as far as it got, with the reason."""
    stream, reached, stuck = fold.stream, fold.reached, fold.stuck
    if stuck and not fold.lacks_plugin:
        log.error(stuck, exc_info=fold.bug)
    game = store.plugins.kinds.get(fold.kind or "")
    number = game.revision if game else None
    revision = [revision_list(fold.kind, number)] if fold.kind else []
    try:
        if reached:
            standing = reached.game.standing(reached.state)
            kind, opened_at = reached.game.kind, reached.opened_at
            lists = lists_of(stream, kind, standing, opened_at, reached.voided) + revision
            done_with = standing.finished and reached.version < WORTH_A_CHECKPOINT
            return ViewUpdate(
                stream,
                StoredView(reached.version, stuck, document(reached, stuck, standing)),
                reached.hash,
                resume_from=None if done_with or stuck else reached,
                entry=entry_for(stream, reached.opened_at),
                lists=[*lists, STUCK] if stuck else lists,
                seen=store.version(stream) if stuck else reached.version,
                passed=fold.passed,
            )
    except Exception as error:
        log.exception('The view of "%s" cannot be made.', stream)
        stuck = f'The view of "{stream}" cannot be made: {error!r}.'
    assert stuck
    known = (f"A game of {fold.kind}", fold.opened_at) if fold.lacks_plugin else ()
    shown = StoredView(0, stuck, unreadable_document(stream, stuck, *known))
    lists = [game_list(), STUCK, *revision]
    entry = entry_for(stream, fold.opened_at if known else "0")
    return ViewUpdate(stream, shown, GENESIS, None, entry, lists, store.version(stream))
