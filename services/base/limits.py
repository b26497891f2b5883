"""Every limit of the service. Each is far above real use; docs/api.md lists them."""

from scorelog.domain.errors import ScorelogError, TooLarge

MIB = 1024 * 1024

BODY_BYTES = MIB
IMPORT_BYTES = 64 * MIB
RESTORE_BYTES = 16 * 1024 * MIB
COMMANDS_A_REQUEST = 10_000
EVENTS_A_GAME = 100_000
CORRECTIONS_BEYOND = 10_000
"""A full game still takes this many events of undo, void and rename."""
EVENT_BYTES = 64 * 1024
OPENING_BYTES = MIB
"""A competition's opening names all its entrants."""
QUEUED_JOBS = 100
LIVE_CONNECTIONS = 5_000
PAGE_ITEMS = 1_000
FILTER_COMBINATIONS = 500
FOLLOWERS = 100


def over(limit: int, text: str, code: str, kind: type[ScorelogError] = TooLarge) -> ScorelogError:
    """Return the error for input past a limit. `text` has `{n}` for it, or `{mib}` in MiB."""
    return kind(text.format(n=f"{limit:,}", mib=limit // MIB), code=code, limit=limit)
