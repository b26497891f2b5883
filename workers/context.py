"""What a job works with. RQ hands a job nothing but its arguments, so the worker leaves it here."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from rq import get_current_job
from rq.job import Job

from scorelog.domain.errors import Unavailable
from scorelog.services.backend import Backend
from scorelog.services.commands.requests import Request
from scorelog.services.commands.writer import Writer, Writes


class Workbench(NamedTuple):
    backend: Backend
    writer: Writer


WORKBENCH: ContextVar[Workbench] = ContextVar("workbench")
_REHEARSAL: ContextVar[Writes] = ContextVar("rehearsal")


def current() -> tuple[Backend, Writer, Job]:
    workbench, job = WORKBENCH.get(None), get_current_job()
    if workbench is None or job is None:
        raise Unavailable(
            "scorelog's jobs run only in `scorelog worker` or `scorelog serve`.",
            code="not_in_a_worker",
        )
    return *workbench, job


def write_and_reply(request: Request) -> bytes:
    """Run an outside caller's command: alone, or in the batch that is being rehearsed."""
    writes = _REHEARSAL.get(WORKBENCH.get().writer)
    return writes.reply(writes.write(request))


@contextmanager
def writing_to(rehearsal: Writes) -> Iterator[None]:
    token = _REHEARSAL.set(rehearsal)
    try:
        yield
    finally:
        _REHEARSAL.reset(token)
