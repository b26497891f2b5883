"""The table with a row a roll, of a shaker or in Yahtzee."""

from collections.abc import Iterator

from scorelog.domain.dice.shaker import DiceRolled
from scorelog.domain.projection import PlayedGame
from scorelog.domain.yahtzee.messages import FairDiceRolled, RealDiceRolled
from scorelog.plugins import DataTable
from scorelog.services.tables.rows import Row

_DICE = [f"die{number}" for number in range(1, 6)]


def rows_of(game: PlayedGame) -> Iterator[Row]:
    rolls = (e for e in game.events if isinstance(e, DiceRolled | RealDiceRolled | FairDiceRolled))
    for number, roll in enumerate(rolls, 1):
        row = {"kind": game.kind, "roll": number} | dict(zip(_DICE, roll.dice, strict=True))
        if not isinstance(roll, DiceRolled):
            kept = None if roll.keep is None else len(roll.keep)
            row |= {"player": game.players[roll.seat - 1].name, "kept": kept}
        yield row


ROLLS = DataTable(
    name="rolls",
    kinds=["dice", "yahtzee"],
    columns={
        "kind": "label",
        "player": "text",
        **dict.fromkeys(("roll", *_DICE, "kept"), "integer"),
    },
    rows=rows_of,
)
