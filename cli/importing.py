"""`scorelog import`, and `scorelog take-back`."""

import inspect
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Callable
from types import FunctionType
from typing import Annotated, Any

from typer import Argument, BadParameter, Exit, Option, Typer

from scorelog.cli.files import reading
from scorelog.cli.output import count
from scorelog.cli.session import Session, with_session
from scorelog.cli.showing import layout_of
from scorelog.domain.errors import Refused
from scorelog.services.base.logs import one_line
from scorelog.services.base.plugins import Plugins, unique

LISTED_GAMES = 20
LISTED_NAMES = 50
_STATUSES = ("imported", "duplicate", "different", "updated", "rejected")
_DIFFERS = ("result_differs", "details_differ", "stored_off_fixture")

File = Annotated[str, Argument(help="In any form that a plug-in knows. - is stdin.")]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="Such as windows-1250, if the file is not Unicode.")
]
Sheet = Annotated[str | None, Option(metavar="NAME", help="The sheet to read, of a workbook.")]
Columns = Annotated[
    list[str] | None,
    Option(metavar="COLUMN=HEADER", help="What the file calls a column, such as winner=victor."),
]
DryRun = Annotated[bool, Option("--dry-run", help="Say what would happen, and store nothing.")]
Update = Annotated[bool, Option("--update", help="A row that differs corrects its stored game.")]
Flags = Callable[..., dict[str, object]]
"""A plug-in's share of the command: from a `Session` and its own options to those of the job."""


def import_commands(plugins: Plugins) -> Typer:
    """Return `scorelog import`, with the options of every form of file."""
    parts = plugins.parts("import_flags", FunctionType)
    taken = [
        "file",
        "encoding",
        "sheet",
        "column",
        "dry_run",
        "update",
        *inspect.signature(Session).parameters,
    ]
    kept = unique("import flag", parts, _options_of, taken).values()
    flags: list[Flags] = [it for _, it in parts if it in kept or not _options_of(it)]

    def import_file(
        session: Session,
        file: File,
        *,
        encoding: Encoding = None,
        sheet: Sheet = None,
        column: Columns = None,
        dry_run: DryRun = False,
        update: Update = False,
        **given: Any,
    ) -> None:
        """Store a file's games. What is stored already is not stored again."""
        session.long_work = True
        job: dict[str, object] = {"type": "import", "encoding": encoding, "sheet": sheet}
        job["columns"] = dict(map(_column_and_header, column)) if column else None
        job |= {"dry_run": dry_run or None, "update": update or None}
        with reading(file) as source:
            for function in flags:
                job |= function(session, **{name: given[name] for name in _options_of(function)})
            job["upload"] = session.client.upload(source)
        _run(session, file, job)

    session, file, *common, _ = inspect.signature(import_file).parameters.values()
    brought = [option for function in flags for option in _options_of(function).values()]
    by_kind = sorted(brought, key=lambda option: option.kind)
    import_file.__signature__ = inspect.Signature([session, file, *by_kind, *common])  # type: ignore[attr-defined]
    app = Typer()
    app.command("import", epilog="Example: scorelog import points.csv")(with_session(import_file))
    app.command(epilog="Example: scorelog take-back last")(with_session(take_back))
    return app


def take_back(
    session: Session, id: Annotated[str, Argument(metavar="IMPORT", help="Its id, or last.")]
) -> None:
    """Void the games that an import stored, and undo its corrections."""
    session.long_work = True
    report = session.run("Taking back", {"type": "take_back", "id": id})
    for game in report["left"]:
        print(f"{game} has changed since the import, and is left as it is.", file=sys.stderr)
    for game in report["voided_though_changed"]:
        print(
            f"{game} had changed since the import. `scorelog undo` brings it back.", file=sys.stderr
        )
    counts = f"{report['voided']:,} voided, {report['restored']:,} put back as they were."
    session.show(report, lambda _: print(counts))


def _column_and_header(text: str) -> tuple[str, str]:
    column, _, header = text.partition("=")
    if not (column.strip() and header.strip()):
        raise BadParameter(f'--column takes the form winner=HEADER, not "{text}".')
    return column, header


def _options_of(function: Flags) -> dict[str, inspect.Parameter]:
    return dict(list(inspect.signature(function).parameters.items())[1:])


def _run(session: Session, file: str, job: dict[str, object]) -> None:
    try:
        report = session.run("Importing", job)
    except Refused as error:
        raise error.reworded(f"{file}: {error}") from None
    for option, upload in job.items():
        if upload in report.get("assumed_for", ()):
            which = file if option == "upload" else f"The file of --{option}"
            assumed = f"{which}: not Unicode, so {report['assumed_encoding']} was assumed."
            print(assumed, "If that is wrong, name its encoding with --encoding.", file=sys.stderr)
    if report.get("other_sheets") and not job["sheet"]:
        others = ", ".join(f'"{name}"' for name in report["other_sheets"])
        read = f'{file}: the sheet "{report["sheet"]}" was read, and not {others}.'
        print(one_line(read), "Name another with --sheet.", file=sys.stderr)
    records = report["records"]
    if session.as_json:
        _print_json(session, records, report.get("id"))
    else:
        _print_summary(session, file, report, is_dry=bool(job["dry_run"]))
    if any(record["status"] == "rejected" for record in records):
        raise Exit(1)


def _print_json(session: Session, records: list[dict[str, Any]], id: str | None) -> None:
    for record in records:
        line = {"line": record["line"], "status": record["status"]}
        game = _game(session, record) if "id" in record else None
        why: dict[str, Any] = {
            name: record[name] for name in ("summary", "note", "code", "params") if name in record
        }
        why |= {"import": id} if id and record["status"] in ("imported", "updated") else {}
        print(json.dumps(line | {"game": game, "reason": record.get("reason")} | why))


def _print_summary(session: Session, file: str, report: dict[str, Any], is_dry: bool) -> None:
    records = report["records"]
    taken = [record for record in records if "reason" not in record]
    for record in records:
        if "reason" in record:
            print(one_line(f"{file}, line {record['line']}: {record['reason']}"), file=sys.stderr)
    _print_notes(file, taken)
    for record in taken if len(taken) <= LISTED_GAMES else ():
        print(_listed(session, record))
    if is_dry:
        _print_preview(report)
    if "id" in report and sys.stderr.isatty():
        print(f"To take it all back: scorelog take-back {report['id']}", file=sys.stderr)
    if any(it.get("code") in _DIFFERS and it["status"] != "updated" for it in records):
        print("Where the sheet is right, --update corrects the stored games.", file=sys.stderr)
    counts = Counter(record["status"] for record in records)
    words = {"imported": "new" if is_dry else "imported", "duplicate": "stored already"}
    words |= {"updated": "to update" if is_dry else "updated"}
    always = ("imported", "duplicate", "rejected")
    told = [status for status in _STATUSES if status in always or counts[status]]
    summary = ", ".join(f"{counts[status]:,} {words.get(status, status)}" for status in told)
    print(f"{summary}.{' Nothing was stored.' * is_dry}")


def _listed(session: Session, record: dict[str, Any]) -> str:
    if "id" not in record or "summary" in record:
        return one_line(f"line {record['line']}  {record.get('summary', '(settled already)')}")
    game = _game(session, record)
    setup = layout_of(game).setup(game["state"])
    mark = {"duplicate": "(stored already)", "different": "(different)", "updated": "(updated)"}
    said = "(stored already, and void)" if game.get("voided") else mark.get(record["status"])
    return "  ".join(filter(None, (record["id"], game["state"]["summary"], setup, said)))


def _print_preview(report: dict[str, Any]) -> None:
    for what in ("competitions", "players"):
        new = report.get(f"new_{what}", [])
        if names := [it["name"] for it in new]:
            more = f" and {len(names) - LISTED_NAMES:,} more" * (len(names) > LISTED_NAMES)
            print(one_line(f"New {what}: {', '.join(names[:LISTED_NAMES])}{more}"))
        for it in (it for it in new if "close_to" in it):
            print(one_line(f'  "{it["name"]}" is close to "{it["close_to"]}".'))
    for it in report.get("assumptions", ()):
        print(f"Assumed for {count(it['rows'], 'row')}: --{it['option']} {it['value']}")


def _print_notes(file: str, stored: list[dict[str, Any]]) -> None:
    """Print the notes, each once however many games it holds for."""
    lines = defaultdict(list)
    for record in stored:
        lines[record.get("note")].append(record["line"])
    for note, (first, *more) in lines.items():
        where = f"line{'s' * bool(more)} {', '.join(map(str, [first, *more[:4]]))}"
        where += f" and {len(more) - 4:,} more" * (len(more) > 4)
        if note:
            print(one_line(f"{file}, {where}: {note}"), file=sys.stderr)


def _game(session: Session, record: dict[str, Any]) -> Any:
    return session.client.game(record["id"], min_version=record["version"])
