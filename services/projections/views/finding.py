"""Finding games by any filters, and counting a player's record.

Each filter is a union of stretches of lists. The smallest is read, newest first, and its games
are checked against the others.
"""

import datetime
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from itertools import islice, product
from typing import Any, NamedTuple

from more_itertools import map_reduce
from pydantic import BaseModel, ConfigDict, Field

from scorelog.domain.directory import EVER, NEVER, Directory, Span
from scorelog.domain.players import is_player_id, name_key
from scorelog.services.base.pacing import paced
from scorelog.services.projections.views.generations import Generation
from scorelog.services.projections.views.lists import (
    CASUAL,
    VOID,
    Result,
    game_list,
    partners_term,
    stored_lists,
    term_list,
)
from scorelog.services.projections.views.store import ViewStore, stream_of

MOST_LISTS_READ = 400
"""A filter that spreads over more lets so much through that it is quicker to check than to read."""
MOST_LISTS_ASKED = 16
MOST_WORDS = 8
MOST_SORTED = 200
"""So many games of several days are sorted at once."""
_PLAIN = str.maketrans(dict(zip("øłđðħıŧ", "olddhit", strict=True)) | {"æ": "ae", "œ": "oe"})


class Filters(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: str | None = None
    finished: bool | None = None
    player: str | None = Field(default=None, description="A whole name in any case, or an id.")
    opponent: str | None = Field(default=None, description="The same, but not `player`'s partner.")
    q: str | None = Field(
        default=None,
        description="Words. Each is a kind, a variant, or part of a name, title or competition.",
    )
    competition: str | None = Field(default=None, description="A whole name in any case.")
    first_day: datetime.date | None = Field(default=None, alias="from")
    last_day: datetime.date | None = Field(default=None, alias="to")
    casual: bool | None = Field(
        default=None, description="Shakers, and tables where hands were only compared."
    )
    voided: bool = Field(default=False, description="The voided games, in place of the others.")


def alternatives(filters: Filters | Sequence[Filters]) -> Sequence[Filters]:
    return [filters] if isinstance(filters, Filters) else filters


class Stretch(NamedTuple):
    """The games of a list that were opened from one time until before another."""

    list: str
    since: str = EVER
    until: str = NEVER


class Finder:
    def __init__(self, projections: ViewStore, directory: Callable[[], Directory]) -> None:
        self._projections = projections
        self._directory = directory
        self._terms: tuple[object, dict[str, str]] = (None, {})

    def page(
        self,
        filters: Filters | Sequence[Filters],
        cursor: str | None,
        limit: int,
        by_date: bool = False,
    ) -> tuple[list[str], str | None]:
        """Return streams, newest first, and the cursor for more if there are more.

        Given several sets of filters, it finds the games that pass any of them. A game is as new
        as its opening, or `by_date` as the day on which it was played.
        """
        find = self._dated_entries if by_date else self._entries
        found: set[str] = set()
        for one in paced(alternatives(filters)):
            found.update(islice(find(one, cursor or NEVER, limit + 1), limit + 1))
        entries = sorted(found, reverse=True)
        more = entries[limit - 1] if len(entries) > limit else None
        return [stream_of(entry) for entry in entries[:limit]], more

    def sizes(self, unions: Sequence[Sequence[Stretch]]) -> list[int]:
        counts = iter(
            self._projections.read_served(
                lambda pipeline, at: [
                    pipeline.zlexcount(at.key("list", name), f"[{since}", f"({until}")
                    for union in unions
                    for name, since, until in union
                ]
            )
        )
        return [sum(islice(counts, len(union))) for union in unions]

    def records(self, players: Sequence[Sequence[Span]]) -> list[Counter[tuple[str, Result]]]:
        """Count each player's games by kind and result. Only the lists that exist are asked."""
        lists = map_reduce(
            (name for name in self._known_terms() if name.startswith("record:")),
            lambda name: name.removeprefix("record:").rsplit(":", 2)[0],
        )
        asked = [
            (at, Stretch(name, *times))
            for at, spans in enumerate(players)
            for key, *times in spans
            for name in lists.get(key, ())
        ]
        counts: list[Counter[Any]] = [Counter() for _ in players]
        for (at, stretch), size in zip(asked, self.sizes([[it] for _, it in asked]), strict=True):
            counts[at][tuple(stretch.list.rsplit(":", 2)[1:])] += size
        return counts

    def _entries(self, filters: Filters, before: str, step: int) -> Iterator[str]:
        unions, barred = self._conditions(filters)
        if filters.voided:
            unions = list(map(_of_void, unions))
            barred = _of_void(barred)
        if not all(unions):
            return
        readable = [union for union in unions if len(union) <= MOST_LISTS_READ] or unions[:1]
        sizes = self.sizes(readable) if len(readable) > 1 else [0]
        read = readable[sizes.index(min(sizes))]
        everything = [Stretch(VOID * filters.voided + game_list())]
        checks = [union for union in unions if union is not read and union != everything]
        step *= 8 if checks or barred else 1
        while entries := self._newest(read, before, step):
            passed = set(entries)
            for union in checks:
                passed = self._within(union, passed)
            yield from sorted(passed - self._within(barred, passed), reverse=True)
            if len(entries) < step:
                return
            before, step = entries[-1], min(4 * step, 2_000)

    def _dated_entries(self, filters: Filters, before: str, step: int) -> Iterator[str]:
        """Yield entries with their days in front. While few are found, it reads more days."""
        last_day, _, last_entry = before.partition(" ")
        known = (name.removeprefix("day:") for name in self._known_terms() if name[:4] == "day:")
        first, last = str(filters.first_day or ""), min(str(filters.last_day or NEVER), last_day)
        days, width = sorted((day for day in known if first <= day <= last), reverse=True), 1
        while window := days[:width]:
            within = filters.model_copy(update={"first_day": window[-1], "last_day": window[0]})
            if width == 1:
                entries = self._entries(within, last_entry if days[0] == last_day else NEVER, step)
                yield from (f"{days[0]} {entry}" for entry in entries)
            else:
                some = list(islice(self._entries(within, NEVER, step), MOST_SORTED + 1))
                if len(some) > MOST_SORTED:
                    width = len(window) // 2 or 1
                    continue
                listed = zip(some, self._lists_of(some), strict=True)
                dated = (f"{_day_in(names)} {entry}" for entry, names in listed)
                yield from sorted(dated, reverse=True)
            days, width = days[width:], 4 * width

    def _conditions(self, filters: Filters) -> tuple[list[list[Stretch]], list[Stretch]]:
        """Return the unions that a game must each be in, and one that it must not be in."""
        own, theirs = (self._spans(name) for name in (filters.player, filters.opponent))
        unions = [
            [Stretch(game_list(player=key), *times) for key, *times in spans]
            for spans in (own, theirs)
            if spans
        ]
        if not unions or filters.kind or filters.finished is not None:
            unions += (
                [Stretch(it)] for it in stored_lists(game_list(filters.kind, filters.finished))
            )
        if filters.competition:
            unions.append([Stretch(term_list("competition", filters.competition))])
        unions += map(self._found_by, _words_in(filters.q or ""))
        if filters.first_day or filters.last_day:
            first, last = (
                filters.first_day or datetime.date.min,
                filters.last_day or datetime.date.max,
            )
            unions.append(list(map(Stretch, self._days(str(first), str(last)))))
        if not set(own).isdisjoint(theirs):
            unions.append([])  # Nobody is their own opponent.
        pairs = (partners_term(one.key, two.key) for one, two in product(own, theirs))
        barred = [Stretch(term_list("partners", pair)) for pair in pairs]
        if filters.casual:
            unions.append([Stretch(CASUAL)])
        return unions, barred + [Stretch(CASUAL)] * (filters.casual is False)

    def _spans(self, name_or_id: str | None) -> list[Span]:
        """Return all under which a player stands in games, or for a shared name nobody's too."""
        if not (name_or_id and name_or_id.strip()):
            return []
        directory = self._directory()
        ids = directory.called(name_or_id)
        spans = [span for id in ids for span in directory.spans_of(id)]
        return spans if len(ids) == 1 else [*spans, Span(name_key(name_or_id))]

    def _found_by(self, part: str) -> list[Stretch]:
        directory = self._directory()
        lists = [name for name, text in self._known_terms().items() if part in text]
        lists += [game_list(kind=part), term_list("tag", re.sub(r"\W", "", part))]
        ids = {id for key, ids in directory.names().items() if part in _plain(key) for id in ids}
        spans = (span for id in ids for span in directory.spans_of(id))
        theirs = (Stretch(game_list(player=key), *times) for key, *times in spans)
        return list({*map(Stretch, lists), *theirs})

    def _days(self, first: str, last: str) -> set[str]:
        """Return the lists of the days in between, or of their years where all of one is."""
        lists = set()
        for name in self._known_terms():
            if name.startswith("day:") and first <= (day := name.removeprefix("day:")) <= last:
                whole_year = first <= f"{day[:4]}-01-01" and f"{day[:4]}-12-31" <= last
                lists.add(term_list("year", day[:4]) if whole_year else name)
        return lists

    def _known_terms(self) -> dict[str, str]:
        """Return the names of lists, each with the text that `q` finds it by."""
        read = self._projections.read_served
        counts = read(lambda pipeline, at: pipeline.scard(at.key("terms")).get(at.key("forgotten")))
        if (mark := (self._projections.generations.served(), counts)) != self._terms[0]:
            [found] = read(lambda pipeline, at: pipeline.smembers(at.key("terms")))
            names, known = (name.decode().removeprefix(VOID) for name in found), self._terms[1]
            self._terms = mark, {name: known.get(name) or _text_of(name) for name in paced(names)}
        return self._terms[1]

    def _newest(self, union: Iterable[Stretch], before: str, most: int) -> list[str]:
        def ask(pipeline: Any, at: Generation) -> None:
            for name, since, until in union:
                top = f"({min(before, until)}"
                pipeline.zrevrangebylex(at.key("list", name), top, f"[{since}", 0, most)

        found = {entry for page in self._projections.read_served(ask) for entry in page}
        return [entry.decode() for entry in sorted(found, reverse=True)[:most]]

    def _within(self, union: Sequence[Stretch], entries: Set[str]) -> set[str]:
        """Return those of the entries that are in the union.

        A few lists are asked about the games. Among many, each game is asked about its lists.
        """
        if not (union and (asked := list(entries))):
            return set()
        read = self._projections.read_served
        if len(union) <= MOST_LISTS_ASKED:
            marks = read(
                lambda ask, at: [ask.zmscore(at.key("list", s.list), asked) for s in union]
            )
            pairs = (
                (entry, stretch)
                for stretch, scores in zip(union, marks, strict=True)
                for entry, score in zip(asked, scores, strict=True)
                if score is not None
            )
        else:
            by_list = defaultdict(list)
            for stretch in union:
                by_list[stretch.list].append(stretch)
            pairs = (
                (entry, stretch)
                for entry, names in zip(asked, self._lists_of(asked), strict=True)
                for name in names
                for stretch in by_list.get(name, ())
            )
        return {entry for entry, (_, since, until) in paced(pairs) if since <= entry < until}

    def _lists_of(self, entries: Sequence[str]) -> list[list[str]]:
        keys = [("checkpoint", stream_of(entry)) for entry in entries]
        found = self._projections.read_served(
            lambda ask, at: [ask.hget(at.key(*key), "lists") for key in keys]
        )
        return [(names or b"").decode().split("\n") for names in found]


def _day_in(lists: Iterable[str]) -> str:
    names = (name.removeprefix(VOID) for name in lists)
    return next((name.removeprefix("day:") for name in names if name.startswith("day:")), "")


def _words_in(text: str) -> list[str]:
    """The `v` of "Ann v Bea" is no word to look for."""
    words = _plain(text).split(maxsplit=MOST_WORDS - 1)
    return [word for word in words if word not in ("v", "vs", "vs.", "/", "-")] or words


def _of_void(union: Iterable[Stretch]) -> list[Stretch]:
    return [stretch._replace(list=VOID + stretch.list) for stretch in union]


def _text_of(list_name: str) -> str:
    term = list_name.partition(":")[2].removeprefix("::")
    return "" if list_name.startswith(("day:", "record:")) or is_player_id(term) else _plain(term)


def _plain(text: str) -> str:
    """Return text in lower case and with no accents."""
    letters = unicodedata.normalize("NFKD", name_key(text))
    return "".join(c for c in letters if not unicodedata.combining(c)).translate(_PLAIN)
