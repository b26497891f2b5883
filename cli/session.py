"""What every command that talks to the service shares: its options, a client, and the output."""

import inspect
import json
import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property, wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any, Literal, Protocol, TypeVar

from typer import Option

from scorelog.cli.output import escaped_output, unescaped
from scorelog.cli.stack.folder import SIGNING_KEY, Address, DataFolder, folder_at, is_in_use
from scorelog.domain.errors import NotFound, Unavailable
from scorelog.services.base.plugins import INSTALLED, VARIABLE

if TYPE_CHECKING:
    from scorelog.cli.stack.storage import Storage
    from scorelog.services.client import Client, Game

T = TypeVar("T")

FOLDER_PATIENCE_SECONDS = 120
COMPUTING_PATIENCE_SECONDS = 300
_WHERE = "Where the service is"

Url = Annotated[
    str | None,
    Option("--url", envvar="SCORELOG_URL", help="A running service.", rich_help_panel=_WHERE),
]
Data = Annotated[
    Path | None,
    Option("--data", envvar="SCORELOG_DATA", help="The data folder.", rich_help_panel=_WHERE),
]
RedisUrl = Annotated[
    str | None,
    Option("--redis", envvar="SCORELOG_REDIS_URL", help="Your own Redis.", rich_help_panel=_WHERE),
]
Token = Annotated[
    str | None,
    Option("--token", envvar="SCORELOG_TOKEN", help="What lets you write.", rich_help_panel=_WHERE),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON and nothing else.")]
PluginNames = Annotated[
    list[str] | None,
    Option(
        "--plugin",
        metavar="MODULE|FILE",
        help="Load a plug-in, beside those of SCORELOG_PLUGINS. Every command takes this.",
    ),
]
"""It puts the flag into the help. `main` reads it first, since plug-ins can bring commands."""


class Games(Protocol):
    """The part of a `Client` that needs no running service."""

    def open(self, kind: str, *, key: str | None = None, **options: object) -> "Game": ...

    def submit(
        self,
        game_id: str,
        command: Any,
        *,
        expected_version: int | None = None,
        key: str | None = None,
    ) -> "Game": ...

    def game(self, game_id: str, *, at: int | None = None, as_of: str | None = None) -> "Game": ...


class Session(ExitStack):
    """One command's way to the service, which it finds or starts, and to the terminal."""

    def __init__(
        self,
        url: Url = None,
        data: Data = None,
        redis: RedisUrl = None,
        token: Token = None,
        as_json: AsJson = False,
    ) -> None:
        super().__init__()
        self._url, self._data, self._redis, self._token = url, data, redis, token
        self.as_json = as_json
        self.long_work = False
        """Set before `client` is first used, it gives a stack that is started here both cores."""
        self.without_store: Literal["make", "pretend", "refuse"] = "make"
        """What to do where there is no store. To pretend is to answer as an empty one would."""
        self._storage: Storage | None = None

    @cached_property
    def client(self) -> "Client":
        """A client of the running service, or of one that lasts as long as this command."""
        if isinstance(place := self._place, Address):
            return self._connect(place)
        from scorelog.cli.stack.running import for_one_command

        # It is not announced, since it may stop at any moment.
        stack = for_one_command(place, self._redis, self.long_work, self._storage)
        return self._connect(Address(self.enter_context(stack)))

    @cached_property
    def games(self) -> Games:
        """A way to open, command and show a game that starts no service if none is running."""
        place, is_started = self._place, "client" in vars(self)
        if isinstance(place, Address) or is_started or self._redis or os.environ.get(VARIABLE):
            return self.client
        from scorelog.cli.stack.direct import Direct
        from scorelog.cli.stack.storage import open_storage

        if not (place.signing_key.exists() or os.environ.get(SIGNING_KEY)):
            place.kept_signing_key()  # Made after its store, a key is taken for a lost one.
        self._storage = open_storage(place, self)
        return Direct(self._storage[0], lambda: self.client)

    @cached_property
    def _place(self) -> Address | DataFolder:
        """The running service, or else the folder on which one may be started."""
        if self._url:
            return Address(self._url)
        if self.without_store != "make":
            self._require_store()
        folder = self.enter_context(DataFolder(self._data))
        return self._find_or_hold(folder) or folder

    def _connect(self, address: Address) -> "Client":
        from scorelog.services.client import Client

        url, token, _ = address
        client = self.enter_context(Client(url, self._token or token, patience=3))
        if os.environ.get(VARIABLE):
            lacking = INSTALLED.by_name.keys() - set(client.status().get("plugins", ()))
            for name in sorted(lacking):
                advice = "Start `scorelog serve` again with --plugin."
                print(f'The service at {url} lacks the plug-in "{name}". {advice}', file=sys.stderr)
        return client

    def show(self, value: T, for_people: Callable[[T], object]) -> None:
        if self.as_json:
            print(json.dumps(value), flush=True)
        else:
            for_people(value)

    def run(self, what: str, job: Mapping[str, object]) -> Any:
        client = self.client
        with progress_bar(what) as progress:
            try:
                return client.run(job, progress)
            except KeyboardInterrupt:
                print("Cancelled. Whatever was stored by now stays.", file=sys.stderr)
                raise

    def once_computed(self, what: str, ask: Callable[[], T]) -> T:
        """Ask again, with a progress bar, for as long as the answer is still being computed."""
        deadline = time.monotonic() + COMPUTING_PATIENCE_SECONDS
        with progress_bar(what) as progress:
            while True:
                try:
                    return ask()
                except Unavailable as wait:
                    if not wait.progress or time.monotonic() > deadline:
                        raise
                    progress(wait.progress["done"], wait.progress["total"])

    def _find_or_hold(self, folder: DataFolder) -> Address | None:
        """Return the service that runs on the folder, or None once a stack may be started there."""
        for tries in range(FOLDER_PATIENCE_SECONDS * 10):
            service = None if (held := folder.try_to_hold()) else folder.announced()
            if service and self._redis in (None, service.redis_url):
                return service
            if held or self._redis:
                return None
            if tries == 30:
                advice = "To run commands side by side, start `scorelog serve` first."
                print(f"Waiting for a command that uses {folder.path}. {advice}", file=sys.stderr)
            time.sleep(0.1)
        raise Unavailable(
            f"Another command is still using {folder.path}.",
            code="folder_in_use",
            folder=str(folder.path),
        )

    def has_store(self) -> bool:
        """Whether the command has a store to talk to already. Asking makes none."""
        if self._redis and not self._url:
            from scorelog.services.backend import holds_a_store

            return holds_a_store(self._redis)
        return bool(self._url) or is_in_use(self._data)

    def _require_store(self) -> None:
        if self.has_store():
            return
        from scorelog.services.base.connection import without_password

        where = without_password(self._redis) if self._redis else str(folder_at(self._data))
        detail = f"There is no store at {where}."
        if self.without_store == "refuse":
            raise NotFound(f"{detail} Check --data or --redis.", code="no_store", where=where)
        if not self.as_json:
            print(detail, file=sys.stderr)
        self._data, self._redis = Path(self.enter_context(TemporaryDirectory())), None


def with_session(command: Callable[..., None]) -> Callable[..., None]:
    """Swap a command's first parameter, a `Session`, for the options that make one."""
    _, *own = inspect.signature(command).parameters.values()
    shared = inspect.signature(Session).parameters

    @wraps(command)
    def run(**given: Any) -> None:
        with escaped_output(), Session(**{name: given.pop(name) for name in shared}) as session:
            command(session, **given)

    parameters = sorted([*own, *shared.values()], key=lambda parameter: parameter.kind)
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def with_reading_session(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command a `Session` that needs what is stored already, and never makes a store."""

    @wraps(command)
    def read(session: Session, **given: Any) -> None:
        session.without_store = "pretend"
        command(session, **given)

    return with_session(read)


@contextmanager
def progress_bar(what: str) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import Progress

    console, quiet = Console(file=unescaped(sys.stderr)), not sys.stderr.isatty()
    with Progress(console=console, transient=True, disable=quiet) as bar:
        task = bar.add_task(what, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)
