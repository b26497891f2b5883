"""`scorelog competition league` and `knockout`, which make a competition of a list of names."""

import re
from typing import Annotated, Any

from typer import Argument, BadParameter, Option, Typer

from scorelog.cli.competition_layout import show_competition
from scorelog.cli.files import reading
from scorelog.cli.games import json_in
from scorelog.cli.session import Session, with_session

app = Typer()

Title = Annotated[str, Argument(metavar="NAME", help="The competition's name.")]
Entrants = Annotated[
    list[str] | None,
    Argument(help='The best first. A pair is "Ann/Amy", and "Box 1:" begins a group.'),
]
NamesFile = Annotated[
    str | None, Option("--names", metavar="FILE", help="The entrants, one a line. - is stdin.")
]
Kind = Annotated[str, Option(help="The kind of game.")]
Format = Annotated[str | None, Option(help="Of each game, such as best-of-3-tb10.")]
GameOptions = Annotated[str, Option("--game", metavar="JSON", help="Other options of each game.")]
Id = Annotated[str | None, Option("--id", help="By default it is made of the name.")]
Points = Annotated[
    str | None, Option(help="Such as win=3,draw=1,loss=0,2-1=3/1,unplayed=3/0,sets=1.")
]
Order = Annotated[str | None, Option(help="Such as points,meeting,sets,games_difference.")]
ThirdPlace = Annotated[bool, Option("--third-place", help="The beaten semi-finalists meet.")]


@app.command(
    epilog="Example: scorelog competition league January Ann Bea Cy Di Ed Flo --groups 2 "
    "--points win=3,2-1=3/1 --order points,meeting,sets"
)
@with_session
def league(
    session: Session,
    name: Title,
    entrants: Entrants = None,
    names: NamesFile = None,
    groups: Annotated[int, Option(min=1, help="Share the entrants among so many.")] = 1,
    legs: Annotated[int, Option(min=1, max=2, help="How often each pair meets.")] = 1,
    points: Points = None,
    order: Order = None,
    qualify: Annotated[int | None, Option(help="So many of each group play a knockout.")] = None,
    third_place: ThirdPlace = False,
    kind: Kind = "tennis",
    format: Format = None,
    game: GameOptions = "{}",
    id: Id = None,
) -> None:
    """Make a league of one group or several, with a knockout after it if any qualify."""
    has_knockout = qualify is not None or third_place
    plan = {
        "groups": _groups(_lines(entrants, names), groups, evenly=has_knockout),
        "legs": legs,
        **table_rules(points, order),
        "knockout": {"qualify": qualify, "third_place": third_place} if has_knockout else None,
    }
    _create(session, name, kind, id=id, game=_options(game, format), **plan)


@app.command(epilog="Example: scorelog competition knockout 'Club Cup' Ann Bea Cy Di Ed --seeds 2")
@with_session
def knockout(
    session: Session,
    name: Title,
    entrants: Entrants = None,
    names: NamesFile = None,
    seeds: Annotated[int | None, Option(help="By default a quarter of the draw.")] = None,
    by_rating: Annotated[bool, Option("--by-rating", help="Order them by their ratings.")] = False,
    drawn: Annotated[
        bool, Option("--drawn", help='They are a draw from top to bottom, with "bye" for a bye.')
    ] = False,
    third_place: ThirdPlace = False,
    kind: Kind = "tennis",
    format: Format = None,
    game: GameOptions = "{}",
    id: Id = None,
) -> None:
    """Make a knockout, with the seeds in their places and the rest drawn by lot."""
    sides = [None if line.lower() == "bye" else side_of(line) for line in _lines(entrants, names)]
    if None in sides and not drawn:
        raise BadParameter("byes are given by the draw. For one made elsewhere, add --drawn.")
    plan = {"seeds": seeds, "by_rating": by_rating, "third_place": third_place}
    plan |= {"draw" if drawn else "entrants": sides}  # type: ignore[dict-item]
    _create(session, name, kind, id=id, game=_options(game, format), knockout=plan)


def side_of(text: str) -> list[str]:
    return [name.strip() for name in re.split(r"/| & ", text)]


def table_rules(points: str | None, order: str | None) -> dict[str, Any]:
    return {
        "points": _points(points) if points else None,
        "order": re.findall(r"[^,\s]+", order) if order else None,
    }


def _create(session: Session, name: str, kind: str, **plan: Any) -> None:
    session.show(session.client.create_competition(name, kind, **plan), show_competition)


def _options(game: str, format: str | None) -> object:
    options = json_in(game)
    return options | {"format": format} if format and isinstance(options, dict) else options


def _lines(entrants: list[str] | None, file: str | None) -> list[str]:
    """Return the names as they were typed or pasted, without the numbers of a numbered list."""
    lines = list(entrants or ())
    if file:
        from io import BytesIO

        from scorelog.services.importers.text import text_of

        with reading(file) as given, text_of(BytesIO(given.read())) as text:
            lines += text.lines()
    tidy = (" ".join(re.sub(r"^\s*\d+[.)]\s", "", line).split()) for line in lines)
    return list(filter(None, tidy))


def _groups(lines: list[str], count: int, evenly: bool) -> dict[str, list[list[str]]]:
    """Fill boxes from the top. Groups that lead to a knockout get the best `evenly`, to and fro."""
    groups: dict[str, list[list[str]]] = {}
    if any(line.endswith(":") for line in lines):
        for line in lines:
            if line.endswith(":") and line[:-1] not in groups:
                groups[line[:-1]] = []
            elif line.endswith(":") or not groups:
                raise BadParameter(f'"{line}" stands under no group, or names one a second time.')
            else:
                groups[next(reversed(groups))].append(side_of(line))
        return groups
    names = (
        [f"{'Group' if evenly else 'Box'} {n + 1}" for n in range(count)]
        if count > 1
        else ["League"]
    )
    for at, line in enumerate(lines):
        lap, step = divmod(at, count)
        place = (~step if lap % 2 else step) if evenly else at * count // len(lines)
        groups.setdefault(names[place], []).append(side_of(line))
    return groups


def _points(text: str) -> dict[str, Any]:
    points: dict[str, Any] = {"by_score": {}, "each": {}}
    for part in re.findall(r"[^,\s]+", text):
        name, _, given = part.partition("=")
        try:
            amounts = [float(amount) for amount in given.split("/")]
        except ValueError:
            raise BadParameter(
                f'"{part}" is not like win=3 or 2-1=3/1.', param_hint="--points"
            ) from None
        is_plain = name in ("win", "draw", "loss", "unplayed")
        into = points if is_plain else points["by_score" if "-" in name else "each"]
        into[name] = amounts[0] if len(amounts) == 1 else amounts
    return points
