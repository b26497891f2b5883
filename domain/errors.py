"""Every way in which scorelog says no: a sentence for people, and a code for programs."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any, Self, TypedDict


class FieldError(TypedDict):
    path: list[str | int]
    """The way to the field from the top of its opening, command or job. Lists count from 0."""
    code: str
    params: dict[str, Any]
    detail: str


class ScorelogError(Exception):
    """An error that a person should read. The message names the cause and is safe to show.

    `code` never changes between releases, and `params` are the facts in the message as JSON values.
    `errors` lists the fields at fault, and `progress` is `{"done", "total"}` while an answer is
    still being computed.
    """

    code = "error"

    def __init__(
        self,
        *message: object,
        code: str | None = None,
        errors: Sequence[FieldError] = (),
        progress: dict[str, int] | None = None,
        **params: Any,
    ) -> None:
        super().__init__(*message)
        self.code = code or self.code
        self.params = params
        self.errors = list(errors)
        self.progress = progress

    def reworded(self, message: str, **params: Any) -> Self:
        """Return the same error under another message, such as one that says where it arose."""
        twin = type(self).__new__(type(self), message)
        twin.__dict__.update(self.__dict__, params=self.params | params)
        return twin


class Malformed(ScorelogError, ValueError):
    """The input makes no sense, whatever the state of the game."""

    code = "malformed"


class Refused(ScorelogError):
    """The input makes sense, but not for the game as it stands."""

    code = "refused"


class NotFound(ScorelogError):
    """There is no such game, version, player, projection or job."""

    code = "not_found"


class NotAllowed(ScorelogError):
    """The caller may not do this."""

    code = "not_allowed"


class Unidentified(NotAllowed):
    """The caller showed no token or key, and needs one."""


class TooLarge(ScorelogError):
    """The request is over one of the documented limits."""

    code = "too_large"


class Unavailable(ScorelogError):
    """A part of the service is away. The same request may work later."""

    code = "unavailable"


class Unreadable(ScorelogError):
    """Stored data is damaged, or needs a newer release or a plug-in that is missing."""

    code = "unreadable"


class Crashed(ScorelogError):
    """A bug, or the death of a worker, stopped the work. The request may have been sound."""

    code = "crashed"


def choose_from(typed: object, known: Collection[str]) -> str:
    """The end of a message about a name that is not known."""
    guesses = get_close_matches(str(typed).lower()[:100], known, n=1, cutoff=0.7)
    hint = f'Did you mean "{guesses[0]}"? ' if guesses else ""
    return f"{hint}Choose from: {', '.join(known)}."


def not_among(known: Collection[str], given: str, detail: str, code: str) -> Malformed:
    """Return the error for a name that is none of the known ones, which it then lists."""
    choices = choose_from(given, known)
    return Malformed(f"{detail} {choices}", code=code, given=given, known=list(known))


def some_of(names: Collection[str]) -> str:
    """Return the first few of any number of names, for the middle of a message."""
    first = ", ".join(f'"{name}"' for name in sorted(names)[:3])
    return f"{first} and {len(names) - 3:,} more" if len(names) > 3 else first


def in_list(error: ScorelogError, number: int, count: int) -> ScorelogError:
    """The same error, saying which of several commands it is about."""
    if count == 1:
        return error
    return error.reworded(f"Command {number} of {count}: {error}", command_number=number)


@contextmanager
def in_field(*path: str | int) -> Iterator[None]:
    """Blame an error that is raised inside the block on the field at `path`."""
    try:
        yield
    except ScorelogError as error:
        error.errors = [
            FieldError(path=list(path), code=error.code, params=error.params, detail=str(error))
        ]
        raise
