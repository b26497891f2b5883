"""What an import job may say about a file of tennis points or results."""

from typing import Literal

from pydantic import Field

from scorelog.domain.messages import Value
from scorelog.domain.players import Name
from scorelog.domain.tennis.commands import FormatCode
from scorelog.domain.tennis.sides import Side
from scorelog.services.queues.uploads import UploadId


class PointOptions(Value):
    matches: UploadId | None = Field(default=None, description="Who plays in each match.")
    format: FormatCode | None = Field(default=None, description="Otherwise it is worked out.")
    players: tuple[str, str] | None = Field(default=None, description='A pair is "Ann / Amy".')
    first_server: Side | None = None
    rows: Literal["points", "results"] | None = Field(
        default=None, description="What a row is, where the file does not show it."
    )
    competition: Name | None = Field(default=None, description="For every match of the file.")
    view: Literal["first", "winner"] | None = Field(
        default=None,
        description="Whose games a result has first: the first player's or the winner's.",
    )
    dates: Literal["day-first", "month-first"] | None = Field(
        default=None, description="How a list of results writes a date such as 03/05/2026."
    )
