"""Players' records across every kind of game."""

from scorelog.services.plugins import Plugin

PLUGIN = Plugin(
    projections=[
        "scorelog.plugins.records.careers:CAREERS",
        "scorelog.plugins.records.head_to_head:HEAD_TO_HEAD",
    ],
)
