"""A projection that every command changes, and that shows a part counted twice or out of order."""

from zlib import crc32

from scorelog.plugins import Plugin, Projection

TALLIES = Projection(
    name="tallies",
    kinds=None,
    contribute=lambda game: {game.kind: f"{game.id} {len(game.events)} {game.view.summary}"},
    initial=0,
    evolve=lambda digest, part: crc32(part.encode(), digest),
)
PLUGIN = Plugin(projections=[TALLIES])
