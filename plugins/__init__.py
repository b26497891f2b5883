"""All that a plug-in imports from scorelog, and below it the plug-ins that ship with scorelog.

A name's module is imported when the name is first asked for, so that `--help` stays quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scorelog.cli.session import Session, with_reading_session, with_session
    from scorelog.cli.showing import Layout, show_game, show_table
    from scorelog.domain.corrections import Amended
    from scorelog.domain.details import AmendDetails, Details
    from scorelog.domain.errors import (
        Crashed,
        Malformed,
        NotAllowed,
        NotFound,
        Refused,
        ScorelogError,
        TooLarge,
        Unavailable,
        Unidentified,
        Unreadable,
        in_field,
    )
    from scorelog.domain.game import Audit, Context, Fact, Game, Move, Standing
    from scorelog.domain.history import still_standing
    from scorelog.domain.messages import Command, Event, Opened, Opening, SeatedCommand, Value, View
    from scorelog.domain.payments import fewest_payments
    from scorelog.domain.players import Name, Player, name_key
    from scorelog.domain.projection import PlayedGame, Projection
    from scorelog.domain.testing import given
    from scorelog.plugins.store import StoreView, require_token, store_of
    from scorelog.services.api.games.routes import from_history
    from scorelog.services.base.pacing import paced
    from scorelog.services.base.plugins import Plugin
    from scorelog.services.importers.dates import day_comes_first, read_date
    from scorelog.services.importers.findings import Difference, Found, Rejected, Remark
    from scorelog.services.importers.forms import LineForm, TableForm
    from scorelog.services.importers.lists import ListForm
    from scorelog.services.importers.tables import Row, Table
    from scorelog.services.jobs.computers import Computer
    from scorelog.services.jobs.long import LongJob, Work
    from scorelog.services.tables.rows import DataTable

__all__ = [
    "AmendDetails",
    "Amended",
    "Audit",
    "Command",
    "Computer",
    "Context",
    "Crashed",
    "DataTable",
    "Details",
    "Difference",
    "Event",
    "Fact",
    "Found",
    "Game",
    "Layout",
    "LineForm",
    "ListForm",
    "LongJob",
    "Malformed",
    "Move",
    "Name",
    "NotAllowed",
    "NotFound",
    "Opened",
    "Opening",
    "PlayedGame",
    "Player",
    "Plugin",
    "Projection",
    "Refused",
    "Rejected",
    "Remark",
    "Row",
    "ScorelogError",
    "SeatedCommand",
    "Session",
    "Standing",
    "StoreView",
    "Table",
    "TableForm",
    "TooLarge",
    "Unavailable",
    "Unidentified",
    "Unreadable",
    "Value",
    "View",
    "Work",
    "day_comes_first",
    "fewest_payments",
    "from_history",
    "given",
    "in_field",
    "name_key",
    "paced",
    "read_date",
    "require_token",
    "show_game",
    "show_table",
    "still_standing",
    "store_of",
    "with_reading_session",
    "with_session",
]

_HOMES = {
    "domain.corrections": "Amended",
    "domain.details": "AmendDetails Details",
    "domain.payments": "fewest_payments",
    "services.importers.dates": "day_comes_first read_date",
    "services.importers.tables": "Row Table",
    "domain.errors": (
        "Crashed Malformed NotAllowed NotFound Refused ScorelogError TooLarge Unavailable "
        "Unidentified Unreadable in_field"
    ),
    "domain.game": "Audit Context Fact Game Move Standing",
    "domain.testing": "given",
    "domain.history": "still_standing",
    "domain.messages": "Command Event Opened Opening SeatedCommand Value View",
    "domain.players": "Name Player name_key",
    "domain.projection": "PlayedGame Projection",
    "services.base.plugins": "Plugin",
    "services.base.pacing": "paced",
    "services.jobs.long": "LongJob Work",
    "services.jobs.computers": "Computer",
    "services.importers.findings": "Difference Found Rejected Remark",
    "services.importers.forms": "LineForm TableForm",
    "services.importers.lists": "ListForm",
    "services.tables.rows": "DataTable",
    "services.api.games.routes": "from_history",
    "plugins.store": "StoreView require_token store_of",
    "cli.session": "Session with_reading_session with_session",
    "cli.showing": "Layout show_game show_table",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = next(home for home, names in _HOMES.items() if name in names.split())
    return getattr(import_module(f"scorelog.{home}"), name)
