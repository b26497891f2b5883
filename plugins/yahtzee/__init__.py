"""Yahtzee: its routes, its coach and its commands. The rules are in `domain.yahtzee`."""

from scorelog.plugins import Plugin

PLUGIN = Plugin(
    games=["scorelog.domain.yahtzee:GAME"],
    routes=["scorelog.plugins.yahtzee.routes:router"],
    jobs=["scorelog.plugins.yahtzee.strategies:SOLVE"],
    computers=["scorelog.plugins.yahtzee.strategies:COACH"],
    commands=["scorelog.plugins.yahtzee.commands:app"],
    layouts=["scorelog.plugins.yahtzee.layout:LAYOUT"],
    examples={
        "Opening": {"yahtzee": {"kind": "yahtzee", "players": ["Ann", "Coach"], "computers": [2]}},
        "Commands": {
            "a fair roll": {"type": "roll", "keep": [], "salt": "anything"},
            "a box": {"type": "score", "box": "full_house"},
        },
    },
)
