"""Tables and lines for people."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

from scorelog.services.base.logs import harmless, one_line


class _Escaping:
    """Stands in for a text stream, and passes all but `write` on to it."""

    def __init__(self, stream: TextIO) -> None:
        self.unescaped = stream

    def write(self, text: str) -> int:
        return self.unescaped.write(harmless(text))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.unescaped, name)


@contextmanager
def escaped_output() -> Iterator[None]:
    """Have whatever is printed meanwhile, by any plug-in, reach the terminal as text."""
    out: Any = _Escaping(sys.stdout), _Escaping(sys.stderr)
    with redirect_stdout(out[0]), redirect_stderr(out[1]):
        yield


def unescaped(stream: TextIO) -> TextIO:
    """Return the stream itself, for scorelog's own styles and progress bars."""
    return getattr(stream, "unescaped", stream)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table. Names are shown as they are, never as markup, and no cell is cut short."""
    from rich.console import Console
    from rich.table import Column, Table

    columns = [Column(one_line(heading), overflow="fold") for heading in headings]
    drawn = Table(*columns, box=None, pad_edge=False, show_header=any(headings))
    for row in rows:
        drawn.add_row(*("" if cell is None else one_line(str(cell)) for cell in row))
    width = None if sys.stdout.isatty() else 10_000
    console = Console(markup=False, emoji=False, highlight=False, width=width)
    with console.capture() as captured:
        console.print(drawn)
    print(
        "\n".join(line.rstrip() for line in captured.get().splitlines()), file=unescaped(sys.stdout)
    )


def title(snake_case: str) -> str:
    return " ".join(w if w in ("of", "a") else w.capitalize() for w in snake_case.split("_"))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def compact(value: object) -> str:
    """Return JSON on one line, with anything that a terminal might act on escaped."""
    text = json.dumps(value, ensure_ascii=False)
    return text if text.isprintable() else json.dumps(value)


def as_text(value: object) -> str:
    """Return plain text as it is, and anything else as JSON."""
    return value if isinstance(value, str) and value.isprintable() else compact(value)
