"""The name of each edition of a tournament, such as `Harbour Open 2024`."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from more_itertools import map_reduce

from scorelog.domain.players import name_key

LONGEST_PAUSE = datetime.timedelta(days=60)
LONGEST_EDITION = datetime.timedelta(days=270)
"""What has gone on for longer is played all year, and begins anew with each."""


class Mention(NamedTuple):
    """What a row says of its tournament."""

    name: str
    id: str
    date: datetime.date | None

    @property
    def season(self) -> str:
        """A season can begin in December, so the year in a tournament's id comes first."""
        return self.id[:4] if self.id[4:5] == "-" else str(self.date.year if self.date else "")

    def named(self, season: str) -> str:
        return self.name if season in self.name else f"{self.name} {season}"


def editions_of(mentions: Iterable[Mention]) -> dict[Mention, str]:
    """Of two editions that would share a name, the later also has its id or its second year."""
    names: dict[Mention, str] = {}
    in_order = sorted(set(mentions), key=lambda it: (it.date or datetime.date.min, it.id))
    for namesakes in map_reduce(in_order, lambda it: name_key(it.name)).values():
        taken: set[str] = set()
        for edition in _editions(namesakes):
            first, last = edition[0], edition[-1]
            season = first.season if first.season not in first.name else ""
            is_taken = season in taken
            taken.add(season)
            if is_taken and not first.id and season and last.season != season:
                season += f"/{last.season[2:]}"
            suffix = f" ({first.id})" if is_taken and first.id else ""
            names |= {mention: mention.named(season) + suffix for mention in edition}
    return names


def _editions(namesakes: list[Mention]) -> Iterator[list[Mention]]:
    by_id = defaultdict(list)
    run: list[Mention] = []
    for mention in namesakes:
        if mention.id:
            by_id[mention.id, mention.season if mention.id.isdecimal() else ""].append(mention)
            continue
        if run and not _goes_on(run[0].date, run[-1].date, mention.date):
            yield run
            run = []
        run.append(mention)
    yield from filter(None, [run, *by_id.values()])


def _goes_on(*days: datetime.date | None) -> bool:
    first, last, following = (day or datetime.date.min for day in days)
    is_young = following.year == last.year or following - first < LONGEST_EDITION
    return following - last <= LONGEST_PAUSE and is_young
