"""Looking after the store."""

import gzip
import shutil
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Annotated, Any, cast

from typer import Argument, Exit, Option, Typer

from scorelog.cli.files import reading, writing
from scorelog.cli.following import show_followers
from scorelog.cli.output import as_text, count, table
from scorelog.cli.querying import show_lag
from scorelog.cli.session import Session, progress_bar, with_session
from scorelog.domain.errors import Unreadable

app = Typer()


@app.command(epilog="Example: scorelog replay")
@with_session
def replay(
    session: Session,
    game: Annotated[str | None, Argument(metavar="[ID]", help="Only this game.")] = None,
    *,
    projection: Annotated[
        str | None, Option(metavar="NAME", help="This projection across games, not the views.")
    ] = None,
) -> None:
    """Rebuild the games' views from the events alone, while the service goes on."""
    session.long_work = not game
    if projection is not None:
        job = {"type": "replay", "game": game, "projection": projection}
        rebuilt = session.run("Rebuilding", job)
        done = f"Rebuilt {projection}, with {count(rebuilt['keys'], 'key')}."
        session.show(rebuilt, lambda _: print(done))
        return
    report = session.run("Replaying", {"type": "replay", "game": game})
    session.show(report, _show_replay)
    if report["stuck"]:
        raise Exit(1)


@app.command(epilog="Example: scorelog export backup.jsonl.gz")
@with_session
def export(
    session: Session,
    file: Annotated[str, Argument(help="Packed if it ends in .gz. - is stdout.")],
    game: Annotated[str | None, Option(metavar="ID", help="Only this game's receipt.")] = None,
) -> None:
    """Write a backup of everything, or a receipt for one game that anyone can verify."""
    client = session.client
    with ExitStack() as files:
        out = files.enter_context(writing(file, game is None, partial(_require_sound, file)))
        if file.endswith(".gz"):
            out = cast(IO[bytes], files.enter_context(gzip.GzipFile("", "wb", 3, out)))
        client.export(out, game)
    if file != "-":
        session.show({"file": file}, lambda _: print(f"Wrote {file}."))


@app.command(epilog="Example: scorelog restore backup.jsonl.gz")
@with_session
def restore(session: Session, file: Annotated[str, Argument(help="- is stdin.")]) -> None:
    """Add a backup's events to the store. It overwrites nothing, and can be repeated."""
    session.long_work = True
    with reading(file) as backup:
        client = session.client
        with progress_bar("Restoring"):
            report = client.restore(backup)
    done = f"Restored {count(report['restored'], 'event')}; {report['already_there']:,} were there."
    session.show(report, lambda _: print(done))


@app.command(epilog="Example: scorelog verify backup.jsonl.gz")
@with_session
def verify(
    session: Session,
    file: Annotated[str | None, Argument(help="A backup or receipt. Otherwise the store.")] = None,
) -> None:
    """Check hash chains, gaps, fair dice and projections. A file needs no service."""
    verdict = _verify_file(file) if file else session.run("Verifying", {"type": "verify"})
    session.show(verdict, _show_verdict)
    if not verdict["ok"]:
        raise Exit(1)


@app.command(epilog="Example: scorelog status")
@with_session
def status(session: Session) -> None:
    """Show the workers, the queues, the lag, and whatever is stuck."""
    session.show(session.client.status(), _show_status)


@app.command(epilog="Example: scorelog cancel job-5f1c0e6b2a9d4c7e8b3a1f20")
@with_session
def cancel(session: Session, job: Annotated[str, Argument(metavar="ID")]) -> None:
    """Stop a long job. `scorelog status` lists those that run or wait."""
    report = session.client.cancel(job)
    outcomes = {"finished": "It had finished already.", "started": "It was asked to stop."}
    session.show(report, lambda _: print(as_text(outcomes.get(report["status"], report["error"]))))


@app.command(epilog="Example: scorelog key final")
@with_session
def key(session: Session, game: Annotated[str, Argument(metavar="ID")]) -> None:
    """Print the key that lets somebody score one game and no other."""
    found = session.client.scorer_key(session.client.game(game)["id"])
    session.show(
        {"scorer_key": found}, lambda _: print(found or "No token is set, so none is needed.")
    )


def _require_sound(name: str, written: Path) -> None:
    """A backup that cannot be restored must not take the place of one that can."""
    if problems := _verify_file(str(written))["problems"]:
        shutil.move(written, f"{name}.damaged")
        raise Unreadable(
            f"The store is damaged, so the file is {name}.damaged. {problems[0]}",
            code="store_damaged",
            problems=problems,
        )


def _verify_file(name: str) -> dict[str, Any]:
    from scorelog.services.backup.verify_file import verify_file

    with reading(name) as file, TemporaryFile() as copy, progress_bar("Verifying"):
        if not file.seekable():
            shutil.copyfileobj(file, copy)
            copy.seek(0)
        return verify_file(file if file.seekable() else copy).model_dump()


def _show_verdict(verdict: dict[str, Any]) -> None:
    if not verdict["ok"]:
        print("\n".join(["Not verified.", *verdict["problems"]]))
        return
    print(f"Verified {count(verdict['events'], 'event')} of {count(verdict['streams'], 'stream')}.")
    if verdict["rolls_checked"]:
        print(f"Recomputed {count(verdict['rolls_checked'], 'fair roll')}.")
    if verdict["rolls_unchecked"]:
        print(f"{count(verdict['rolls_unchecked'], 'roll')} can be checked once the game is over.")
    for note in verdict.get("notes", ()):
        print(note)
    if verdict["proves"]:
        print(verdict["proves"])


def _show_status(status: dict[str, Any]) -> None:
    print(f"{count(status['games'], 'game')}, {count(status['appends'], 'append')}")
    lagging = f"{count(status['unfolded_games'], 'game')}, by {status['lag_seconds']:.1f} s"
    print(f"Lagging: {lagging}" + " (a replay is running)" * status["replaying"])
    rows = (
        [name, queue["workers"], queue["waiting"], queue.get("failed")]
        for name, queue in status["queues"].items()
    )
    table(["Queue", "Workers", "Waiting", "Failed"], rows)
    show_lag(status.get("projections", []))
    if followers := status.get("followers"):
        show_followers(followers)
    for job in status.get("jobs") or ():
        print(f"Job {job['id']}: {job['type']}, {job['status']}")
    for failure in status.get("failures") or ():
        when = (failure["at"] or "")[:19].replace("T", " ")
        print(f"Failed at {when} UTC: {as_text(failure['job'])}: {as_text(failure['reason'])}")
        print(f"  {as_text(failure['call'])}")
    if status.get("failures", ()) is None and any(q["failed"] for q in status["queues"].values()):
        print("Give the token to see why jobs have failed.")
    for line in (*(f"Stuck: {reason}" for reason in status["stuck"]), *status["warnings"]):
        print(line)


def _show_replay(report: dict[str, Any]) -> None:
    stuck = f" {count(report['stuck'], 'game')} stuck; see `scorelog status`." * bool(
        report["stuck"]
    )
    print(
        f"Replayed {count(report['events'], 'event')} of {count(report['streams'], 'stream')}. "
        f"{count(report['changed'], 'view')} changed.{stuck}"
    )
