"""Poker: its routes, files and commands. The rules are in `domain.poker`."""

from scorelog.plugins import Plugin

PLUGIN = Plugin(
    games=["scorelog.domain.poker:GAME"],
    routes=["scorelog.plugins.poker.routes:router"],
    forms=["scorelog.plugins.poker.deals:FORM"],
    import_flags=["scorelog.plugins.poker.commands:import_flags"],
    tables=["scorelog.plugins.poker.showdowns_table:SHOWDOWNS"],
    commands=["scorelog.plugins.poker.commands:app"],
    layouts=["scorelog.plugins.poker.layout:LAYOUT"],
    examples={
        "Opening": {"poker": {"kind": "poker", "rules": "holdem"}},
        "Commands": {
            "two hands": {"type": "compare", "hands": ["KS 2H 5C JD TD", "AS AH 2H AD AC"]},
            "a showdown": {
                "type": "showdown",
                "board": "8d Ks Kh 8c Qd",
                "seats": [{"cards": "4s 4h", "bet": 50}, {"cards": "Jc 9c", "bet": 50}],
            },
        },
    },
)
