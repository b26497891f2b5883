"""Poker: hands compared and showdowns settled, under rules that are data."""

from scorelog.domain.game import Game
from scorelog.domain.poker import decisions, table, view
from scorelog.domain.poker.hand import HandResult, PokerHand
from scorelog.domain.poker.messages import (
    OpenTable,
    PokerCommand,
    PokerEvent,
    TableAmended,
    TableOpened,
)
from scorelog.domain.poker.rules import RuleSet, rule_set, rules_from_toml

__all__ = ["GAME", "HandResult", "PokerHand", "RuleSet", "rule_set", "rules_from_toml"]

GAME = Game(
    opening=OpenTable,
    opened=TableOpened,
    commands=PokerCommand,
    events=PokerEvent,
    state=table.Table,
    open=lambda opening, context: TableOpened(
        kind=opening.kind, rules=opening.rules, **opening.details
    ),
    initial=lambda opened: table.Table(opened.rules, about=TableAmended(**opened.details)),
    decide=decisions.decide,
    evolve=table.evolve,
    view=view.view,
    standing=view.standing,
    join=table.join,
    redo=decisions.redo,
    revision=6,
)
