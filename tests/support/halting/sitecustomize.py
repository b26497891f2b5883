"""Halts an erasure before the step that `HALTING_FILE` names, so that a test can kill it there."""

import os
import time
from pathlib import Path

from scorelog.services.commands.membership import MembershipRecord
from scorelog.services.erasing import traces
from scorelog.services.jobs import erasing
from scorelog.services.store.journal import JournaledStore
from scorelog.services.store.redis import RedisEventStore

FILE = Path(os.environ["HALTING_FILE"])


def halt_before(owner, name, if_so=lambda *args: True):
    step = getattr(owner, name)

    def halting(*args, **options):
        if FILE.exists() and FILE.read_text() == name and if_so(*args):
            FILE.write_text("halted")
            time.sleep(120)
        return step(*args, **options)

    setattr(owner, name, halting)


def halfway(store, rewrites):
    FILE.write_text("")
    store.rewrite(rewrites[: len(rewrites) // 2])
    return True


halt_before(erasing, "_rewrite_streams")
for store in (JournaledStore, RedisEventStore):
    halt_before(store, "rewrite", halfway)
for name in ("clear_views", "clear_projections", "clear_jobs", "clear_files"):
    halt_before(traces, name)
halt_before(MembershipRecord, "add", lambda *args: type(args[2]).__name__ == "ErasureFinished")
