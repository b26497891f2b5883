"""Every way in which scorelog says no. The message names the cause and is safe to show."""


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
