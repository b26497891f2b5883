"""The dice shaker: its route, files and commands. The rules are in `domain.dice`."""

from scorelog.plugins import Plugin

PLUGIN = Plugin(
    games=["scorelog.domain.dice:GAME"],
    routes=["scorelog.plugins.dice.routes:router"],
    forms=["scorelog.plugins.dice.rolls:FORM"],
    tables=["scorelog.plugins.dice.rolls_table:ROLLS"],
    commands=["scorelog.plugins.dice.commands:app"],
    layouts=["scorelog.plugins.dice.layout:LAYOUT"],
    examples={
        "Opening": {"dice": {"kind": "dice", "commands": [{"type": "roll"}]}},
        "Commands": {"a roll": {"type": "roll", "dice": [5, 5, 4, 4, 5]}},
    },
)
