"""`scorelog import`."""

import json
import sys
from collections import Counter
from contextlib import ExitStack
from typing import Annotated, Any

from typer import Argument, Exit, Option, Typer

from scorelog.cli.files import reading, rules_option
from scorelog.cli.session import Session, with_session
from scorelog.domain.errors import Refused

app = Typer()

LISTED_GAMES = 20


@app.command("import", epilog="Example: scorelog import points.csv --players Ann Bea")
@with_session
def import_file(
    session: Session,
    file: Annotated[str, Argument(help="Tennis points, poker deals or dice rolls. - is stdin.")],
    format: Annotated[str | None, Option(help="The tennis format. Otherwise worked out.")] = None,
    players: Annotated[
        tuple[str, str] | None, Option(metavar="ONE TWO", help='A pair is "Ann/Amy".')
    ] = None,
    matches: Annotated[str | None, Option(metavar="FILE", help="Each match's players.")] = None,
    first_server: Annotated[int | None, Option(min=1, max=2)] = None,
    rules: Annotated[str | None, Option(metavar="NAME|FILE", help="For deals.")] = None,
) -> None:
    """Store a file's games. What is stored already is not stored again."""
    session.long_work = True
    job: dict[str, object] = {
        "type": "import",
        "format": format,
        "players": players,
        "first_server": first_server,
        "rules": rules and rules_option(rules),
    }
    with ExitStack() as files:
        names = {"upload": file, "matches": matches}
        opened = {role: files.enter_context(reading(name)) for role, name in names.items() if name}
        job |= {role: session.client.upload(source) for role, source in opened.items()}
    try:
        records = session.run("Importing", job)["records"]
    except Refused as error:
        raise error.reworded(f"{file}: {error}") from None
    if session.as_json:
        _print_json(session, records)
    else:
        _print_summary(session, file, records)
    if any(record["status"] == "rejected" for record in records):
        raise Exit(1)


def _print_json(session: Session, records: list[dict[str, Any]]) -> None:
    for record in records:
        line = {"line": record["line"], "status": record["status"]}
        game = _game(session, record) if "id" in record else None
        why = {name: record[name] for name in ("code", "params") if name in record}
        print(json.dumps(line | {"game": game, "reason": record.get("reason")} | why))


def _print_summary(session: Session, file: str, records: list[dict[str, Any]]) -> None:
    stored = [record for record in records if "id" in record]
    for record in records:
        if "reason" in record:
            print(f"{file}, line {record['line']}: {record['reason']}", file=sys.stderr)
    for record in stored if len(stored) <= LISTED_GAMES else ():
        state = _game(session, record)["state"]
        print("  ".join(filter(None, (record["id"], state["summary"], state.get("format")))))
    counts = Counter(record["status"] for record in records)
    print(
        f"{counts['imported']:,} imported, {counts['duplicate']:,} stored already, "
        f"{counts['rejected']:,} rejected."
    )


def _game(session: Session, record: dict[str, Any]) -> Any:
    return session.client.game(record["id"], min_version=record["version"])
