"""A worker runs scorelog's own jobs and nothing else, and no job can stop it by being odd."""

import inspect
import math
from functools import lru_cache
from typing import Any

from redis import Redis
from rq.exceptions import DeserializationError, NoSuchJobError
from rq.job import Job, JobStatus

from scorelog.domain.errors import Malformed, NotAllowed, Unavailable
from scorelog.services import queues
from scorelog.workers.context import WORKBENCH
from scorelog.workers.jobs import allowed_on

_signature_of = lru_cache(maxsize=16)(inspect.signature)
_CALLS_OUT = (
    b"success_callback_name",
    b"failure_callback_name",
    b"stopped_callback_name",
    b"webhooks",
)
_COMMANDS = (f"{queues.JOBS}.open_game", f"{queues.JOBS}.submit")


class OwnJob(Job):
    stop_by = math.inf
    """When a long job must give up, because its worker has been told to stop."""
    _calls_out = False
    _damage: Exception | None = None

    def __init__(
        self, id: str | None = None, connection: Redis | None = None, serializer: Any = None
    ) -> None:
        """Take any id: older clients allow ones like `court1.point1`, on which RQ would raise."""
        super().__init__(None, connection, serializer)
        self._id = id

    def restore(self, raw_data: dict[bytes, bytes]) -> Any:
        """Load a job without its callbacks and webhooks, which RQ runs even after a failure."""
        self._calls_out = any(raw_data.get(field) not in (None, b"", b"[]") for field in _CALLS_OUT)
        try:
            super().restore({k: v for k, v in raw_data.items() if k not in _CALLS_OUT})
        except NoSuchJobError:
            raise
        except Exception as error:
            self._damage = error
            origin = raw_data.get(b"origin", b"").decode(errors="replace").encode()
            super().restore({b"data": raw_data[b"data"], b"origin": origin})
        if not isinstance(self.meta, dict) or self._unreadable_meta:
            self.meta, self._unreadable_meta = {}, None

    def is_plain(self, fields: dict[bytes, bytes]) -> bool:
        """Restore it, and say whether it is a waiting command with nothing to follow its end."""
        try:
            self.restore(fields)
            is_command = self.func_name in _COMMANDS and not self._damage
        except Exception:
            return False
        waits = self.get_status(refresh=False) == JobStatus.QUEUED
        return is_command and waits and not (self.repeats_left or self.has_rate_limit)

    def _deserialize_data(self) -> None:
        try:
            super()._deserialize_data()  # type: ignore[no-untyped-call]
        except DeserializationError:
            raise NotJson(
                "This job is not JSON. Enqueue it with serializer=JSONSerializer, "
                'or from RQ 3 with serializer="json".',
                code="job_not_json",
            ) from None

    def _execute(self) -> Any:
        if self._damage:
            detail = f"A field of this job is not as RQ writes it: {self._damage!r}."
            raise Malformed(detail, code="job_damaged")
        plugins = WORKBENCH.get().backend.plugins
        names = [f"{queues.JOBS}.{name}" for name in allowed_on(self.origin, plugins)]
        if self.origin == queues.LONG and self.func_name not in names and "type" in self.meta:
            raise Unavailable(
                f'The worker that took this job lacks the plug-in for "{self.meta["type"]}".',
                code="worker_lacks_plugin",
            )
        if self.instance is not None or self.func_name not in names:
            raise NotAllowed(
                f"This queue does not run {self.func_name}; it runs {', '.join(names)}.",
                code="job_not_allowed",
                job=self.func_name,
            )
        if self._calls_out:
            raise NotAllowed(
                "scorelog's workers run no callbacks or webhooks.", code="job_calls_out"
            )
        try:
            _signature_of(self.func).bind(*self.args, **self.kwargs)
        except TypeError as error:
            detail = f"The arguments do not fit {self.func_name}: {error}."
            raise Malformed(detail, code="wrong_arguments", job=self.func_name) from None
        return super()._execute()


class NotJson(NotAllowed, DeserializationError):
    pass
