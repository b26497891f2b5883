"""Checking that each game is in its lists and in no others, while play goes on."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from more_itertools import chunked

from scorelog.services.projections.views.store import ViewStore, ViewUpdate

AT_ONCE = 1_000


class ListsCheck:
    def __init__(self, views: ViewStore) -> None:
        self._views = views
        self._generation = views.generations.served()
        self._waiting: list[ViewUpdate] = []
        self._sizes = Counter[str]()
        """How many of the games that were taken belong in each list."""
        self._unlisted: set[str] = set()

    def take(self, true: ViewUpdate) -> None:
        """Take what a game's events give, once its served view is known to agree."""
        self._waiting.append(true)
        self._sizes.update(true.lists)
        if len(self._waiting) >= AT_ONCE:
            self._look_for_waiting()

    def misplaced(self) -> list[str]:
        """Return the streams that are missing from a list, or are in one too many."""
        self._look_for_waiting()
        strays = set(self._strays())
        was_replayed = self._views.generations.served() != self._generation
        return sorted(self._unlisted if was_replayed else self._unlisted | strays)

    def _look_for_waiting(self) -> None:
        """A game must be in its lists, unless it has moved on meanwhile."""
        unlisted = self._views.unlisted(self._waiting)
        self._unlisted.update(
            true.stream
            for true in self._waiting
            if true.stream in unlisted and self._views.shown([true.stream]) == [true.shown]
        )
        self._waiting = []

    def _strays(self) -> Iterator[str]:
        """Yield the streams in a list that their last fold has not put them in."""
        views, generation = self._views, self._generation
        names, found_in = views.list_names(generation), defaultdict(set)
        for name, size in zip(names, views.sizes(names), strict=True):
            for stream in views.members(generation, name) if size > self._sizes[name] else ():
                found_in[stream].add(name)
        for streams in chunked(found_in, AT_ONCE):
            for stream, fold in zip(streams, views.last_folds(generation, streams), strict=True):
                # It may have left a list since that was read, and even have joined it again.
                extra = found_in[stream].difference(fold.lists)
                if any(stream in views.members(generation, name) for name in extra):
                    [again] = views.last_folds(generation, [stream])
                    if again.hash == fold.hash:
                        yield stream
