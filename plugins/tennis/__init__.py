"""Tennis: its routes, simulations, files and commands. The rules are in `domain.tennis`."""

from scorelog.plugins import Plugin

PLUGIN = Plugin(
    games=["scorelog.domain.tennis:GAME"],
    routes=["scorelog.plugins.tennis.routes:router"],
    jobs=["scorelog.plugins.tennis.simulations:SIMULATE"],
    forms=["scorelog.plugins.tennis.forms:FORM"],
    import_flags=["scorelog.plugins.tennis.commands:import_flags"],
    tables=["scorelog.plugins.tennis.points_table:POINTS"],
    commands=["scorelog.plugins.tennis.commands:app"],
    layouts=["scorelog.plugins.tennis.layout:LAYOUT"],
    examples={
        "Opening": {
            "tennis": {
                "kind": "tennis",
                "id": "final",
                "players": ["Ann", "Bea"],
                "format": "best-of-3",
            },
            "doubles": {
                "kind": "tennis",
                "players": [["Ann", "Amy"], ["Bea", "Bo"]],
                "format": "doubles",
            },
        },
        "Commands": {
            "a point": {"type": "point", "winner": 1},
            "a result": {"type": "result", "score": "6-4 3-6 7-5"},
            "two points": [
                {"type": "point", "winner": 1, "how": "ace"},
                {"type": "point", "winner": 2},
            ],
        },
        "JobRequest": {
            "a match": {
                "type": "simulate",
                "players": ["weak", "strong"],
                "format": "fast4",
                "seed": 1,
            },
            "many games": {"type": "simulate", "players": ["middle", "strong"], "count": 10_000},
        },
    },
)
