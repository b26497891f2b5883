"""What goes into a game (commands), what it remembers (events) and what it shows (views)."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from scorelog.domain.errors import Malformed, choose_from


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Opening(Value):
    """A request for a new game. Subclasses fix `kind` to a literal."""

    kind: str


class Command(Value):
    """A request to a game in progress. Subclasses fix `type` to a literal."""

    type: str


class Event(Value):
    """Something that happened. The class's name and fields are part of the stored format."""

    schema_version: ClassVar[int] = 1
    final: ClassVar[bool] = False
    """Undo cannot take back a final event, nor anything before it."""

    @classmethod
    def upgrade(cls, data: dict[str, Any], schema_version: int) -> dict[str, Any]:
        """Turn a payload of an older `schema_version` into one of the next."""
        raise NotImplementedError(f"{cls.__name__} has no schema {schema_version}")


class Opened(Event):
    """The first event of a stream. It holds the rules in full."""

    kind: str
    sealed: str | None = Field(default=None, exclude=True, repr=False)
    """A secret that is stored beside the event, outside its payload and its hash."""


class View(Value):
    summary: str = Field(description="The game in one line, for lists.")


ValueT = TypeVar("ValueT", bound=BaseModel)


def parse(model: type[ValueT], data: object) -> ValueT:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise Malformed(describe(error.errors())) from None


def parse_tagged(models: Mapping[str, type[ValueT]], data: object, tag: str, what: str) -> ValueT:
    """Parse a JSON object as the one of `models` that its `tag` field names."""
    if not isinstance(data, dict) or tag not in data:
        raise Malformed(f'A {what} is a JSON object with a "{tag}". {choose_from("", models)}')
    name = data[tag]
    if not isinstance(name, str) or name not in models:
        raise Malformed(f'"{name!s:.80}" is not a {what}. {choose_from(name, models)}')
    return parse(models[name], data)


def describe(errors: Iterable[Mapping[str, Any]]) -> str:
    """Pydantic's findings as sentences, with positions in lists counted from 1."""
    sentences = []
    for error in list(errors)[:5]:
        place = " ".join(f"#{at + 1}" if isinstance(at, int) else at for at in error["loc"])
        message = error["msg"].removeprefix("Value error, ").rstrip(".")
        if error["type"] == "extra_forbidden":
            message = "There is no such field"
        elif error["type"] != "value_error" and isinstance(error["input"], str | int | float):
            message += f", not {error['input']!r:.40}"
        sentences.append(f"{place}: {message}." if place else f"{message}.")
    return " ".join(sentences)
