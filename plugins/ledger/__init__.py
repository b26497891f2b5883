"""A poker night's money: buy-ins, cash-outs, who pays whom, and a season's winnings.

It is written on scorelog's public names alone, as any plug-in would be.
"""

from scorelog.plugins import Plugin

PLUGIN = Plugin(
    games=["scorelog.plugins.ledger.game:GAME"],
    projections=["scorelog.plugins.ledger.winnings:WINNINGS"],
    forms=["scorelog.plugins.ledger.sheets:FORM"],
    import_flags=["scorelog.plugins.ledger.terminal:import_flags"],
    layouts=["scorelog.plugins.ledger.terminal:LAYOUT"],
    examples={
        "Opening": {"a poker night": {"kind": "ledger", "currency": "EUR"}},
        "Commands": {"a buy-in": {"type": "buy_in", "player": "Ann", "amount": "12.50"}},
    },
)
