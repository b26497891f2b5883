"""Who is who: the one rule by which a name in a game is a registered player.

A player holds a name from registering, taking or merging it until changing it. In a game, a name
is whoever alone held it when the game was opened. If nobody did, it is whoever took it next, or
else had it last. Times are UTC timestamps, which sort as text.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from more_itertools import unique_justseen
from pydantic import Field

from scorelog.domain.errors import NotFound, Refused
from scorelog.domain.game import Fact
from scorelog.domain.history import still_standing
from scorelog.domain.messages import Event, Value
from scorelog.domain.players import Player, is_player_id, name_key, warnings_about
from scorelog.domain.registration import (
    PlayerChanged,
    PlayerMerged,
    PlayerRegistered,
    Profile,
    profile,
)

EVER, NEVER = "0", "~"
"""Before and after every time."""
_NOBODY = ""
_NAMING = PlayerRegistered | PlayerChanged


class Biography(NamedTuple):
    """A player's stream."""

    facts: Sequence[Fact]
    times: Sequence[str]


class Span(NamedTuple):
    """An id or a name's key, in the games that were opened from one time until before another."""

    key: str
    since: str = EVER
    until: str = NEVER


class Change(Value):
    """A player's latest change or merge that still stands."""

    type: Literal["change", "merge"]
    other: str = Field(description="Their name before the change, or whom they were merged with.")
    version: int = Field(description="As `expected_version`, it makes an undo take back only this.")


class Directory:
    def __init__(self, players: Mapping[str, Biography] = {}) -> None:
        """A player whose biography is empty has yet to register, and goes by name."""
        self.is_empty = not players
        self._unborn = {id for id in players if not players[id].facts}
        self._players = players = {id: it for id, it in players.items() if it.facts}
        self.ids = players.keys()
        self._profiles: dict[str, Profile] = {}
        self._merged_into: dict[str, str] = {}
        self._holders: defaultdict[str, list[Span]] = defaultdict(list)
        """By a name's key, each id that has held it, and when."""
        merges = [merge for id in players for merge in self._read(id)]
        for _, id, other in sorted(merges):
            if other in players and self.survivor(other) != self.survivor(id):
                self._merged_into[self.survivor(other)] = self.survivor(id)
        self._spans: defaultdict[str, list[Span]] = defaultdict(list)
        for id in players:
            self._spans[self.survivor(id)].append(Span(id))
        for key, holders in self._holders.items():
            times = sorted({EVER, NEVER, *(time for _, *span in holders for time in span)})
            owners = {since: self._owner(key, since) or _NOBODY for since in times[:-1]}
            changes = [*unique_justseen(owners, owners.get), NEVER]
            for since, until in pairwise(changes):
                self._spans[owners[since]].append(Span(key, since, until))

    def who(self, player: Player, opened_at: str) -> Player:
        """Return a game's player as the person that they are now."""
        if player.id in self._unborn:
            player = Player(name=player.name)
        id = player.id or self._owner(name_key(player.name), opened_at)
        if id not in self._profiles:
            return player
        id = self.survivor(id)
        return Player(name=self._profiles[id].name, id=id, skill=self._profiles[id].skill)

    def as_of(self, time: str) -> "Directory":
        """Return who was who at a time."""
        known = {id: bisect_right(it.times, time) for id, it in self._players.items()}
        return Directory(
            {
                id: Biography(facts[: known[id]], times[: known[id]])
                for id, (facts, times) in self._players.items()
            }
        )

    def survivor(self, id: str) -> str:
        while id in self._merged_into:
            id = self._merged_into[id]
        return id

    def ids_of(self, id: str) -> list[str]:
        """Return a player's id, with those of all who were merged into them."""
        return [span.key for span in self.spans_of(id) if span.key in self.ids]

    def registered(self) -> list[tuple[str, str]]:
        """Return the id of each player who was not merged into another, and when they joined."""
        return [(id, it.times[0]) for id, it in self._players.items() if self.survivor(id) == id]

    def profile(self, id: str) -> Profile:
        return self._profiles[id]

    def other_names(self, id: str) -> list[str]:
        """Return the earlier and the merged names that now mean this player alone."""
        events = (fact.event for it in self.ids_of(id) for fact in self._standing(it))
        names = {name_key(name): name for event in events if (name := _name_in(event))}
        own = name_key(self._profiles[id].name)
        return [name for key, name in names.items() if key != own and self.called(name) == [id]]

    def last_change(self, id: str) -> Change | None:
        """Return what an undo for this player would take back."""
        *earlier, last = (fact.event for fact in self._standing(id))
        version = len(self._players[id].facts)
        if isinstance(last, PlayerMerged):
            other = self._profiles[last.other].name if last.other in self._profiles else last.other
            return Change(type="merge", other=other, version=version)
        names = [event.name for event in earlier if isinstance(event, _NAMING)]
        return Change(type="change", other=names[-1], version=version) if names else None

    def called(self, name_or_id: str) -> list[str]:
        """Return the ids of all who hold a name now, or else of whoever had it last."""
        if is_player_id(name_or_id):
            return [self.survivor(name_or_id)] if name_or_id in self._profiles else []
        holders = self._holders.get(name_key(name_or_id), ())
        current = [span for span in holders if span.until == NEVER]
        current = current or sorted(holders, key=lambda span: span.until)[-1:]
        return sorted({self.survivor(span.key) for span in current})

    def find(self, name_or_id: str) -> str:
        """Return the id of the one player who answers to it."""
        ids = self.called(name_or_id)
        if len(ids) > 1:
            detail = f'{len(ids)} players are called "{name_or_id}". Give an id: {", ".join(ids)}.'
            raise Refused(detail, code="name_is_shared", given=name_or_id, ids=ids)
        if not ids:
            detail = " ".join(
                [f'There is no player "{name_or_id:.100}".', *warnings_about([name_or_id])]
            )
            raise NotFound(detail, code="no_such_player", player=name_or_id[:100])
        return ids[0]

    def names(self) -> dict[str, list[str]]:
        """Return every name's key, with all who have held it."""
        return {key: [self.survivor(s.key) for s in spans] for key, spans in self._holders.items()}

    def spans_of(self, id: str) -> list[Span]:
        """Return all under which a player stands in games."""
        return self._spans.get(id, [])

    def spans_shared_by(self, id: str) -> list[Span]:
        """Return where a name of theirs was also a namesake's, and so counts for neither."""
        names = self.names()
        return [span for span in self.spans_of(_NOBODY) if id in names[span.key]]

    def touched_by(self, id: str, first: int = 1) -> set[str]:
        """Return the ids and names' keys whose meaning a player's events may have changed.

        Only those from version `first` count. Merging a name changes the meaning of no other.
        """
        events = [it.event for it in self._players[id].facts[first - 1 :]] if id in self.ids else []
        if events and all(isinstance(it, PlayerMerged) and _name_in(it) for it in events):
            return {name_key(name) for name in map(_name_in, events) if name}
        touched, waiting = set(), [id]
        while waiting:
            if (key := waiting.pop()) not in touched:
                touched.add(key)
                for _, _, event in self._players[key].facts if key in self._players else ():
                    waiting.append(name_key(getattr(event, "name", getattr(event, "other", key))))
        return touched

    def _standing(self, id: str) -> list[Fact]:
        return still_standing(self._players[id].facts)

    def _read(self, id: str) -> Iterator[tuple[str, str, str]]:
        """Note a player's profile and names, and yield each merge with its time."""
        facts, times = self._players[id]
        named: list[tuple[str, str]] = []
        for version, _, event in still_standing(facts):
            at = times[version - 1]
            if isinstance(event, _NAMING):
                self._profiles[id] = profile(event)
                named.append((name_key(event.name), at))
            elif isinstance(event, PlayerMerged) and is_player_id(event.other):
                yield at, id, event.other
            elif isinstance(event, PlayerMerged):
                self._holders[name_key(event.other)].append(Span(id, at))
        for (key, since), (_, until) in pairwise([*named, ("", NEVER)]):
            self._holders[key].append(Span(id, since, until))

    def _owner(self, key: str, at: str) -> str | None:
        if not (holders := self._holders.get(key)):
            return None
        held = [span for span in holders if span.since <= at < span.until]
        later = sorted((span for span in holders if span.since > at), key=lambda span: span.since)
        last = sorted(holders, key=lambda span: span.until)[-1:]
        owners = {self.survivor(span.key) for span in held or later[:1] or last}
        return owners.pop() if len(owners) == 1 else None


def _name_in(event: Event) -> str | None:
    if isinstance(event, PlayerMerged):
        return None if is_player_id(event.other) else event.other
    return event.name if isinstance(event, _NAMING) else None
