"""The names of the store's Redis keys."""

FORMAT = "scorelog:format"
FEED = "scorelog:feed"
OPENINGS = "scorelog:openings"
UNFOLDED = "scorelog:unfolded"
LENGTHS = "scorelog:lengths"
HOLDER = "scorelog:commands-holder"
FOLLOWERS = "scorelog:followers"
BARRIER = "scorelog:barrier"
MENDING = "scorelog:mending"
BATCH = "scorelog:batch"
RESTATEMENTS = "scorelog:projection:restatements"
"""Counts the times that a stream's state has changed with no new event, which no feed shows."""
STREAM_PREFIX = "scorelog:stream:"

# No game id holds a colon, so a player's stream can never be taken for a game's.
PLAYER_PREFIX = "player:"


def stream(name: str) -> str:
    return STREAM_PREFIX + name


def receipts(name: str, *, opening: bool) -> str:
    """Command ids count per game; those of openings, store-wide."""
    return OPENINGS if opening else f"scorelog:commands:{name}"
