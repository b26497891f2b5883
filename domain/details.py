"""A game's date, title and competition, for any kind of game that takes and amends them."""

import datetime
from typing import Any, Literal, TypeVar

from scorelog.domain.errors import Malformed
from scorelog.domain.messages import Command, Value
from scorelog.domain.players import Name


class Details(Value):
    """A base for an opening, an event or a view."""

    date: datetime.date | None = None
    title: Name | None = None
    competition: Name | None = None

    @property
    def details(self) -> dict[str, Any]:
        """The three by name, as a `Standing` and every other `Details` take them."""
        return {"date": self.date, "title": self.title, "competition": self.competition}


DetailsT = TypeVar("DetailsT", bound=Details)


class AmendDetails(Details, Command):
    """Change those details that are given. Null clears one."""

    type: Literal["amend"] = "amend"

    def applied_to(self, details: DetailsT) -> DetailsT:
        if not (given := self.model_fields_set - {"type"}):
            known = ", ".join(name for name in type(self).model_fields if name != "type")
            raise Malformed(f"Give at least one of {known}.", code="nothing_to_change")
        return details.model_copy(update={name: getattr(self, name) for name in given})
