"""Which commands a game accepts, and the events that they make."""

from collections import Counter
from collections.abc import Sequence

from scorelog.domain.dice.outcomes import FACES
from scorelog.domain.errors import Malformed, Refused
from scorelog.domain.game import Context
from scorelog.domain.players import repeats_a_registered_player
from scorelog.domain.yahtzee import messages
from scorelog.domain.yahtzee.card import choices, yahtzee_bonus
from scorelog.domain.yahtzee.fair import commitment_to, fair_roll
from scorelog.domain.yahtzee.messages import RollYahtzeeDice, ScoreBox, YahtzeeEvent
from scorelog.domain.yahtzee.table import Table


def open_game(opening: messages.OpenYahtzee, context: Context) -> messages.YahtzeeOpened:
    players = [context.player(name) for name in opening.players]
    if repeats_a_registered_player(players):
        raise Malformed("A registered player can take only one seat.", code="player_repeated")
    for seat in opening.computers:
        if not 1 <= seat <= len(players):
            raise Malformed(
                f"There is no seat {seat} for a computer: seats are 1 to {len(players)}.",
                code="no_such_seat",
                seat=seat,
                seats=len(players),
            )
    # A computer cannot throw real dice, so it rolls fair ones in any game.
    needs_seed = opening.dice == "fair" or opening.computers
    seed = context.random.randbytes(32).hex() if needs_seed else None
    return messages.YahtzeeOpened(
        kind=opening.kind,
        players=players,
        dice=opening.dice,
        joker=opening.joker,
        computers=sorted(set(opening.computers)),
        commitment=seed and commitment_to(seed),
        sealed=seed,
    )


def decide(table: Table, command: messages.YahtzeeCommand, context: Context) -> list[YahtzeeEvent]:
    if table.finished:
        raise Refused("The game is over.", code="game_over")
    if isinstance(command, messages.GiveUp):
        return [messages.GameGivenUp(seat=command.seat), *_reveal(table, context)]
    if command.computer != table.computer_to_move:
        who = "the computer's" if table.computer_to_move else "a person's"
        raise Refused(
            f"It is {who} turn, in seat {table.seat}.",
            code="not_your_turn",
            seat=table.seat,
            computer=table.computer_to_move,
        )
    if isinstance(command, RollYahtzeeDice):
        return [_roll(table, command, context)]
    scored = _score(table, command, context)
    return [scored, *_reveal(table, context)] if table.turns_left == 1 else [scored]


def _roll(table: Table, command: RollYahtzeeDice, context: Context) -> YahtzeeEvent:
    if not table.rolls_left:
        raise Refused("A turn has three rolls, and no fourth. Score a box.", code="no_rolls_left")
    keep = tuple(command.keep or ())
    if keep:
        _require_seen(table, context)
        _require_among(keep, table.dice, "on the table")
    if table.opened.dice == "manual" and not command.computer:
        if command.dice is None:
            raise Refused(
                'This game is played with real dice. Give all five as "dice".', code="dice_needed"
            )
        _require_among(keep, command.dice, "among the five given")
        said = None if command.keep is None else keep
        return messages.RealDiceRolled(seat=table.seat, keep=said, dice=command.dice)
    if command.dice is not None:
        raise Refused(
            "This game has fair dice, so dice cannot be supplied.", code="dice_not_allowed"
        )
    number, salt = table.fair_rolls + 1, command.salt or ""
    dice = fair_roll(_seed(table, context), number, salt, keep)
    return messages.FairDiceRolled(seat=table.seat, number=number, salt=salt, keep=keep, dice=dice)


def _score(table: Table, command: ScoreBox, context: Context) -> messages.BoxScored:
    box, card, joker = command.box, table.card, table.opened.joker
    if not table.dice:
        raise Refused("Roll before scoring.", code="not_rolled_yet")
    if box in card.boxes:
        raise Refused(f"The box {box} is filled already.", code="box_filled", box=box)
    if any(box not in choices(card.boxes, [face] * 5, joker) for face in FACES):
        _require_seen(table, context)
    if box not in table.choices:
        raise Refused(
            f"The forced Joker rule puts this Yahtzee in {' or '.join(table.choices)}.",
            code="joker_forces_box",
            boxes=list(table.choices),
        )
    scored = messages.ComputerScored if command.computer else messages.BoxScored
    bonus = yahtzee_bonus(card, table.dice, joker)
    return scored(seat=table.seat, box=box, points=table.choices[box], bonus=bonus)


def _reveal(table: Table, context: Context) -> list[YahtzeeEvent]:
    return [messages.SeedRevealed(seed=_seed(table, context))] if table.opened.commitment else []


def _seed(table: Table, context: Context) -> str:
    seed = context.sealed()
    if commitment_to(seed) != table.opened.commitment:
        raise Refused(
            "This game's seed is missing or damaged. Restore it from a full backup.",
            code="seed_damaged",
        )
    return seed


def _require_seen(table: Table, context: Context) -> None:
    """A list that is refused stores nothing, so its refusal must tell nothing about a roll in it.

    Otherwise a player could try salts until the dice were good.
    """
    if table.dice and context.after_final_event:
        raise Refused(
            "This depends on a fair roll in the same request. Send it on its own.",
            code="depends_on_unseen_roll",
        )


def _require_among(keep: Sequence[int], dice: Sequence[int], where: str) -> None:
    if missing := Counter(keep) - Counter(dice):
        shown = " ".join(map(str, dice)) or "nothing yet"
        raise Refused(
            f"A {min(missing)} that is kept is not {where} ({shown}).",
            code="kept_die_missing",
            die=min(missing),
            dice=list(dice),
        )
