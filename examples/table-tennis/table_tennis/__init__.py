"""Table tennis for scorelog."""

from scorelog.plugins import Plugin

PLUGIN = Plugin(games=["table_tennis.rules:GAME"], projections=["table_tennis.deuces:DEUCES"])
