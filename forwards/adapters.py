"""Released functions and constants in their released shape, made from what replaced them."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import reduce
from io import BytesIO
from operator import or_
from typing import Any, get_type_hints

from fastapi import Request, Response
from fastapi.responses import FileResponse
from more_itertools import sliced

from scorelog.cli.importing import import_commands
from scorelog.cli.main import application
from scorelog.domain.errors import NotFound
from scorelog.domain.messages import View
from scorelog.domain.projection import PlayedGame, Projection
from scorelog.plugins.dice import rolls
from scorelog.plugins.poker import deals
from scorelog.plugins.tennis import forms as points
from scorelog.plugins.tennis.listing import Lineups, lineups_in, read_listing
from scorelog.services import queues
from scorelog.services.api.games.events import fields_of
from scorelog.services.api.games.feed import FeedEvent
from scorelog.services.api.http.bodies import page_reply
from scorelog.services.api.http.schemas import Page
from scorelog.services.api.serving.service import service_of
from scorelog.services.api.site import BUNDLE
from scorelog.services.backend import Backend
from scorelog.services.base.pacing import Progress
from scorelog.services.base.plugins import INSTALLED
from scorelog.services.base.streams import Category, id_of, no_such_stream
from scorelog.services.importers.findings import Finding
from scorelog.services.importers.forms import Form, findings_in, import_request, known_forms
from scorelog.services.importers.lists import ListForm, best_fit
from scorelog.services.importers.text import Text, text_of
from scorelog.services.jobs.catalogue import jobs_of
from scorelog.services.projections.across.games import PlayedGames
from scorelog.services.projections.views.finding import Filters
from scorelog.services.projections.views.lists import stored_lists
from scorelog.services.projections.views.store import StoredView, ViewStore, stream_of
from scorelog.services.store import feed
from scorelog.services.store.event_store import Pointer
from scorelog.services.verification.checking import Verdict
from scorelog.services.verification.projections import ProjectionsCheck
from scorelog.workers.jobs import allowed_on

app = application(INSTALLED)
import_app = import_commands(INSTALLED)
import_file = import_app.registered_commands[0].callback

Import = import_request(INSTALLED)
JOB_TYPES = {type: job.request for type, job in jobs_of(INSTALLED).items()}
JobRequest: Any = reduce(or_, JOB_TYPES.values())
ALLOWED = {queue: tuple(allowed_on(queue, INSTALLED)) for queue in queues.ALL}
WOKEN = "scorelog:woken:move_computers"
KNOWN_FORMS = known_forms([points.FORM, deals.FORM, rolls.FORM])
AnyView: Any = reduce(
    or_, (get_type_hints(game.view).get("return", View) for game in INSTALLED.games.values()), View
)


def read_file(text: Text, options: Any, lineups: Lineups | None = None) -> Iterator[Finding]:
    tables = replace(
        points.FORM, read=lambda table, *_: points.read_points(table, options, lineups)
    )
    forms: list[Form] = [tables, deals.FORM, rolls.FORM]
    return findings_in(text, options, forms, lambda upload: nullcontext(text))


def read_lineups(text: Text) -> Lineups:
    return lineups_in(read_listing(text))


def find_list(text: Text, options: Any) -> ListForm | None:
    fit = best_fit(text, [form.prepare(options) for form in (deals.FORM, rolls.FORM)])
    return fit.form if fit else None


def read_text(data: bytes) -> str:
    with text_of(BytesIO(data)) as text:
        return "".join(text.lines())


def read_feed(request: Request, cursor: str | None = None, limit: int = 100) -> Page[FeedEvent]:
    store = service_of(request).backend.store
    items = [
        FeedEvent(**fields_of(record), game=stream, kind=kind, cursor=str(at))
        for at, stream, kind, record in feed.read_feed(
            store, feed.Cursor.parse(cursor), limit, feed.Filter()
        ).entries
    ]
    return Page(items=items, next=items[-1].cursor if items else None)


def read_asset(request: Request, name: str) -> Response:
    for file in BUNDLE.glob("assets/*"):
        if file.name == name:
            return FileResponse(file)
    raise NotFound("The page has no such file.", code="not_found")


def list_games(
    request: Request,
    kind: str | None = None,
    finished: bool | None = None,
    player: str | None = None,
    cursor: str | None = None,
    limit: int = 50,
) -> Response:
    backend = service_of(request).backend
    streams, more = backend.finder.page(
        Filters(kind=kind, finished=finished, player=player), cursor, limit
    )
    views = filter(None, backend.projections.shown(streams))
    return page_reply((view.document for view in views), more)


def read_by(
    self: PlayedGames, projection: Projection, streams: Sequence[str], since: str | None = None
) -> dict[str, PlayedGame]:
    return self.counting_for(projection, streams, since).games


def named_by(self: PlayedGames, player: str) -> set[str]:
    return self.renamed_by([Pointer("", Category.PLAYER.stream(player), 1, 1, "", False)])


def no_such_game(stream: str) -> NotFound:
    return no_such_stream(stream, Category.GAME)


def no_such_player(stream: str) -> NotFound:
    return no_such_stream(Category.PLAYER.stream(id_of(stream)))


def batches(streams: Sequence[str], size: int) -> Iterator[Sequence[str]]:
    return sliced(streams, size)


def page(
    self: ViewStore, name: str, cursor: str | None, limit: int
) -> tuple[list[StoredView], str | None]:
    """Return views from a list, newest first, and the cursor for more if there are more."""
    [listed] = self.read_served(
        lambda pipeline, at: pipeline.zinter([at.key("list", it) for it in stored_lists(name)])
    )
    found = [entry for entry in map(bytes.decode, listed[::-1]) if not cursor or entry < cursor]
    entries = found[:limit]
    views = self.shown(list(map(stream_of, entries)))
    return list(filter(None, views)), entries[-1] if len(found) > limit else None


def is_listed(self: ViewStore, entry: str, names: Sequence[str]) -> bool:
    stored = [it for name in names for it in stored_lists(name)]
    return None not in self.read_served(
        lambda pipeline, at: [pipeline.zscore(at.key("list", name), entry) for name in stored]
    )


def verify_projections(backend: Backend, verdict: Verdict, progress: Progress) -> None:
    check, streams = ProjectionsCheck(backend), backend.store.streams()
    for done, stream in enumerate(streams, 1):
        check.take({stream: None})
        progress(done, len(streams))
    check.finish(verdict)
