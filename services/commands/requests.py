"""A request to write, in one form whether it came by HTTP, as a job or from a file."""

import json
import re
import secrets
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from scorelog.domain.agreement import HOST, Author
from scorelog.domain.errors import Malformed, Refused
from scorelog.domain.messages import Command, Opening, parse
from scorelog.domain.registration import RegisterPlayer
from scorelog.services.base import limits
from scorelog.services.base.plugins import INSTALLED, Plugins
from scorelog.services.base.streams import ID_PATTERN, Category

_CANONICAL = json.JSONEncoder(sort_keys=True, separators=(",", ":"))


class Request(NamedTuple):
    stream: str
    opening: Opening | None
    commands: Sequence[object]
    """Still as JSON where it takes the game's kind to parse them."""
    command_id: str
    fingerprint: str
    expected_version: int | None = None
    author: Author = HOST


def to_open(body: object, command_id: str | None = None, plugins: Plugins = INSTALLED) -> Request:
    """Make a request of an opening, which may have an `id` and first `commands`."""
    options = dict(body) if isinstance(body, dict) else {}
    game_id, commands = options.pop("id", None), options.pop("commands", None)
    return Request(
        new_game_id() if game_id is None else _checked_id(game_id),
        plugins.parse_opening(options),
        listed([] if commands is None else commands),
        checked_key(command_id),
        fingerprint_of(body),
    )


def to_submit(
    game_id: object, body: object, command_id: str | None = None, expected_version: object = None
) -> Request:
    commands = listed(body)
    if not commands:
        raise Malformed("The list of commands is empty.", code="no_commands")
    if expected_version is not None and type(expected_version) is not int:
        raise Malformed(
            f"expected_version is a whole number, not {expected_version!r}.",
            code="bad_expected_version",
        )
    fingerprint = fingerprint_of([commands, expected_version])
    command_id = checked_key(command_id)
    return Request(_checked_id(game_id), None, commands, command_id, fingerprint, expected_version)


def to_register(body: object, command_id: str | None = None) -> Request:
    stream = Category.PLAYER.stream(f"p-{secrets.token_hex(8)}")
    opening = parse(RegisterPlayer, body)
    return Request(stream, opening, [], checked_key(command_id), fingerprint_of(body))


def to_change(player_id: str, command: Command, body: object, command_id: str | None) -> Request:
    """Make a request for a player. `body` is what was sent, from which `command` was made."""
    fingerprint = fingerprint_of([command.type, body])
    stream = Category.PLAYER.stream(player_id)
    return Request(stream, None, [command], checked_key(command_id), fingerprint)


def to_record(
    game_id: str, opening: Opening, commands: Sequence[Command], command_id: str
) -> Request:
    """Make a request of a game played elsewhere. `command_id` must stand for all its content."""
    return Request(game_id, opening, commands, command_id, fingerprint_of(command_id))


def to_move(game_id: str, command: Command, version: int) -> Request:
    """Make a request of the service's own, for the game as it is at `version`."""
    command_id = checked_key(None)
    return Request(game_id, None, [command], command_id, fingerprint_of(command_id), version)


def key_reused(key: str) -> Refused:
    detail = f'The idempotency key "{key}" was used for another request.'
    return Refused(detail, code="key_reused", key=key)


def new_game_id() -> str:
    return secrets.token_hex(6)


def _checked_id(game_id: object) -> str:
    if not isinstance(game_id, str) or not re.fullmatch(ID_PATTERN, game_id):
        raise Malformed(
            f"A game's id is 1 to 64 letters, digits, _ and -, not {game_id!r:.80}.",
            code="bad_game_id",
            given=str(game_id)[:80],
        )
    return game_id


def checked_key(given: object) -> str:
    """Return an idempotency key as a command id, or make one up if there is none."""
    if given is None:
        return secrets.token_urlsafe(9)
    if not isinstance(given, str) or not 1 <= len(given) <= 255 or not given.isprintable():
        raise Malformed(
            "An idempotency key is text of 1 to 255 printable characters.", code="bad_key"
        )
    return given


def listed(body: object) -> list[object]:
    """Return one command or several as a list."""
    commands = body if isinstance(body, list) else [body]
    if len(commands) > limits.COMMANDS_A_REQUEST:
        detail = "A request takes at most {n} commands."
        raise limits.over(limits.COMMANDS_A_REQUEST, detail, code="too_many_commands")
    return commands


def fingerprint_of(body: object) -> str:
    """Hash a request's JSON as it was sent, so that a new default does not change the hash."""
    return sha256(_CANONICAL.encode(body).encode()).hexdigest()[:16]
