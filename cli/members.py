"""A member's link, and erasing a person."""

import sys
from contextlib import suppress
from typing import Annotated, Any

from typer import Abort, Argument, Exit, Option, Typer, confirm

from scorelog.cli.output import count, table
from scorelog.cli.session import Session, progress_bar, with_reading_session
from scorelog.domain.errors import Refused
from scorelog.services.base.logs import one_line

app = Typer()

Who = Annotated[str, Argument(metavar="PLAYER", help="A name or an id.")]


@app.command(epilog="Example: scorelog players link Ann")
@with_reading_session
def link(session: Session, player: Who) -> None:
    """Print a registered player's own link, with which they enter their results."""
    _show_link(session, session.client.member_key(player))


@app.command(epilog="Example: scorelog players revoke Ann")
@with_reading_session
def revoke(session: Session, player: Who) -> None:
    """Make a player's link stop working, and print their new one."""
    _show_link(
        session, session.client.member_key(player) and session.client.revoke_member_key(player)
    )


@app.command(epilog="Example: scorelog players erase 'Cy Marsh'")
@with_reading_session
def erase(
    session: Session,
    player: Who,
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only show what it would touch.")] = False,
) -> None:
    """Erase a person for good, registered or not. Their games stay, under a stand-in."""
    session.long_work = True
    if dry_run or not yes:
        plan = session.client.erase_player(player, dry_run=True)
        session.show(plan, _show_report)
        if dry_run:
            return
        if session.as_json or not _agrees():
            print("Nobody was erased. --yes erases without asking.", file=sys.stderr)
            raise Exit(1)
    with progress_bar("Erasing"):
        report = session.client.erase_player(player)
    session.show(report, _show_report)


def _agrees() -> bool:
    with suppress(Abort):
        return confirm("This cannot be undone. Erase them?", err=True)
    return False


def _show_link(session: Session, key: str | None) -> None:
    if not key:
        detail = "Links need a running service with a token. Start `scorelog serve --private`, or"
        raise Refused(f"{detail} with --token or --host.", code="links_need_a_token")
    address = session.client.call("GET", "/access").get("public_url", session.client.url)
    url = f"{address}/me#member={key}"
    session.show({"key": key, "link": url}, lambda _: print(url))


def _show_report(report: dict[str, Any]) -> None:
    places = " and ".join(count(len(report[f"{it}s"]), it) for it in ("game", "competition"))
    if report["done"]:
        lines = [f'Erased. They are now "{report["stand_in"]}", in {places}.']
    else:
        lines = [f'{", ".join(report["names"])} would become "{report["stand_in"]}", in {places}.']
    if report["others"]:
        lines.append(f"These stay, as other people: {', '.join(report['others'])}.")
    if report["ids"]:
        lines.append(f"These ids hold the name, and cannot be changed: {', '.join(report['ids'])}.")
    print(*map(one_line, lines), sep="\n")
    if report["texts"]:
        stays = "(it stays, since the rules depend on it)"
        rows = (
            [it["id"], it["field"], it["before"], it["after"] or stays] for it in report["texts"]
        )
        table(["In", "Text", "" if report["done"] else "Now", "Becomes"], rows)
    print(*report["left"], "Backups and receipts that were handed out keep the name.", sep="\n")
