"""What goes into a game (commands), what it remembers (events) and what it shows (views)."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from scorelog.domain.bounds import require_bounded
from scorelog.domain.errors import FieldError, Malformed, ScorelogError, choose_from, in_field

MOST_FIELD_ERRORS = 50


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Opening(Value):
    """A request for a new game. Subclasses fix `kind` to a literal."""

    kind: str


class Command(Value):
    """A request to a game in progress. Subclasses fix `type` to a literal."""

    type: str


class SeatedCommand(Command):
    """A command of a game that is played in turns."""

    seat: Annotated[int, Field(strict=True, ge=1, le=1_000)] | None = Field(
        default=None, description="It is then refused unless that seat is to move."
    )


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


def parse(model: type[ValueT], data: object, times: int = 1) -> ValueT:
    require_bounded(data, times)
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise malformed(error.errors()) from None


def parse_tagged(models: Mapping[str, type[ValueT]], data: object, tag: str, what: str) -> ValueT:
    """Parse a JSON object as the one of `models` that its `tag` field names."""
    name = data.get(tag) if isinstance(data, dict) else None
    if isinstance(name, str) and name in models:
        return parse(models[name], data)
    with in_field(tag):
        if not isinstance(data, dict) or tag not in data:
            detail = f'A {what} is a JSON object with a "{tag}". {choose_from("", models)}'
            raise Malformed(detail, code="tag_missing", tag=tag, known=list(models))
        raise Malformed(
            f'"{name!s:.80}" is not a {what}. {choose_from(name, models)}',
            code="unknown_kind" if tag == "kind" else "unknown_type",
            given=f"{name!s:.80}",
            known=list(models),
        )


def malformed(errors: Iterable[Mapping[str, Any]]) -> Malformed:
    """Turn pydantic's findings into one error, with the code of the first rule broken."""
    found = list(errors)[:MOST_FIELD_ERRORS]
    broken = next(filter(None, map(_broken_rule, found)), None)
    return Malformed(
        describe(found),
        code=broken.code if broken else "invalid_field",
        errors=[_field_error(error) for error in found],
        **(broken.params if broken else {}),
    )


def describe(errors: Iterable[Mapping[str, Any]]) -> str:
    """Pydantic's findings as sentences, with positions in lists counted from 1."""
    sentences = []
    for error in list(errors)[:5]:
        place = " ".join(f"#{at + 1}" if isinstance(at, int) else at for at in error["loc"])
        sentences.append(f"{place}: {_sentence(error)}" if place else _sentence(error))
    return " ".join(sentences)


def _broken_rule(error: Mapping[str, Any]) -> ScorelogError | None:
    """Return the error that one of scorelog's own validators raised, if that is the finding."""
    cause = error.get("ctx", {}).get("error")
    return cause if isinstance(cause, ScorelogError) else None


def _field_error(error: Mapping[str, Any]) -> FieldError:
    broken = _broken_rule(error)
    return FieldError(
        path=list(error["loc"]),
        code=broken.code if broken else error["type"],
        params=broken.params if broken else error.get("ctx", {}),
        detail=_sentence(error),
    )


def _sentence(error: Mapping[str, Any]) -> str:
    message = error["msg"].removeprefix("Value error, ").rstrip(".")
    if error["type"] == "date_from_datetime_parsing":
        return f"Write a day as year-month-day, not {error['input']!r:.40}."
    if error["type"] == "extra_forbidden":
        return "There is no such field."
    if error["type"] != "value_error" and isinstance(error["input"], str | int | float):
        return f"{message}, not {error['input']!r:.40}."
    return f"{message}."
