"""Every way in which scorelog says no. The message names the cause and is safe to show."""

from collections.abc import Collection
from difflib import get_close_matches


class ScorelogError(Exception):
    """An error that a person should read, as opposed to a bug."""


class Malformed(ScorelogError, ValueError):
    """The input makes no sense, whatever the state of the game."""


class Refused(ScorelogError):
    """The input makes sense, but not for the game as it stands."""


class NotFound(ScorelogError):
    """There is no such game, version, player or job."""


class NotAllowed(ScorelogError):
    """The caller may not do this."""


class Unidentified(NotAllowed):
    """The caller showed no token or key, and needs one."""


class TooLarge(ScorelogError):
    """The request is over one of the documented limits."""


class Unavailable(ScorelogError):
    """A part of the service is away. The same request may work later."""


class Unreadable(ScorelogError):
    """Stored data is damaged, or was written by a newer release."""


def choose_from(typed: object, known: Collection[str]) -> str:
    """The end of a message about a name that is not known."""
    guesses = get_close_matches(str(typed).lower()[:100], known, n=1, cutoff=0.7)
    hint = f'Did you mean "{guesses[0]}"? ' if guesses else ""
    return f"{hint}Choose from: {', '.join(known)}."


def in_list(error: ScorelogError, number: int, count: int) -> ScorelogError:
    """The same error, saying which of several commands it is about."""
    return type(error)(f"Command {number} of {count}: {error}") if count > 1 else error
