"""How large an opening, a command or a job may be. It is measured before it is validated."""

from typing import NoReturn

from scorelog.domain.errors import Malformed, in_field

MOST_VALUES = 1_000
MOST_CHARACTERS = 20_000


def require_bounded(data: object, times: int = 1) -> None:
    """Refuse JSON that is far larger than any real request, without looking at the rest of it.

    What must hold many names, as a competition's plan does, may be so many `times` as large.
    """
    most_values, most_characters = times * MOST_VALUES, times * MOST_CHARACTERS
    values = characters = 0
    waiting: list[tuple[tuple[str | int, ...], object]] = [((), data)]
    while waiting:
        path, value = waiting.pop()
        if isinstance(value, str):
            characters += len(value)
        elif isinstance(value, dict | list | tuple):
            values += len(value)
            if values > most_values:
                _refuse(path, most_values, "values")
            if isinstance(value, dict):
                characters += sum(len(str(name)) for name in value)
            items = value.items() if isinstance(value, dict) else enumerate(value)
            waiting += [((*path, step), item) for step, item in items]
        if characters > most_characters:
            _refuse(path, most_characters, "characters")


def _refuse(path: tuple[str | int, ...], limit: int, what: str) -> NoReturn:
    place = " ".join(f"#{at + 1}" if isinstance(at, int) else f"{at:.40}" for at in path[:8])
    detail = f"An opening, a command or a job holds at most {limit:,} {what} in all."
    with in_field(*path):
        raise Malformed(f"{place}: {detail}" if place else detail, code="too_long", limit=limit)
