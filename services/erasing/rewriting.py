"""Finding the streams that mention a person, and rewriting each so that it still verifies.

A stream is verified before, so that new hashes hide no damage, and after, so that the stand-in
changes no outcome. A text that the rules depend on, such as the salt of fair dice, is kept.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from itertools import combinations, product
from typing import NamedTuple

from more_itertools import chunked
from pydantic_core import from_json

from scorelog.domain.corrections import NameErased, Renamed
from scorelog.domain.erasure import Sought
from scorelog.domain.errors import Refused
from scorelog.domain.game import Fact, Standing
from scorelog.domain.players import Player
from scorelog.services.base.pacing import paced
from scorelog.services.base.plugins import Plugins
from scorelog.services.base.streams import Category, id_of
from scorelog.services.erasing.renaming import DATA, Renaming, players_in, vocabulary_of
from scorelog.services.store.event_store import Append, EventStore, Rewrite
from scorelog.services.store.records import GENESIS, Record, encode, fact_in
from scorelog.services.verification.checking import StreamCheck, Verdict

STREAMS_AT_ONCE = 500
MOST_KEPT = 2
"""How many of a stream's fields may keep the name, because the rules depend on them."""

_JSON_TEXT = re.compile(rb'"(?:[^"\\]++|\\.)*+"')


def texts_in(json: bytes) -> Iterator[str]:
    """Yield each string of any JSON once, also if that is damaged or cut off."""
    for text in set(_JSON_TEXT.findall(json)):
        try:
            yield from_json(text)
        except ValueError:
            yield text.decode(errors="replace")


class Search:
    """Tells quickly which events may mention a person. It remembers the texts that do not."""

    def __init__(self, sought: Sought, plugins: Plugins) -> None:
        self._sought, self._vocabulary = sought, vocabulary_of(plugins)
        self._harmless: set[bytes] = set()

    def finds_in(self, records: Iterable[Record]) -> bool:
        data = b"".join({record.body.partition(DATA)[2] for record in records})
        for quoted in set(_JSON_TEXT.findall(data)) - self._harmless:
            [text] = texts_in(quoted)
            if not self._sought.may_be_in(text):
                self._harmless.add(quoted)
            elif text not in self._vocabulary or b'"name":' + quoted in data:
                return True
        return False

    def among(self, store: EventStore, streams: Iterable[str]) -> Iterator["Mention"]:
        wanted = (stream for stream in streams if not Category.MEMBERSHIP.holds(stream))
        for batch in paced(chunked(wanted, STREAMS_AT_ONCE)):
            tails = map(list, store.read_tails(dict.fromkeys(batch, 1)))
            for stream, records in zip(batch, tails, strict=True):
                is_own = Category.PLAYER.holds(stream) and id_of(stream) in self._sought.erasure.ids
                if is_own or self.finds_in(records):
                    yield Mention(stream, records, store.plugins)


class Erased(NamedTuple):
    """What erasing does to one stream."""

    rewrite: Rewrite | None
    """None if nothing in it changes."""
    texts: dict[tuple[str, str], str]
    kept: Sequence[str]
    """The fields that still hold the name."""


class Mention:
    """A stream in which a person may be mentioned. It is refused unless it verifies as it is."""

    def __init__(self, stream: str, records: Sequence[Record], plugins: Plugins) -> None:
        self.stream, self._records, self._plugins = stream, records, plugins
        check, verdict = _checked(stream, records, plugins)
        if not (verdict.ok and check.retrace and (standing := _standing_of(check))):
            cause = [*verdict.problems, f'Load the plug-in of "{check.kind}".'][0]
            raise self._refusal(cause)
        game = plugins.kinds[check.kind or ""]
        self.opened_at, self.standing = check.opened_at, standing
        renames = (fact_in(it, game).event for it in records if b'"Renamed"' in it.body)
        self.renames = [event for event in renames if isinstance(event, Renamed)]
        bodies = {
            it.body.partition(DATA)[2][:-1] for it in records if not Category.PLAYER.holds(stream)
        }
        named = (player for body in bodies for player in players_in(from_json(body)))
        at_first = game.standing(check.retrace.first_state).players
        self.players = {
            Player(name=it.name, id=it.id) for it in (*named, *at_first, *standing.players)
        }
        """All who have ever had a place in it."""

    def erased(self, sought: Sought) -> Erased:
        """Return the most thorough rewriting under which it verifies and stands as it did."""
        renaming = partial(
            Renaming, sought, self.stream, self.opened_at, self.players, self._plugins
        )
        everywhere = renaming()
        if list(everywhere.of(self._records, GENESIS)) == self._records:
            return Erased(None, {}, ())
        some = (
            kept for size in range(MOST_KEPT + 1) for kept in combinations(everywhere.fields, size)
        )
        for kept, apart in product(some, (False, True)):
            chosen = renaming(kept, apart)
            records = list(chosen.of(self._records, GENESIS))
            complete = partial(_completed, self.stream, sought, chosen, records[-1])
            if self._is_as_good(sought, [*records, *complete([])[1].records]):
                rewrite = Rewrite(self.stream, self._records[-1].hash, records, complete)
                return Erased(rewrite if chosen.fields else None, chosen.texts, kept)
        raise self._refusal("Its rules do not hold with another name in it.")

    def _is_as_good(self, sought: Sought, records: Sequence[Record]) -> bool:
        check, verdict = _checked(self.stream, records, self._plugins)
        if not (verdict.ok and (after := _standing_of(check))):
            return False
        before = self.standing
        others = (
            {it for it in standing.players if not sought.stand_in_for(it, self.opened_at)}
            for standing in (before, after)
        )
        # Games that name one competition must go on doing so, also those of a namesake.
        label = before.competition and sought.taken_out_of(before.competition)
        return (
            _outcome(after) == _outcome(before)
            and next(others) <= next(others)
            and after.competition in (label, before.competition)
            and not any(
                sought.stand_in_for(Player(name=it.name), self.opened_at)
                for it in after.players
                if not it.id
            )
        )

    def _refusal(self, cause: str) -> Refused:
        detail = f'Nobody was erased, because "{self.stream}" cannot be rewritten. {cause}'
        return Refused(detail, code="not_erasable", game=self.stream)


def _checked(
    stream: str, records: Iterable[Record], plugins: Plugins
) -> tuple[StreamCheck, Verdict]:
    check, verdict = StreamCheck(stream, plugins), Verdict()
    for record in paced(records):
        check.take(record, verdict)
    check.finish(verdict)
    return check, verdict


def _standing_of(check: StreamCheck) -> Standing | None:
    history = check.retrace and check.retrace.history
    return history.game.standing(history.state) if history else None


def _outcome(standing: Standing) -> object:
    """Return all of a standing that no name may change, with its players as their places."""
    places = {player: at for at, player in enumerate(standing.players)}
    results = [
        [places.get(it) for it in some] for some in (standing.won, standing.lost, standing.drawn)
    ]
    counted = (standing.finished, standing.scores, standing.score, standing.date, standing.round)
    return len(places), results, counted


def _completed(
    stream: str, sought: Sought, renaming: Renaming, last: Record, later: Sequence[Record]
) -> tuple[list[Record], Append]:
    records = list(renaming.of(later, last.hash))
    version, previous, erasure = (
        last.version + len(later) + 1,
        [last, *records][-1].hash,
        sought.erasure,
    )
    told = Fact(version, version, NameErased(erasure=erasure.number, at=erasure.at))
    ending = encode(stream, previous, [told], datetime.now(UTC))
    return records, Append(stream, f"erased-{erasure.number}-{version}", "0", previous, ending)
