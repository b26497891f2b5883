"""Who is meant by a name, and all that erasing them would touch."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import count
from typing import NamedTuple

from pydantic import Field

from scorelog.domain.directory import Span
from scorelog.domain.erasure import STAND_IN, Sought, keyed_hash, phrase_of
from scorelog.domain.errors import NotFound, Refused
from scorelog.domain.membership import PersonErased, Tenure
from scorelog.domain.messages import Value
from scorelog.domain.players import is_player_id, name_key
from scorelog.services.backend import Backend
from scorelog.services.base.streams import Category, category_of, id_of
from scorelog.services.competitions.reading import tag_in
from scorelog.services.erasing.rewriting import Mention, Search
from scorelog.services.importers.newcomers import players_like
from scorelog.services.projections.views.lists import VOID, game_list
from scorelog.services.store.records import timestamp

_MADE_UP = re.compile(r"fx-.*|(?:[\w:]+-)?[0-9a-f]{12,16}(?:-\d+)?")
"""The ids that scorelog gives, of which there are too many to search each for a name."""


class Text(Value):
    """A title, or another text, that holds the name."""

    id: str = Field(description="Of its game or competition.")
    field: str
    before: str | None = Field(default=None, description="Only in a dry run.")
    after: str | None = Field(description="Null if it stays, because the rules depend on it.")


class ErasureReport(Value):
    stand_in: str
    done: bool = False
    names: list[str] = Field(default=[], description="All their spellings. Only in a dry run.")
    games: list[str] = Field(default=[], description="The ids of those that are rewritten.")
    competitions: list[str] = Field(default=[])
    texts: list[Text] = Field(default=[])
    ids: list[str] = Field(
        default=[], description="Ids and idempotency keys that hold the name. They stay."
    )
    others: list[str] = Field(
        default=[],
        description="Whoever has a name like it, or one that was renamed to it. They stay.",
    )
    left: list[str] = Field(default=[], description="What remains for the operator to do.")

    def without_the_name(self) -> "ErasureReport":
        texts = [text.model_copy(update={"before": None}) for text in self.texts]
        return self.model_copy(update={"names": [], "others": [], "texts": texts})


class Plan(NamedTuple):
    erasure: PersonErased
    report: ErasureReport


def plan_erasure(backend: Backend, name_or_id: str, number: int, secret: bytes) -> Plan:
    """Find a person under all their names. Raises unless they are one, and can be erased."""
    require_not_erased(backend, name_or_id)
    person = _Person(backend, name_or_id, number, secret)
    streams = backend.store.streams()
    mentions = person.search(streams)
    while person.learn_slips(mentions):
        mentions = person.search(streams)
    names = person.spellings(mentions)
    if not names:
        raise _unknown(backend, name_or_id)
    others = person.spare_others(mentions)
    sought = person.sought()
    erased = {mention.stream: mention.erased(sought) for mention in mentions}
    changed = [stream for stream, it in erased.items() if it.rewrite]
    texts = [
        Text(id=id_of(stream), field=field, before=before, after=after)
        for stream, it in erased.items()
        for (field, before), after in (
            it.texts | {(field, None): None for field in it.kept}
        ).items()
    ]
    report = ErasureReport(
        stand_in=sought.erasure.stand_in,
        names=names,
        games=[it for it in changed if category_of(it) is Category.GAME],
        competitions=[id_of(it) for it in changed if Category.COMPETITION.holds(it)],
        texts=texts,
        ids=_ids_holding(backend, sought, streams, set(changed)),
        others=others,
    )
    return Plan(sought.erasure, report)


class _Person:
    """What is known so far of somebody who is to be erased."""

    def __init__(self, backend: Backend, name_or_id: str, number: int, secret: bytes) -> None:
        self._backend, self._number, self._secret = backend, number, secret
        directory = self._directory = backend.players.directory()
        self._ids: list[str] = []
        self._name = name_key(name_or_id)
        self._spans, self._shared = [Span(name_key(name_or_id))], list[Span]()
        self._others: set[str] = set()
        self._slips: dict[str, set[str]] = {}
        """By each name that was renamed to theirs, the tags of the competitions that did so."""
        self._still_playing: dict[str, set[str]] = {}
        """By each of those, the streams in which somebody goes by it to the end."""
        if directory.called(name_or_id) or is_player_id(name_or_id):
            self._ids = directory.ids_of(id := directory.find(name_or_id))
            self._name = name_key(directory.profile(id).name)
            self._spans = [span for span in directory.spans_of(id) if span.key not in self._ids]
            self._shared = directory.spans_shared_by(id)
        self._stand_in = next(filter(self._is_free, map(STAND_IN.format, count(number))))

    def sought(self) -> Sought:
        def hashes(names: Iterable[str]) -> list[str]:
            return sorted({keyed_hash(self._secret, it) for it in map(phrase_of, names) if it})

        # A competition's games keep a name that it has mended, and count for nobody else.
        unsure = [
            *self._shared,
            *(Span(key) for key in self._own_slips() if self._still_playing.get(key)),
        ]
        spans = dict.fromkeys([*self._spans, *unsure, *map(Span, self._own_slips())])
        spans = dict.fromkeys(sorted(spans, key=lambda span: span.key != self._name))
        tenures = [
            Tenure(
                name=keyed_hash(self._secret, it.key),
                since=it.since,
                until=it.until,
                is_sure=it not in unsure,
            )
            for it in spans
        ]
        erasure = PersonErased(
            number=self._number,
            at=timestamp(datetime.now(UTC)),
            stand_in=self._stand_in,
            ids=self._ids,
            tenures=tenures,
            phrases=hashes(span.key for span in spans),
            spared=hashes(self._others),
        )
        return Sought(erasure, self._secret)

    def search(self, streams: Sequence[str]) -> list[Mention]:
        store = self._backend.store
        return list(Search(self.sought(), store.plugins).among(store, streams))

    def learn_slips(self, mentions: Sequence[Mention]) -> bool:
        """Take for theirs each name that was renamed to them, unless somebody still goes by it.

        Returns whether there is a new one, which must be searched for.
        """
        sought, known = (
            self.sought(),
            {*self._slips, *(it.key for it in (*self._spans, *self._shared))},
        )
        for mention in mentions:
            mended = (
                it.old for it in mention.renames if sought.stand_in_for(it.new, mention.opened_at)
            )
            for name in {*mended} & {player.name for player in mention.players if not player.id}:
                if not self._directory.called(name) and (key := name_key(name)) != self._name:
                    tags = [tag_in(mention.stream) or ""] * Category.COMPETITION.holds(
                        mention.stream
                    )
                    self._slips.setdefault(key, set()).update(tags)
            for key in {name_key(player.name) for player in mention.standing.players} & known:
                self._still_playing.setdefault(key, set()).add(mention.stream)
        return not self._slips.keys() <= known

    def _own_slips(self) -> list[str]:
        return [
            key
            for key, tags in sorted(self._slips.items())
            if all(tag_in(stream) in tags for stream in self._still_playing.get(key, ()))
        ]

    def spellings(self, mentions: Sequence[Mention]) -> list[str]:
        sought = self.sought()
        found = {
            p.name for it in mentions for p in it.players if sought.stand_in_for(p, it.opened_at)
        }
        return sorted(found | {self._directory.profile(id).name for id in self._ids})

    def spare_others(self, mentions: Sequence[Mention]) -> list[str]:
        """Note and return the other people who share one of their names, or whose name holds it."""
        sought = self.sought()
        playing = {
            p.name
            for it in mentions
            for p in it.players
            if not sought.stand_in_for(p, it.opened_at)
        }
        registered = {
            key: id
            for key, ids in self._directory.names().items()
            for id in ids
            if id not in self._ids
        }
        self._others = set(filter(sought.may_be_in, [*playing, *registered]))
        by_name = {
            self._directory.profile(id).name
            for key, id in registered.items()
            if key in self._others
        }
        mistaken = {name for name in playing if name_key(name) in self._slips}
        return sorted(self._others & playing | by_name | mistaken)

    def _is_free(self, name: str) -> bool:
        lists = [void + game_list(player=name) for void in ("", VOID)]
        taken = [erasure.stand_in for erasure in self._backend.membership.read().erasures]
        return not (
            name in taken
            or self._directory.called(name)
            or any(self._backend.projections.sizes(lists))
        )


def _ids_holding(
    backend: Backend, sought: Sought, streams: Sequence[str], changed: set[str]
) -> list[str]:
    appends = backend.store.feed_after("0-0", backend.store.feed_head())
    keys = (pointer.command_id for pointer in appends if pointer.stream in changed)
    chosen = (id_of(stream) for stream in streams if not _MADE_UP.fullmatch(stream))
    return sorted({id for id in (*chosen, *keys) if sought.taken_out_of(id) != id})


def require_not_erased(backend: Backend, name_or_id: str) -> None:
    directory = backend.players.directory()
    names = [directory.profile(id).name for id in directory.called(name_or_id)] or [name_or_id]
    for erasure in backend.membership.read().erasures:
        if list(map(name_key, names)) == [name_key(erasure.stand_in)]:
            detail = f'"{erasure.stand_in}" stands for somebody who is erased already.'
            raise Refused(detail, code="already_erased", name=erasure.stand_in)


def _unknown(backend: Backend, name: str) -> NotFound:
    candidates = players_like(backend, name)
    hint = ' Did you mean "{}"?'.format('" or "'.join(candidates)) * bool(candidates)
    detail = f'Nobody in this store is called "{name:.100}".{hint}'
    return NotFound(detail, code="nobody_to_erase", given=name[:100], candidates=candidates)
