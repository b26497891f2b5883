"""One worker process by itself: `python -m scorelog.workers [FOLDER] QUEUE`.

The folder is that of a private Redis server.
"""

import sys
from pathlib import Path

from scorelog.services.base.garbage import collect_seldom
from scorelog.services.base.logs import start_logging
from scorelog.workers.process import serve

start_logging()
collect_seldom()
*folder, queue = sys.argv[1:]
serve(queue, Path(*folder) if folder else None)
