"""A game as its players see it."""

from pydantic import Field

from scorelog.domain.dice.outcomes import Dice
from scorelog.domain.game import Standing
from scorelog.domain.messages import Value, View
from scorelog.domain.yahtzee.card import BOXES, UPPER_GOAL, Box, Card, Joker
from scorelog.domain.yahtzee.messages import DiceKind
from scorelog.domain.yahtzee.table import Table


class CardView(Value):
    boxes: dict[Box, int | None] = Field(description="Null while a box is open.")
    upper_subtotal: int
    upper_bonus: int
    yahtzee_bonus: int
    total: int


class YahtzeeView(View):
    players: list[str]
    computers: list[int]
    dice_kind: DiceKind
    joker: Joker
    turn: int | None = Field(description="The seat to move. Null once the game is over.")
    round: int
    dice: Dice
    rolls_left: int
    outcomes: dict[Box, int] = Field(description="The boxes allowed now, with their scores.")
    upper_goal: int = Field(description="The upper subtotal that earns the bonus.")
    cards: list[CardView]
    winners: list[int]
    given_up: bool
    given_up_by: int | None = Field(default=None, description="The seat, if the command had one.")
    commitment: str | None
    seed: str | None = Field(description="Null until the game is over.")


def view(table: Table) -> YahtzeeView:
    opened = table.opened
    names = [player.name for player in opened.players]
    round = min(table.turns_taken // len(names) + 1, len(BOXES))
    totals = ", ".join(
        f"{name} {card.total}" for name, card in zip(names, table.cards, strict=True)
    )
    stage = "given up" if table.given_up else "final" if table.finished else f"round {round}"
    return YahtzeeView(
        summary=f"{totals} ({stage})",
        players=names,
        computers=opened.computers,
        dice_kind=opened.dice,
        joker=opened.joker,
        turn=None if table.finished else table.seat,
        round=round,
        dice=table.dice,
        rolls_left=0 if table.finished else table.rolls_left,
        outcomes=table.choices,
        upper_goal=UPPER_GOAL,
        cards=[_card_view(card) for card in table.cards],
        winners=winners(table),
        given_up=table.given_up,
        given_up_by=table.given_up_by,
        commitment=opened.commitment,
        seed=table.seed,
    )


def winners(table: Table) -> list[int]:
    if table.turns_left:
        return []
    best = max(card.total for card in table.cards)
    return [seat for seat, card in enumerate(table.cards, 1) if card.total == best]


def standing(table: Table) -> Standing:
    """A game played alone or given up counts in nobody's record."""
    players, best = table.opened.players, winners(table)
    totals = [card.total for card in table.cards]
    scores = {"total": (totals[0], totals[1])} if len(totals) == 2 else {}
    if not best or len(players) == 1:
        return Standing(
            table.finished, players, computer_to_move=table.computer_to_move, scores=scores
        )
    top = [players[seat - 1] for seat in best]
    rest = [player for seat, player in enumerate(players, 1) if seat not in best]
    if len(top) > 1:
        return Standing(True, players, drawn=top, lost=rest, scores=scores)
    return Standing(True, players, won=top, lost=rest, scores=scores)


def _card_view(card: Card) -> CardView:
    return CardView(
        boxes={box: card.boxes.get(box) for box in BOXES},
        upper_subtotal=card.upper_subtotal,
        upper_bonus=card.upper_bonus,
        yahtzee_bonus=card.yahtzee_bonus,
        total=card.total,
    )
