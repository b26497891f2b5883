"""What a job works with. RQ hands a job nothing but its arguments, so the worker leaves it here."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple, cast

from rq import get_current_job
from rq.job import Job

from scorelog.domain.errors import Unavailable
from scorelog.services.backend import Backend
from scorelog.services.commands.rehearsal import Rehearsal
from scorelog.services.commands.writer import Writer


class Workbench(NamedTuple):
    backend: Backend
    writer: Writer


WORKBENCH: ContextVar[Workbench] = ContextVar("workbench")


def current() -> tuple[Backend, Writer, Job]:
    workbench, job = WORKBENCH.get(None), get_current_job()
    if workbench is None or job is None:
        raise Unavailable(
            "scorelog's jobs run only in `scorelog worker` or `scorelog serve`.",
            code="not_in_a_worker",
        )
    return *workbench, job


@contextmanager
def writing_to(rehearsal: Rehearsal) -> Iterator[None]:
    """Only for the jobs of outside callers, which each write once and reply."""
    token = WORKBENCH.set(WORKBENCH.get()._replace(writer=cast(Writer, rehearsal)))
    try:
        yield
    finally:
        WORKBENCH.reset(token)
