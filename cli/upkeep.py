"""Looking after the store."""

from typing import Annotated, Any

from typer import Argument, Exit, Typer

from scorelog.cli.output import count
from scorelog.cli.session import Session, with_session

app = Typer()


@app.command(epilog="Example: scorelog replay")
@with_session
def replay(
    session: Session,
    game: Annotated[str | None, Argument(metavar="[ID]", help="Only this game.")] = None,
) -> None:
    """Rebuild the projections from the events alone, while the service goes on."""
    session.long_work = not game
    report = session.run("Replaying", {"type": "replay", "game": game})
    session.show(report, _show_replay)
    if report["stuck"]:
        raise Exit(1)


def _show_replay(report: dict[str, Any]) -> None:
    stuck = f" {count(report['stuck'], 'game')} stuck; see `scorelog status`." * bool(
        report["stuck"]
    )
    print(
        f"Replayed {count(report['events'], 'event')} of {count(report['streams'], 'stream')}. "
        f"{count(report['changed'], 'view')} changed.{stuck}"
    )
