"""The tables with a row for each entrant or fixture of a competition."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from scorelog.domain.competition.view import CompetitionView
from scorelog.domain.errors import Malformed
from scorelog.services.base.streams import id_of
from scorelog.services.competitions.reading import Competitions
from scorelog.services.projections.views.finding import Filters

Row = Mapping[str, Any]


@dataclass(frozen=True)
class CompetitionTable:
    name: str
    all_columns: dict[str, Any]
    rows: Callable[[CompetitionView], Iterable[Row]]

    def read(
        self, competitions: Competitions, filters: Sequence[Filters]
    ) -> tuple["CompetitionTable", Iterator[list[Row]]]:
        """Return the table with a column for each count of these competitions, and its rows."""
        if others := {name for one in filters for name in one.model_fields_set} - {"competition"}:
            detail = f'The table "{self.name}" takes no filter but competition.'
            raise Malformed(detail, code="option_does_not_apply", option=min(others))
        named = [one.competition for one in filters if one.competition]
        ids = [competitions.named(name) or name for name in named]
        ids = ids or [id_of(at.stream) for at in competitions.all() if not at.voided]
        views = [competitions.read(id).view for id in ids]
        counts = [count for view in views for count in view.counts] if self is STANDINGS else []
        columns = self.all_columns | {f"{c}_{end}": "integer" for c in counts for end in _ENDS}
        chunks: Iterator[list[Row]] = (
            [{name: row.get(name) for name in columns} for row in self.rows(view)] for view in views
        )
        return replace(self, all_columns=columns), chunks


_ENDS = ("won", "lost")


def _standings(view: CompetitionView) -> Iterator[Row]:
    for group in view.groups:
        for place, row in enumerate(map(dict, group.rows), 1):
            counts = {f"{c}_{end}": row[c][at] for c in view.counts for at, end in enumerate(_ENDS)}
            yield {"competition": view.name, "group": group.name, "place": place} | row | counts


def _fixtures(view: CompetitionView) -> Iterator[Row]:
    for fixture in view.fixtures:
        one, two = fixture.sides
        own = {"competition": view.name, "fixture": fixture.id, "player1": one, "player2": two}
        own["agreement"] = fixture.agreement.status if fixture.agreement else None
        yield fixture.model_dump(mode="json") | own


STANDINGS = CompetitionTable(
    "standings",
    {
        "competition": "text",
        "group": "text",
        "place": "integer",
        "player": "text",
        **dict.fromkeys(("played", "wins", "draws", "losses"), "integer"),
        "points": "number",
        "decided_by": "label",
        "left": "label",
    },
    _standings,
)
FIXTURES = CompetitionTable(
    "fixtures",
    {
        "competition": "text",
        "fixture": "label",
        "group": "text",
        "round": "integer",
        "stage": "label",
        "player1": "text",
        "player2": "text",
        "status": "label",
        "winner": "text",
        "score": "text",
        "unplayed": "label",
        "played_on": "date",
        "date": "date",
        "time": "label",
        "court": "text",
        "game": "text",
        "agreement": "label",
    },
    _fixtures,
)
