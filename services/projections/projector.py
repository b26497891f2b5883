"""Folding streams into projections."""

import logging
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from scorelog.services.projections import documents
from scorelog.services.projections.generations import Generation
from scorelog.services.projections.store import Projection, Projections, Shown, entry_for
from scorelog.services.store.events import EventStore
from scorelog.services.store.folding import Fold, catch_up
from scorelog.services.store.records import GENESIS

BATCH = 32
FOLD_PATIENCE_SECONDS = 30
WORTH_A_CHECKPOINT = 16
"""Projections across games read a finished game with fewer events as quickly from its stream."""

log = logging.getLogger(__name__)


def project(
    store: EventStore,
    projections: Projections,
    generation: Generation,
    streams: Sequence[str],
    *,
    afresh: bool = False,
    make: Callable[[Fold], Projection | None] | None = None,
) -> list[str]:
    """Bring `streams` up to date. Returns those on which another worker got there first.

    `make` stands in for `projection_of`, and returns None to leave a game as it is.
    """
    kept = dict(zip(streams, projections.kept(generation, streams), strict=True))
    if afresh:
        kept = {stream: old._replace(checkpoint=None) for stream, old in kept.items()}
    starts = {stream: old.checkpoint for stream, old in kept.items()}
    folded = []
    for fold in catch_up(store, starts, partial(projections.snapshots, generation=generation)):
        if not (fold.history or fold.stuck):
            store.cancel_fold(fold.stream)
        elif new := make(fold) if make else projection_of(store, fold):
            folded.append((kept[fold.stream], new))
    committed = projections.commit(generation, folded)
    return [new.stream for (_, new), done in zip(folded, committed, strict=True) if not done]


def await_folds(store: EventStore, streams: Iterable[str], seconds: float) -> None:
    """So that games can be queried once their writer has answered. They are safe either way."""
    waiting, deadline = list(streams), time.monotonic() + seconds
    while waiting and time.monotonic() < deadline:
        waiting[-BATCH:] = left = store.still_unfolded(waiting[-BATCH:])
        if left:
            time.sleep(0.02)


def projection_of(store: EventStore, fold: Fold) -> Projection:
    """A game that is stuck shows as far as it got, with the reason."""
    stream, reached, stuck = fold.stream, fold.reached, fold.stuck
    if stuck and not fold.lacks_plugin:
        log.error(stuck)
    game = store.plugins.kinds.get(fold.kind or "")
    number = game.revision if game else None
    revision = [documents.revision_list(fold.kind, number)] if fold.kind else []
    try:
        if reached:
            standing = reached.game.standing(reached.state)
            kind, opened_at = reached.game.kind, reached.opened_at
            lists = documents.lists_of(stream, kind, standing, opened_at, reached.voided) + revision
            done_with = standing.finished and reached.version < WORTH_A_CHECKPOINT
            return Projection(
                stream,
                Shown(reached.version, stuck, documents.document(reached, stuck)),
                reached.hash,
                resume_from=None if done_with or stuck else reached,
                entry=entry_for(stream, reached.opened_at),
                lists=[*lists, documents.STUCK] if stuck else lists,
                seen=store.version(stream) if stuck else reached.version,
                passed=fold.passed,
            )
    except Exception as error:
        log.exception('The view of "%s" cannot be made.', stream)
        stuck = f'The view of "{stream}" cannot be made: {error!r}.'
    assert stuck
    known = (f"A game of {fold.kind}", fold.opened_at) if fold.lacks_plugin else ()
    shown = Shown(0, stuck, documents.unreadable_document(stream, stuck, *known))
    lists = [documents.game_list(), documents.STUCK, *revision]
    entry = entry_for(stream, fold.opened_at if known else "0")
    return Projection(stream, shown, GENESIS, None, entry, lists, store.version(stream))
