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


def stream(name: str) -> str:
    return STREAM_PREFIX + name


def command_ids(name: str, *, opening: bool) -> str:
    """Return the key of a game's command ids. Those of openings count store-wide."""
    return OPENINGS if opening else f"scorelog:commands:{name}"
