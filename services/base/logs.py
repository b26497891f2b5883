"""The log, and the escaping that keeps anybody's text from acting on a terminal."""

import logging
import os
import re
from datetime import UTC, datetime

VARIABLE = "SCORELOG_LOG_LEVEL"

# Control characters but tab and line feed, and those that reverse the direction of text.
_ACTS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    return _ACTS.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    """Return text that can neither act on a terminal nor pass for a line of scorelog's own."""
    return harmless(text).replace("\n", "\\n")


class _Formatter(logging.Formatter):
    def formatTime(self, record: logging.LogRecord, datefmt: str | None = None) -> str:
        time = datetime.fromtimestamp(record.created, UTC).astimezone()
        return time.isoformat(timespec="seconds")

    def formatMessage(self, record: logging.LogRecord) -> str:
        return one_line(super().formatMessage(record))

    def format(self, record: logging.LogRecord) -> str:
        return harmless(super().format(record))


def start_logging(level: str | None = None) -> None:
    """Log at this level, in child processes too. Libraries say no more than their warnings."""
    if level:
        os.environ[VARIABLE] = level
    number = logging.getLevelNamesMapping().get(
        os.environ.get(VARIABLE, "").upper(), logging.WARNING
    )
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(handlers=[handler], level=max(number, logging.WARNING), force=True)
    logging.getLogger("scorelog").setLevel(number)
