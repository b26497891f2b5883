"""A command that only opens, commands or shows a game needs neither the API nor workers."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from pydantic_core import from_json
from redis import RedisError

from scorelog.domain.errors import NotFound, Unreadable
from scorelog.services.backend import Backend
from scorelog.services.base.connection import store_unavailable
from scorelog.services.base.streams import ID_PATTERN
from scorelog.services.commands import requests
from scorelog.services.store.documents import document
from scorelog.services.store.folding import Checkpoint

if TYPE_CHECKING:
    from scorelog.services.client import Client


class Direct:
    """Opens, commands and shows games on a store that is open in this process.

    For what only the API answers, it has the rest of the stack started. Until then the games that
    it writes stay marked, and are folded at the next start.
    """

    def __init__(self, backend: Backend, start_the_rest: Callable[[], "Client"]) -> None:
        self._backend, self._writer = backend, backend.writer()
        self._start_the_rest = start_the_rest

    def open(self, kind: str, *, key: str | None = None, **options: object) -> Any:
        if key is None and (body := self._as_sent({"kind": kind, **options})):
            game = self._write(requests.to_open(body, None, self._backend.plugins))
            name = options.get("competition")
            return self._backend.competitions.with_warning(game, name) if name else game
        return self._start_the_rest().open(kind, key=key, **options)

    def submit(
        self,
        game_id: str,
        command: Any,
        *,
        expected_version: int | None = None,
        key: str | None = None,
    ) -> Any:
        if (
            (key, expected_version) == (None, None)
            and self._has(game_id)
            and (body := self._as_sent(command))
        ):
            return self._write(requests.to_submit(game_id, body))
        return self._start_the_rest().submit(
            game_id, command, expected_version=expected_version, key=key
        )

    def game(self, game_id: str, **when: Any) -> Any:
        if set(when.values()) <= {None} and self._has(game_id):
            with suppress(NotFound, Unreadable):
                self._start_any_computer(at := self._writer.latest(game_id))
                return from_json(document(at))
        return self._start_the_rest().game(game_id, **when)

    def _has(self, game_id: str) -> bool:
        return bool(re.fullmatch(ID_PATTERN, game_id) and self._backend.store.version(game_id))

    def _as_sent(self, body: object) -> Any:
        """Return None for what the API must answer, such as text that is not Unicode."""
        with suppress(ValueError):
            return from_json(json.dumps(body), allow_inf_nan=False)
        return None

    def _write(self, request: requests.Request) -> Any:
        try:
            written = self._writer.write(request)
        except RedisError as error:
            self._backend.require_room()
            raise store_unavailable(error) from None
        self._start_any_computer(written.checkpoint or self._writer.latest(written.stream))
        return from_json(self._writer.reply(written))

    def _start_any_computer(self, at: Checkpoint) -> None:
        if at.game.standing(at.state).computer_to_move:
            self._start_the_rest()  # Its workers make that move.
