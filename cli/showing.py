"""A game's state for people. A kind with no layout of its own is shown as JSON."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from scorelog.cli.output import table
from scorelog.services.base.plugins import INSTALLED, Plugins, unique

if TYPE_CHECKING:
    from scorelog.cli.session import Session
    from scorelog.services.client import Game

State = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Layout:
    """How the terminal shows one kind of game. Each function takes the view as JSON."""

    kind: str
    show: Callable[[State], None] = lambda state: print(json.dumps(state, indent=2))
    news: Callable[[State], str] = lambda state: ""
    """What `watch` prints after the summary."""
    setup: Callable[[State], str] = lambda state: ""
    """What `import` prints after the summary."""


def layouts_of(plugins: Plugins) -> dict[str, Layout]:
    return unique("layout", plugins.parts("layouts", Layout), lambda layout: [layout.kind])


def layout_of(game: "Game") -> Layout:
    return layouts_of(INSTALLED).get(game["kind"]) or Layout(kind=game["kind"])


def show_game(game: "Game") -> None:
    layout_of(game).show(game["state"])
    print(f"\nGame {game['id']}, version {game['version']}")
    if game.get("voided"):
        print(f"It is void, and counts nowhere. `scorelog undo {game['id']}` brings it back.")
    if agreement := game.get("agreement"):
        print(f"A member entered the result, and it is {agreement['status']}.")
    if erased_at := game.get("erased_at"):
        print(f"A name was erased from it on {erased_at[:10]}.")
    if key := game.get("scorer_key"):
        print(f"Scorer key {key}")
    if stuck := game.get("stuck"):
        print(f"Stuck: {stuck}")
    for warning in game.get("warnings", ()):
        print(f"Warning: {warning}", file=sys.stderr)


show_table = table


def show_watch_key(session: "Session", key: str | None) -> None:
    session.show({"key": key}, lambda _: print(key or "Reading is open, so none is needed."))
