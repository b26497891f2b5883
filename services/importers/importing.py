"""The import job: a file's findings stored in batches, and reported line by line."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import repeat
from typing import Any, NamedTuple

from more_itertools import constrained_batches, flatten
from pydantic import Field

from scorelog.domain.errors import Malformed, Refused, ScorelogError
from scorelog.domain.messages import Command, Opening, Value
from scorelog.services.backend import Backend
from scorelog.services.base.pacing import Progress
from scorelog.services.commands.requests import Request, to_submit
from scorelog.services.commands.writer import Draft, Writer, Written
from scorelog.services.importers.erased import ErasedNames
from scorelog.services.importers.findings import Finding, Found, Imported, Rejected, Remark
from scorelog.services.importers.fixtures import FixtureImport
from scorelog.services.importers.forms import (
    ImportFile,
    findings_in,
    forms_of,
    is_in_a_form,
    known_forms,
)
from scorelog.services.importers.ledger import BATCH_GAMES, Ledger
from scorelog.services.importers.newcomers import Newcomer, new_competitions, new_players
from scorelog.services.importers.sifting import Sifter
from scorelog.services.importers.text import Text, text_of
from scorelog.services.projections.views.generations import REVISION
from scorelog.services.projections.views.projector import (
    FOLD_PATIENCE_SECONDS,
    await_folds,
    projection_of,
)
from scorelog.services.queues.uploads import Upload
from scorelog.services.store.event_store import Append, StoredCommand
from scorelog.services.store.folding import FIRST_SNAPSHOT, Checkpoint, Fold

BATCH_EVENTS = 4_000
MOST_REJECTED = 10_000


class Assumption(Value):
    option: str = Field(description="The option of the import that says otherwise.")
    value: str
    rows: int


class ImportReport(Value):
    records: list[Imported]
    id: str | None = Field(default=None, description="For a `take_back` job, if it stored any.")
    assumptions: list[Assumption] | None = None
    new_players: list[Newcomer] | None = Field(default=None, description="Only in a dry run.")
    new_competitions: list[Newcomer] | None = Field(default=None, description="Likewise.")
    erased_rows: int | None = Field(default=None, description="Those that name an erased person.")
    assumed_encoding: str | None = Field(default=None, description="Set if a file is not Unicode.")
    assumed_for: list[str] | None = Field(default=None, description="The ids of those uploads.")
    sheet: str | None = Field(default=None, description="The sheet of a workbook that was read.")
    other_sheets: list[str] | None = None


class _Batch(NamedTuple):
    line: int
    settled: list[Imported]
    stored: list[tuple[Found, StoredCommand]]
    new: list[tuple[Found, Request]]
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

    ledger, erased = Ledger(backend.store, writer, options), ErasedNames(backend)
    records: list[Imported] = []
    assumptions: Counter[tuple[str, str]] = Counter()
    openings: dict[int, Opening] = {}
    names: dict[int, list[str]] = {}

    def noticed(given: Finding) -> Finding:
        finding = erased.taken_out_of(given)
        if isinstance(finding, Found):
            assumptions.update(finding.assumed.items())
            if ledger.is_dry:
                openings[finding.line], names[finding.line] = finding.opening, finding.names
        return finding

    is_known = partial(is_in_a_form, options=options, forms=forms)
    with open_upload(options.upload, sheet=options.sheet, is_wanted=is_known) as text:
        furthest = 0

        def reached(line: int) -> None:
            nonlocal furthest
            progress((furthest := max(furthest, line)) - 1, text.line_count)

        fixtures = FixtureImport(backend, ledger)
        sifter = Sifter(backend, ledger, fixtures, reached)
        findings = map(noticed, _until_hopeless(findings_in(text, options, forms, open_upload)))
        steps = fixtures.taken_from(sifter.sift(findings))
        seen: set[str] = set()
        for batch in _ahead(_decided(backend, ledger, some) for some in _batches(steps)):
            records += _rehearse(batch, seen) if ledger.is_dry else _store(ledger, batch)
            backend.queues.keepers.send()
            reached(batch.line)
        records += fixtures.store(lambda done: progress(len(records) + done, text.line_count))
    if not records:
        raise Malformed(f"The file has a header and no rows. {known_forms(forms)}", code="no_rows")
    changed = any(it.status in ("imported", "updated") for it in records)
    await_folds(backend.store, [it.id for it in records if it.id], FOLD_PATIENCE_SECONDS)
    progress(text.line_count, text.line_count)
    records += sifter.repeating(records)
    records.sort(key=lambda record: record.line)
    new = [it.line for it in records if it.status == "imported" and ledger.is_dry]
    return ImportReport(
        records=records,
        id=ledger.id if changed and not ledger.is_dry else None,
        assumptions=[
            Assumption(option=o, value=v, rows=n) for (o, v), n in assumptions.most_common()
        ]
        or None,
        new_players=new_players(backend, flatten(names[line] for line in new)) if new else None,
        new_competitions=new_competitions(backend, [openings[line] for line in new])
        if new
        else None,
        erased_rows=erased.rows or None,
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


def _batches(steps: Iterable[Finding | Imported]) -> Iterator[Sequence[Finding | Imported]]:
    def events(step: Finding | Imported) -> int:
        return len(step.commands) + 1 if isinstance(step, Found) else 1

    return constrained_batches(steps, BATCH_EVENTS, BATCH_GAMES, events, False)


def _until_hopeless(findings: Iterable[Finding]) -> Iterator[Finding]:
    rejected = 0
    for finding in findings:
        yield finding
        if (rejected := rejected + isinstance(finding, Rejected)) == MOST_REJECTED:
            reason = "Too much is wrong; the rest was not read."
            yield Rejected(finding.line + 1, reason, code="too_many_rejected")
            return


def _decided(backend: Backend, ledger: Ledger, steps: Sequence[Finding | Imported]) -> _Batch:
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

    batch = _Batch(
        steps[-1].line, [step for step in steps if isinstance(step, Imported)], [], [], {}
    )
    batch.settled.extend(Imported.rejecting(step) for step in steps if isinstance(step, Rejected))
    games = [step for step in steps if isinstance(step, Found)]
    are_sifted = all(game.compare for game in games)
    for game, known in zip(games, repeat(None)) if are_sifted else ledger.look_up(games):
        if known:
            batch.stored.append((game, known))
            continue
        try:
            request = ledger.request(game)
            batch.drafts[request.command_id] = with_view(*ledger.writer.draft(request))
            batch.new.append((game, request))
        except ScorelogError as refusal:
            batch.settled.append(Imported.rejecting(Rejected.because(game.line, refusal)))
    return batch


def _store(ledger: Ledger, batch: _Batch) -> Iterator[Imported]:
    yield from batch.settled
    stored = [(game, Written(known.stream, known.version, None)) for game, known in batch.stored]
    results = ledger.writer.write_all([request for _, request in batch.new], batch.drafts)
    for (game, _), result in zip(batch.new, results, strict=True):
        if not isinstance(result, Exception):
            stored.append((game, result))
        elif not isinstance(result, ScorelogError):
            raise result
        elif known := ledger.look_up([game])[0][1]:  # Another import has just stored it.
            stored.append((game, Written(known.stream, known.version, None)))
        else:
            yield Imported.rejecting(Rejected.because(game.line, result))
    for game, (stream, version, is_new) in stored:
        record = Imported.of(game, stream, version, bool(is_new))
        yield _ended(ledger.writer, record, game.ending) if game.ending else record


def _rehearse(batch: _Batch, seen: set[str]) -> Iterator[Imported]:
    yield from batch.settled
    for game, known in batch.stored:
        yield Imported.of(game, known.stream, known.version, is_new=False)
    for game, request in batch.new:
        yield Imported.rehearsed(
            game, batch.drafts[request.command_id].after, request.stream not in seen
        )
        seen.add(request.stream)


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
