"""The installed games, as the constants and functions that a fixed list of games once gave."""

from scorelog.domain.game import Fact
from scorelog.domain.messages import Opening
from scorelog.services.base.plugins import INSTALLED
from scorelog.services.store.records import Record, fact_in

GAMES = INSTALLED.games
STREAM_KINDS = INSTALLED.kinds


def parse_opening(data: object) -> Opening:
    return INSTALLED.parse_opening(data)


def decode(kind: str, record: Record) -> Fact:
    return fact_in(record, STREAM_KINDS[kind])
