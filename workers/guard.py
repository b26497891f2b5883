"""A worker runs scorelog's own jobs and nothing else, whatever a job in its queue names."""

from typing import Any

from rq.exceptions import DeserializationError
from rq.job import Job

from scorelog.domain.errors import NotAllowed
from scorelog.services.jobs import queues
from scorelog.workers.context import WORKBENCH
from scorelog.workers.jobs import allowed_on

_CALLS_OUT = (
    b"success_callback_name",
    b"failure_callback_name",
    b"stopped_callback_name",
    b"webhooks",
)


class OwnJob(Job):
    _calls_out = False

    def restore(self, raw_data: dict[bytes, bytes]) -> Any:
        """RQ runs callbacks and webhooks even for a job that failed, so they are never loaded."""
        self._calls_out = any(raw_data.get(field) not in (None, b"", b"[]") for field in _CALLS_OUT)
        return super().restore({k: v for k, v in raw_data.items() if k not in _CALLS_OUT})

    def _deserialize_data(self) -> None:
        try:
            super()._deserialize_data()  # type: ignore[no-untyped-call]
        except DeserializationError:
            raise NotJson(
                'This job is not JSON. Enqueue it with serializer="json".', code="job_not_json"
            ) from None

    def _execute(self) -> Any:
        plugins = WORKBENCH.get().backend.plugins
        names = [f"{queues.JOBS}.{name}" for name in allowed_on(self.origin, plugins)]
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
        return super()._execute()


class NotJson(NotAllowed, DeserializationError):
    pass
