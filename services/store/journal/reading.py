"""Reading a journal at a start: into its index, or into another store."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from scorelog.domain.errors import Unreadable
from scorelog.services.base import disk
from scorelog.services.store import lines
from scorelog.services.store.event_store import Append, Outcome
from scorelog.services.store.journal.index import Index, Line
from scorelog.services.store.records import Record


def load_journal(path: Path, append: Callable[[Sequence[Append]], list[Outcome]]) -> int:
    """Append what the journal holds to another store, which is safe to repeat. Returns its size."""
    heads: dict[str, Record] = {}
    for _, text, where in _lines_of(path):
        with _advising():
            found = lines.read_append(text, where)
            # A damaged hash stops its own game when that is folded, and not the whole store.
            if head := heads.get(found.stream):
                found = found._replace(previous=head.hash)
            _require_stored(append([found])[0], where)
        heads[found.stream] = found.records[-1]
    return path.stat().st_size


def index_of(path: Path) -> Index:
    """Check every line of a journal, and return where each lies."""
    index = Index(path)
    with _advising():
        for start, text, where in _lines_of(path):
            outline = lines.read_outline(text, where)
            if _require_stored(index.outcome_of(outline, None), where):
                outline = outline._replace(cursor=index.cursor_for(outline.cursor))
                index.add(Line(outline, start, len(text)))
    return index


def _lines_of(path: Path) -> Iterator[tuple[int, bytes, str]]:
    """Yield each append's place in the file, its line, and the words for where that is."""
    _mend_tail(path)
    with path.open("rb") as file:
        start = 0
        for number, text in enumerate(file, 1):
            if number == 1:
                lines.read_header(text, str(path))
            else:
                yield start, text, f"{path}, line {number}"
            start += len(text)


def _require_stored(outcome: Outcome, where: str) -> bool:
    """Return False for a line that repeats an earlier one."""
    if outcome == "conflict":
        detail = f"{where} does not follow from the events before it."
        raise Unreadable(detail, code="line_does_not_follow", where=where)
    return outcome == "stored"


@contextmanager
def _advising() -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        advice = "A backup has the same lines: copy the damaged or lost one back by hand."
        raise error.reworded(f"{error} {advice}" if "line" in error.code else str(error)) from None


def _mend_tail(path: Path) -> None:
    """Cut off the half line or NULs that a crash leaves. A line that lacks only its end is kept."""
    data = path.read_bytes()
    start = data.rfind(b"\n", 0, len(data.rstrip(b"\0")) - 1) + 1
    last = data[start:]
    if not last or (last.endswith(b"\n") and b"\0" not in last):
        return
    whole = lines.whole_line_in(last)
    if cut := last.removeprefix(whole[:-1]).removeprefix(whole[-1:]):
        disk.keep_tail(path, len(data) - len(cut), beside=path)
    with disk.writing_to(path), path.open("r+b") as file:
        file.seek(start)
        file.write(whole)
        file.truncate()
        disk.sync(file.fileno())
