"""Records, ratings and standings, across games."""

from scorelog.plugins import Plugin

PLUGIN = Plugin(
    projections=[
        "scorelog.plugins.records.careers:CAREERS",
        "scorelog.plugins.records.head_to_head:HEAD_TO_HEAD",
        "scorelog.plugins.records.ratings:RATINGS",
        "scorelog.plugins.records.standings:STANDINGS",
    ],
    routes=["scorelog.plugins.records.routes:router"],
    commands=["scorelog.plugins.records.commands:app"],
    tables=["scorelog.plugins.records.games_table:GAMES"],
)
