"""On PYTHONPATH, switches the tuning that TUNING_OFF names off in every scorelog process."""

import os

match os.environ.get("TUNING_OFF"):
    case "rehearsal":
        from scorelog.workers.bookkeeping import JobRecords

        JobRecords.fetch_plain = lambda records, ids: []
    case "shortcut":
        from starlette.routing import Match

        from scorelog.services.api.http.shortcut import Shortcut

        Shortcut.matches = lambda route, scope: (Match.NONE, {})
    case "views with the import":
        from scorelog.services.importers import importing

        importing.FIRST_SNAPSHOT = 0
    case "collecting seldom":
        import gc

        gc.freeze = gc.set_threshold = lambda *_: None
