"""Yahtzee, with real dice or with dice that can be checked."""

from scorelog.domain.game import Game
from scorelog.domain.yahtzee import decisions, messages, redoing, table, view
from scorelog.domain.yahtzee.audit import audit

GAME = Game(
    opening=messages.OpenYahtzee,
    opened=messages.YahtzeeOpened,
    commands=messages.YahtzeeCommand,
    events=messages.YahtzeeEvent,
    state=table.Table,
    open=decisions.open_game,
    initial=table.initial,
    decide=decisions.decide,
    evolve=table.evolve,
    view=view.view,
    standing=view.standing,
    turn=lambda table: table.seat,
    redo=redoing.redo,
    audit=audit,
    revision=2,
)
