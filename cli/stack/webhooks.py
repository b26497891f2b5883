"""Sending webhooks for as long as a `with` block lasts."""

import logging
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from scorelog.cli.stack.supervisor import Supervisor
from scorelog.services.backend import Backend
from scorelog.services.webhooks.endpoints import URLS, Endpoint
from scorelog.services.webhooks.sending import cursor_of, start_sending

log = logging.getLogger(__name__)


@contextmanager
def sending_to(
    endpoints: Sequence[Endpoint], backend: Backend, redis_url: str | None
) -> Iterator[None]:
    """Send from a process of its own, or with a journal from threads. A new endpoint begins now."""
    for endpoint in endpoints:
        cursor_of(backend, endpoint)
        log.info("Outcomes go to %s, as %s.", endpoint.host, endpoint.name)
    if not (endpoints and redis_url):
        start_sending(backend, endpoints)
        yield
        return
    given = {"SCORELOG_REDIS_URL": redis_url, URLS: " ".join(it.url for it in endpoints)}
    with Supervisor() as supervisor:
        command = [sys.executable, "-P", "-m", "scorelog.workers.webhooks"]
        supervisor.start(
            "The sender of webhooks", command, env=os.environ | given, stdout=subprocess.DEVNULL
        )
        supervisor.keep_alive()
        yield
