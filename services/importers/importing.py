"""The import job: a file's findings stored in batches, and reported line by line."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple

from more_itertools import constrained_batches
from pydantic import Field

from scorelog.domain.errors import Malformed, Refused, ScorelogError
from scorelog.domain.messages import Command, Value
from scorelog.services.backend import Backend
from scorelog.services.base.pacing import Progress
from scorelog.services.commands.requests import Request, to_record, to_submit
from scorelog.services.commands.writer import Draft, Writer
from scorelog.services.importers.findings import Finding, Found, Imported, Rejected, Remark
from scorelog.services.importers.fixtures import FixtureImport
from scorelog.services.importers.forms import (
    ImportFile,
    findings_in,
    forms_of,
    is_in_a_form,
    known_forms,
)
from scorelog.services.importers.text import Text, text_of
from scorelog.services.projections.views.generations import REVISION
from scorelog.services.projections.views.projector import (
    FOLD_PATIENCE_SECONDS,
    await_folds,
    projection_of,
)
from scorelog.services.queues.uploads import Upload
from scorelog.services.store.event_store import Append
from scorelog.services.store.folding import FIRST_SNAPSHOT, Checkpoint, Fold

BATCH_EVENTS = 4_000
BATCH_GAMES = 50
"""Redis serves nobody else while it stores a batch."""
MOST_REJECTED = 10_000


class ImportReport(Value):
    records: list[Imported]
    assumed_encoding: str | None = Field(default=None, description="Set if a file is not Unicode.")
    assumed_for: list[str] | None = Field(default=None, description="The ids of those uploads.")
    sheet: str | None = Field(default=None, description="The sheet of a workbook that was read.")
    other_sheets: list[str] | None = None


class _Batch(NamedTuple):
    findings: Sequence[Finding]
    games: list[Found]
    requests: list[Request]
    drafts: dict[str, Draft]


def import_upload(
    backend: Backend, writer: Writer, options: ImportFile, progress: Progress
) -> ImportReport:
    forms, assumed = forms_of(backend.plugins), {}

    @contextmanager
    def open_upload(id: str, **sheet: Any) -> Iterator[Text]:
        upload = Upload(backend.redis, id)
        with upload.opened() as file, text_of(file, options.encoding, **sheet) as text:
            if text.assumed_encoding:
                assumed[id] = text.assumed_encoding
            yield text

    records: list[Imported] = []
    is_known = partial(is_in_a_form, options=options, forms=forms)
    with open_upload(options.upload, sheet=options.sheet, is_wanted=is_known) as text:
        fixtures = FixtureImport(backend, writer)
        batches = _batches(fixtures.taken_from(findings_in(text, options, forms, open_upload)))
        for batch in _ahead(_decided(backend, writer, batches)):
            records += _store(writer, batch)
            backend.queues.keepers.send()
            progress(batch.findings[-1].line - 1, text.line_count)
        records += fixtures.store(lambda done: progress(len(records) + done, text.line_count))
    if not records:
        raise Malformed(f"The file has a header and no rows. {known_forms(forms)}", code="no_rows")
    await_folds(
        backend.store, [record.id for record in records if record.id], FOLD_PATIENCE_SECONDS
    )
    progress(text.line_count, text.line_count)
    records.sort(key=lambda record: record.line)
    return ImportReport(
        records=records,
        assumed_encoding=next(iter(assumed.values()), None),
        assumed_for=list(assumed) or None,
        sheet=text.sheet,
        other_sheets=list(text.other_sheets) or None,
    )


def _ahead(batches: Iterator[_Batch]) -> Iterator[_Batch]:
    """Yield the batches, parsing and deciding the next while this one waits for Redis."""
    with ThreadPoolExecutor(max_workers=1) as thread:
        coming = thread.submit(next, batches, None)
        while batch := coming.result():
            coming = thread.submit(next, batches, None)
            yield batch


def _batches(findings: Iterable[Finding]) -> Iterator[Sequence[Finding]]:
    def events(finding: Finding) -> int:
        return len(finding.commands) + 1 if isinstance(finding, Found) else 1

    return constrained_batches(_until_hopeless(findings), BATCH_EVENTS, BATCH_GAMES, events, False)


def _until_hopeless(findings: Iterable[Finding]) -> Iterator[Finding]:
    rejected = 0
    for finding in findings:
        yield finding
        if (rejected := rejected + isinstance(finding, Rejected)) == MOST_REJECTED:
            reason = "Too much is wrong; the rest was not read."
            yield Rejected(finding.line + 1, reason, code="too_many_rejected")
            return


def _decided(
    backend: Backend, writer: Writer, batches: Iterable[Sequence[Finding]]
) -> Iterator[_Batch]:
    """The writer has each game's state, so no worker need read the game to make its view.

    Left to a fold are a game that is long enough for snapshots, and views that are another's.
    """
    generation = backend.projections.generations.served()
    theirs = backend.roster.kinds_left_to_others()

    def with_view(append: Append, at: Checkpoint) -> Draft:
        if at.version >= FIRST_SNAPSHOT or at.game.kind in theirs or generation.revision > REVISION:
            return Draft(append, at)
        view = projection_of(backend.store, Fold(at.stream, at, backend.plugins))
        return Draft(append._replace(show=backend.projections.first_commit(generation, view)), at)

    for findings in batches:
        games = [finding for finding in findings if isinstance(finding, Found)]
        requests = [
            to_record(id := game.id, game.opening, game.commands, f"import-{id}") for game in games
        ]
        drafts = {}
        for request in requests:
            with suppress(ScorelogError):  # `write_all` tells a refusal from a duplicate.
                drafts[request.command_id] = with_view(*writer.draft(request))
        yield _Batch(findings, games, requests, drafts)


def _store(writer: Writer, batch: _Batch) -> Iterator[Imported]:
    results = writer.write_all(batch.requests, batch.drafts)
    for game, result in zip(batch.games, results, strict=True):
        if isinstance(result, ScorelogError):
            yield Imported.rejecting(Rejected.because(game.line, result))
        elif isinstance(result, Exception):
            raise result
        else:
            stored = Imported.of(game, result.stream, result.version, bool(result.checkpoint))
            yield _ended(writer, stored, game.ending) if game.ending else stored
    for finding in batch.findings:
        if isinstance(finding, Rejected):
            yield Imported.rejecting(finding)


def _ended(writer: Writer, stored: Imported, ending: Command) -> Imported:
    """Add an imported game's ending, unless somebody has gone on with the game since."""
    key = f"import-{stored.id}-ending"
    try:
        result = writer.write(to_submit(stored.id, ending.model_dump(), key, stored.version))
    except Refused:
        note = "It has changed since it was first imported, so this ending was not added."
        return stored.model_copy(update=Remark(note, "ending_not_added", {})._asdict())
    status = "imported" if result.checkpoint else stored.status
    return stored.model_copy(update={"status": status, "version": result.version})
