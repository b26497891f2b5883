"""Exporting, restoring and verifying."""

import gzip
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from typing import IO, Annotated, Any, cast

from typer import Argument, BadParameter, Exit, Option, Typer

from scorelog.cli.competition_layout import show_competition
from scorelog.cli.files import reading, writing
from scorelog.cli.output import count
from scorelog.cli.session import Session, progress_bar, with_session
from scorelog.cli.stack.folder import SIGNING_KEY
from scorelog.domain.errors import NotAllowed, NotFound, Unreadable
from scorelog.services.base.disk import unused_name, writing_to
from scorelog.services.base.logs import one_line
from scorelog.services.base.plugins import INSTALLED, Plugins

app = Typer()

SignedBy = Annotated[str | None, Option(help="The public key that must have signed the file.")]

_NO_KEY = (
    "The key of the service on this Redis is not here. Ask that service with --url, or name "
    f"its key's file in {SIGNING_KEY}."
)


@app.command(epilog="Example: scorelog export backup.jsonl.gz")
@with_session
def export(
    session: Session,
    file: Annotated[str, Argument(help="Packed if it ends in .gz. - is stdout.")],
    game: Annotated[str | None, Option(metavar="ID", help="Only this game's receipt.")] = None,
) -> None:
    """Write a signed backup of everything, or a receipt for one game that anyone can verify."""
    if file.lower().endswith((".csv", ".parquet", ".xlsx")):
        advice = "For a table, use `scorelog table games|points|showdowns|rolls FILE`."
        print(f"An export is JSON Lines, for restoring. {advice}", file=sys.stderr)
    session.without_store = "refuse"
    client = session.client
    report: dict[str, Any] = {"file": file, "events": 0, "kept": None}

    def check(written: Path) -> None:
        _require_sound(file, written)
        report["kept"] = _keep_unless_contained(Path(file).resolve(), written)

    with ExitStack() as files:
        out = files.enter_context(writing(file, game is None, check))
        if file.endswith(".gz"):
            out = cast(IO[bytes], files.enter_context(gzip.GzipFile("", "wb", 3, out)))
        report["events"] = client.export(out, game)
    # A service of release 0.1 has no key at all, and a private one tells it to no mere watcher.
    with suppress(NotFound, NotAllowed):
        if not client.signing_key():
            print(f"It is unsigned. {_NO_KEY}", file=sys.stderr)
    if file == "-":
        print(f"Wrote {count(report['events'], 'event')}.", file=sys.stderr)
    else:
        session.show(report, _show_export)


@app.command(epilog="Example: scorelog restore backup.jsonl.gz")
@with_session
def restore(
    session: Session, file: Annotated[str, Argument(help="- is stdin.")], *, key: SignedBy = None
) -> None:
    """Add a backup's events to the store, and put back damaged ones. It can be repeated."""
    session.long_work = True
    with ExitStack() as files:
        backup = files.enter_context(reading(file))
        # A store is made only for a file that will do.
        if key is not None or not session.has_store():
            backup = files.enter_context(_seekable(backup))
            _require_restorable(backup, key)
        client = session.client
        with progress_bar("Restoring"):
            report = client.restore(backup)
    session.show(report, _show_restore)


@app.command(epilog="Example: scorelog verify final.jsonl --key scorelog+1a2b3c4d+AZk…")
@with_session
def verify(
    session: Session,
    file: Annotated[str | None, Argument(help="A backup or receipt. Otherwise the store.")] = None,
    *,
    key: SignedBy = None,
) -> None:
    """Check hashes, rules, fair dice, signatures and projections. A file needs no service."""
    session.without_store = "refuse"
    if key is not None and not file:
        raise BadParameter("only a file is signed, so name one.", param_hint="--key")
    verdict = _verify_file(file, key) if file else session.run("Verifying", {"type": "verify"})
    session.show(verdict, _show_verdict)
    if not verdict["ok"]:
        raise Exit(1)


@app.command("signing-key", epilog="Example: scorelog signing-key")
@with_session
def signing_key(session: Session) -> None:
    """Print the public key against which receipts and backups verify."""
    session.without_store = "refuse"
    if not (key := session.client.signing_key()):
        raise NotFound(_NO_KEY, code="no_signing_key")
    session.show({"key": key}, lambda _: print(key))


def _require_sound(name: str, written: Path) -> None:
    """Refuse a damaged backup, lest it replace a sound one. A plug-in's bug is no damage."""
    if not (problems := _verify_file(str(written))["problems"]):
        return
    if _verify_file(str(written), plugins=Plugins({}, installed=False))["ok"]:
        doubt = "Its hashes are intact, but `restore` takes it only with plug-ins that can fold it."
        print(one_line(f"{doubt} {problems[0]}"), file=sys.stderr)
    else:
        shutil.move(written, f"{name}.damaged")
        raise Unreadable(
            f"The store is damaged, so the file is {name}.damaged. {problems[0]}",
            code="store_damaged",
            problems=problems,
        )


def _keep_unless_contained(old: Path, new: Path) -> str | None:
    """Return the name under which a file is kept that has something which `new` lacks."""
    from scorelog.services.backup.comparing import contains

    if not (old.exists() and old.stat().st_size):
        return None
    with new.open("rb") as later, old.open("rb") as earlier:
        if contains(later, earlier):
            return None
    return str(old.rename(unused_name(old, "kept")))


def _require_restorable(file: IO[bytes], key: str | None) -> None:
    from scorelog.services.backup.restore import require_restorable
    from scorelog.services.verification.signatures import VerifierKey

    trusted = None if key is None else VerifierKey.parse(key)
    with progress_bar("Verifying"):
        require_restorable(file, key=trusted)
    file.seek(0)


def _verify_file(name: str, key: str | None = None, plugins: Plugins = INSTALLED) -> dict[str, Any]:
    from scorelog.services.verification.files import verify_file
    from scorelog.services.verification.signatures import VerifierKey

    trusted = None if key is None else VerifierKey.parse(key)
    with reading(name) as given, _seekable(given) as file, progress_bar("Verifying"):
        return verify_file(file, plugins, trusted).model_dump(mode="json")


@contextmanager
def _seekable(file: IO[bytes]) -> Iterator[IO[bytes]]:
    if file.seekable():
        yield file
        return
    with writing_to(Path(gettempdir())), TemporaryFile() as copy:
        shutil.copyfileobj(file, copy)
        copy.seek(0)
        yield copy


def _show_export(report: dict[str, Any]) -> None:
    print(f"Wrote {report['file']}, with {count(report['events'], 'event')}.")
    if report["kept"]:
        print(f"The file that was there held something else, and is kept as {report['kept']}.")


def _show_restore(report: dict[str, Any]) -> None:
    print(f"Restored {count(report['restored'], 'event')}; {report['already_there']:,} were there.")
    for game, versions in report.get("mended", {}).items():
        print(f'Put back {count(len(versions), "damaged event")} of "{game}".')


def _show_verdict(verdict: dict[str, Any]) -> None:
    for line in _findings(verdict) if verdict["ok"] else ["Not verified.", *verdict["problems"]]:
        print(one_line(line))
    if competition := verdict.get("competition"):
        print()
        show_competition(competition)


def _findings(verdict: dict[str, Any]) -> Iterator[str]:
    yield f"Verified {count(verdict['events'], 'event')} of {count(verdict['streams'], 'stream')}."
    if verdict["rolls_checked"]:
        yield f"Recomputed {count(verdict['rolls_checked'], 'fair roll')}."
    if verdict["rolls_unchecked"]:
        yield f"{count(verdict['rolls_unchecked'], 'roll')} can be checked once the game is over."
    match verdict.get("signature"):
        case "none":
            yield "It is unsigned: anyone could have written it."
        case "unchecked":
            yield "Its signature was not checked. Give the service's public key with --key."
        case "checked":
            yield f"Signed by {verdict['signed_by']}."
    if verdict["proves"]:
        yield verdict["proves"]
    yield from verdict.get("notes", ())
