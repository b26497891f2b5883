"""Hands and reasons in English."""

from collections.abc import Sequence

from scorelog.domain.poker.cards import RANKS
from scorelog.domain.poker.reasons import NAMING_RANKS, Held, Note, Reason
from scorelog.domain.poker.rules import Category, RuleSet

_WORDS = "two three four five six seven eight nine ten jack queen king ace"
_RANK_WORDS = dict(zip(RANKS, _WORDS.split(), strict=True))
_CATEGORY_WORDS: dict[Category, str] = {
    "straight_flush": "a straight flush",
    "four_of_a_kind": "four of a kind",
    "full_house": "a full house",
    "flush": "a flush",
    "straight": "a straight",
    "three_of_a_kind": "three of a kind",
    "two_pair": "two pair",
    "pair": "a pair",
    "high_card": "a high card",
}


def describe(held: Held, low: bool = False) -> str:
    first, second = held.ranks[:2]
    kind = _CATEGORY_WORDS[held.category]
    match held.category:
        case "high_card":
            return "-".join(held.ranks) if low else f"{_RANK_WORDS[first]} high"
        case "pair":
            return f"a pair of {_plural(first)}"
        case "two_pair":
            return f"two pair, {_plural(first)} and {_plural(second)}"
        case "full_house":
            return f"a full house, {_plural(first)} full of {_plural(second)}"
        case "three_of_a_kind" | "four_of_a_kind":
            return f"{kind.split()[0]} {_plural(first)}"
        case _:
            return f"{kind}, {_RANK_WORDS[first]} high"


def explain(reason: Reason, names: Sequence[str], tie: str = "the pot is split") -> str:
    winner = names[reason.winners[0] - 1]
    if reason.winning is None:
        return f"Everyone else folded, so {winner} wins."
    held = describe(reason.winning, reason.low)
    if reason.decided_by == "tie":
        return f"{_tie(reason, reason.winning, names)}, so {tie}."
    if reason.runner_up is None or reason.losing is None:
        return f"{winner} wins with {held}, unopposed."
    loser, beaten = names[reason.runner_up - 1], describe(reason.losing, reason.low)
    if reason.position is None or held != beaten:
        wins = "wins with the lower hand," if reason.low else "wins with"
        return f"{winner} {wins} {held}; {loser} has {beaten}."
    won, lost = (
        _RANK_WORDS[hand.ranks[reason.position]] for hand in (reason.winning, reason.losing)
    )
    card = "the kicker" if reason.decided_by == "kicker" else "the next card"
    both = "Both" if len(names) == 2 else f"{winner} and {loser} both"
    return f"{both} have {held}; {winner} wins on {card}, {won} against {lost}."


def explain_note(note: Note, names: Sequence[str], rules: RuleSet) -> str:
    name = names[note.seat - 1]
    if note.kind == "must_use":
        return (
            f"{name} does not have {_CATEGORY_WORDS[note.looks_like]}: "
            f"exactly {rules.must_use} hole cards must play."
        )
    return (
        f"{name}'s {'-'.join('A' + rules.deck[:4])} is no straight, because under {rules.name} "
        "an ace is only high; under holdem an ace can also be low."
    )


def _tie(reason: Reason, hand: Held, names: Sequence[str]) -> str:
    everyone = "both" if len(reason.winners) == 2 else "all"
    tied = _listed([names[seat - 1] for seat in reason.winners])
    who = everyone.capitalize() if len(names) == len(reason.winners) else f"{tied} {everyone}"
    sentence = f"{who} have {describe(hand, reason.low)}"
    kickers = hand.ranks[NAMING_RANKS[hand.category] :]
    if kickers and not (reason.low and hand.category == "high_card"):
        where = " on the board" if set(kickers) <= set(reason.on_board) else ""
        are = "is the kicker" if len(kickers) == 1 else "are the kickers"
        cards = _listed([_RANK_WORDS[rank] for rank in kickers])
        return f"{sentence}; the {cards}{where} {are} for {everyone}"
    if reason.on_board == hand.ranks:
        return f"{sentence}; the board plays for {everyone}"
    return f"{sentence}; suits do not count"


def _plural(rank: str) -> str:
    return "sixes" if rank == "6" else f"{_RANK_WORDS[rank]}s"


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))
