"""`scorelog poker`."""

import sys
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option, Typer

from scorelog.cli.files import reading
from scorelog.cli.games import AtGame, GameId, game_of_kind, play
from scorelog.cli.output import table
from scorelog.domain.errors import Malformed, NotFound, Refused
from scorelog.plugins import Session, show_game, with_reading_session, with_session

app = Typer(name="poker", help="Compare hands, settle tables, work out odds.", no_args_is_help=True)

Board = Annotated[str, Option(help="The shared cards.")]


def _rules(default: str) -> Any:
    return Option(metavar="NAME|FILE", help="A rule set, or a TOML file.", show_default=default)


@app.command(epilog='Example: scorelog poker compare "KS 2H 5C JD TD" "AS AH 2H AD AC"')
@with_session
def compare(
    session: Session,
    hand: str,
    opponent: str,
    rules: Annotated[str | None, _rules("aces-high")] = None,
    game: AtGame = None,
) -> None:
    """Compare two hands, and say why one wins."""
    _at_table(session, game, {"type": "compare", "hands": [hand, opponent]}, rules, "aces-high")


@app.command(
    epilog='Example: scorelog poker showdown --board "8d Ks Kh 8c Qd" '
    "Ann=4s4h:50 Bea=Jc9c:80 Cy=fold:10"
)
@with_session
def showdown(
    session: Session,
    seats: Annotated[
        list[str],
        Argument(help="Each NAME=CARDS:BET, from the button's left. Name and bet are optional."),
    ],
    board: Board = "",
    dead: Annotated[int, Option(help="Chips in the pot that come from no seat.")] = 0,
    rules: Annotated[str | None, _rules("holdem")] = None,
    game: AtGame = None,
    *,
    ante: Annotated[int, Option(help="Each seat's, unless it has its own: BET+ANTE.")] = 0,
) -> None:
    """Settle a table: every pot, and the reason. A seat that folded has "fold" for cards."""
    seated = [_seat(seat, ante) for seat in seats]
    command = {"type": "showdown", "board": board, "seats": seated, "dead": dead}
    _at_table(session, game, command, rules, "holdem")


@app.command(epilog="Example: scorelog poker close friday")
@with_reading_session
def close(session: Session, game: GameId) -> None:
    """Close a table, and say who pays whom. Undo opens it again."""
    table = game_of_kind(session, game, "poker")
    session.show(session.games.submit(table["id"], {"type": "close"}), show_game)


@app.command(epilog='Example: scorelog poker equity AhKh QsQc --board "Qh 7h 2c"')
@with_reading_session
def equity(
    session: Session,
    hands: Annotated[list[str], Argument(help="Each player's hole cards.")],
    board: Board = "",
    rules: Annotated[str, _rules("holdem")] = "holdem",
    seed: Annotated[int, Option(help="For the sample, where one is needed.")] = 0,
    *,
    dead: Annotated[
        list[str] | None, Option(metavar="CARDS", help="Cards that cannot come.")
    ] = None,
) -> None:
    """Each hand's share of the pot over all the boards that can come."""
    chosen = rules_option(rules)
    answer = session.client.equity(
        hands, board=board, rules=chosen, seed=seed, dead=" ".join(dead or ())
    )
    session.show(answer, lambda answer: _show_equity(hands, answer))


def import_flags(
    session: Session,
    rules: Annotated[str | None, Option(metavar="NAME|FILE", help="For poker deals.")] = None,
) -> dict[str, object]:
    return {"rules": rules and rules_option(rules)}


def rules_option(name_or_file: str) -> object:
    """A shipped rule set's name as it is, or a file's rules in full."""
    from scorelog.domain.poker.rules import rule_set, rules_from_toml, shipped_rules
    from scorelog.services.importers.text import text_of

    if name_or_file in shipped_rules() or not (Path(name_or_file).exists() or "." in name_or_file):
        return rule_set(name_or_file).model_dump(mode="json")
    with reading(name_or_file) as file:
        try:
            with text_of(BytesIO(file.read())) as text:
                if assumed := text.assumed_encoding:
                    print(
                        f"{name_or_file}: not Unicode, so {assumed} was assumed.", file=sys.stderr
                    )
                return rules_from_toml("".join(text.lines())).model_dump(mode="json")
        except Malformed as error:
            raise error.reworded(f"{name_or_file}: {error}") from None


def _at_table(
    session: Session, game: str | None, command: dict[str, Any], rules: str | None, default: str
) -> None:
    chosen = rules_option(rules or default)
    with suppress(NotFound):
        if game and rules and session.games.game(game)["state"].get("rules", chosen) != chosen:
            raise Refused(
                f'The table "{game}" has other rules, and keeps them.',
                code="other_rules",
                game=game,
            )
    play(session, "poker", game, command, rules=chosen)


def _seat(text: str, ante: int) -> dict[str, object]:
    name, _, rest = text.rpartition("=")
    cards, _, chips = rest.partition(":")
    bet, _, own_ante = chips.partition("+")
    if "+" in cards or (
        not name
        and cards.isalpha()
        and cards.lower()[:4] != "fold"
        and cards.upper().strip("TJQKASHDC")
    ):
        raise BadParameter(f'a seat is NAME=CARDS:BET+ANTE, such as Cy=fold:20+5, not "{text}".')
    try:
        seat: dict[str, object] = {"name": name or None, "bet": int(bet or 0)}
        seat["ante"] = int(own_ante or ante)
    except ValueError:
        raise BadParameter(f'the bet in "{text}" is not a whole number of chips.') from None
    return seat | ({"folded": True} if cards.lower() in ("fold", "folded") else {"cards": cards})


def _show_equity(hands: list[str], answer: dict[str, Any]) -> None:
    rows = (
        [
            cards,
            f"{h['equity']:.2%}" + f" ± {h['error']:.2%}" * (not answer["exact"]),
            f"{h['wins']:,}",
            f"{h['ties']:,}",
        ]
        for cards, h in zip(hands, answer["hands"], strict=True)
    )
    table(["Hand", "Equity", "Wins", "Ties"], rows)
    if answer["exact"]:
        print(f"Exact, over all {answer['boards']:,} boards.")
    else:
        print(f"Sampled: {answer['boards']:,} boards, seed {answer['seed']}, 95% confidence.")
