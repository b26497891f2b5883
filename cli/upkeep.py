"""Looking after the store."""

from typing import Annotated, Any

from typer import Argument, Exit, Option, Typer

from scorelog.cli.following import show_followers
from scorelog.cli.output import as_text, count, table
from scorelog.cli.querying import show_lag
from scorelog.cli.session import Session, with_reading_session
from scorelog.cli.showing import show_watch_key
from scorelog.services.base.limits import MIB
from scorelog.services.base.logs import one_line

app = Typer()


@app.command(epilog="Example: scorelog replay")
@with_reading_session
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


@app.command(epilog="Example: scorelog status")
@with_reading_session
def status(session: Session) -> None:
    """Show the workers, the queues, the lag, and whatever is stuck."""
    session.show(session.client.status(), _show_status)


@app.command(epilog="Example: scorelog cancel job-5f1c0e6b2a9d4c7e8b3a1f20")
@with_reading_session
def cancel(session: Session, job: Annotated[str, Argument(metavar="ID")]) -> None:
    """Stop a long job. `scorelog status` lists those that run or wait."""
    report = session.client.cancel(job)
    outcomes = {"finished": "It had finished already.", "started": "It was asked to stop."}
    session.show(report, lambda _: print(as_text(outcomes.get(report["status"], report["error"]))))


@app.command(epilog="Example: scorelog key final")
@with_reading_session
def key(
    session: Session,
    game: Annotated[str, Argument(metavar="ID")],
    *,
    seat: Annotated[int | None, Option(help="A key that is good only on this seat's turn.")] = None,
    watch: Annotated[bool, Option("--watch", help="A key that only reads it.")] = False,
) -> None:
    """Print the key that lets somebody score one game and no other."""
    if watch:
        show_watch_key(session, session.client.watch_key(session.client.game(game)["id"]))
        return
    found = session.client.scorer_key(session.client.game(game)["id"], seat)
    session.show(
        {"scorer_key": found}, lambda _: print(found or "No token is set, so none is needed.")
    )


def _show_status(status: dict[str, Any]) -> None:
    print(f"{count(status['games'], 'game')}, {count(status['appends'], 'append')}")
    lagging = f"{count(status['unfolded_games'], 'game')}, by {status['lag_seconds']:.1f} s"
    print(f"Lagging: {lagging}" + " (a replay is running)" * status["replaying"])
    rows = (
        [name, queue["workers"], queue["waiting"], queue.get("failed")]
        for name, queue in status["queues"].items()
    )
    table(["Queue", "Workers", "Waiting", "Failed"], rows)
    if memory := status.get("memory"):
        print(f"Redis uses {memory['used'] / MIB:,.0f} of {memory['limit'] / MIB:,.0f} MiB.")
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
        print(one_line(line))


def _show_replay(report: dict[str, Any]) -> None:
    stuck = f" {count(n, 'game')} stuck; see `scorelog status`." if (n := report["stuck"]) else ""
    print(
        f"Replayed {count(report['events'], 'event')} of {count(report['streams'], 'stream')}. "
        f"{count(report['changed'], 'view')} changed.{stuck}"
    )
