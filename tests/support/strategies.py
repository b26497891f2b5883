"""Random play of every kind of game, refusals and undos included."""

from contextlib import suppress

from hypothesis import strategies as st

from scorelog.domain.errors import Malformed, Refused
from scorelog.domain.poker.cards import NAMES
from scorelog.domain.yahtzee.card import BOXES
from tests.support.stories import UNDO, doubles, given, match, night, point

FORMATS = [
    *("GAME", "SET3-S:6/TB7", "SET5-S:6/TB7-F:6", "SET3-S:6NOAD/TB7-F:TB10"),
    *("SET5-S:6/TB7-F:6/TB7@12", "SET3-S:4NOAD/TB5NOAD@3", "SET3-S:2/TB3-F:2", "SET3-S:TB3"),
    "SET3-S:1NOAD/TB2NOAD",
]
CALLS = [
    {"type": "fault"},
    *(
        {"type": "server", "side": side, "player": player}
        for side in (1, 2)
        for player in (None, 2)
    ),
    {"type": "receivers", "side": 1, "deuce_court": 2},
    *(
        {"type": "penalty", "side": side, "penalty": p}
        for side in (1, 2)
        for p in ("warning", "point", "game")
    ),
    {"type": "correct", "points": ["30", "15"]},
    *(
        {"type": "correct", "score": score}
        for score in ("1-1", "6-4 3-2", "7-6 0-6 [3-4]", "[1-0]")
    ),
    *({"type": "suspend"}, {"type": "resume"}, {"type": "resume"}),
]
ENDINGS = [
    {"type": "abandon"},
    *({"type": t, "side": 1} for t in ("retire", "default", "walkover")),
    *({"type": "result", "score": score, "retired": 2} for score in ("ret", "w/o", "7-6 6-6 def")),
    *({"type": "result", "score": score} for score in ("7-6 7-6(5)", "7-6 6-7 1-0", "abd", "1-0")),
]


def opening_for(kind, random):
    match kind:
        case "tennis":
            return random.choice([match, doubles])(
                random.choice(FORMATS), serve_chances=[0.66, 0.58], competition="Cup"
            )
        case "poker":
            return {"kind": "poker", "rules": "holdem"}
        case "dice":
            return {"kind": "dice"}
        case "ledger":
            return night(
                currency=random.choice(["EUR", "JPY"]), competition="Cup", date="2026-01-02"
            )
    dice, joker = random.choice(["fair", "manual"]), random.choice(["forced", "free", "none"])
    return {
        "kind": "yahtzee",
        "players": ["Ann", "Bea"][: random.randint(1, 2)],
        "dice": dice,
        "joker": joker,
    }


def command_for(kind, random):
    chance = random.random()
    if chance < 0.1:
        return UNDO
    if chance > 0.98:
        old, new = random.sample(["Ann", "Bea", "Cy", "Seat 1", "Seat 2"], 2)
        return {"type": "rename", "from": old, "to": new} if chance < 0.998 else {"type": "void"}
    dice = [random.choice([1, 1, 1, 1, 2, 3, 4, 5, 6]) for _ in range(5)]
    match kind:
        case "tennis" if chance < 0.25:
            return random.choice(ENDINGS if chance < 0.108 else CALLS)
        case "tennis":
            hows = [None, None, None, "ace", "double_fault", "winner", "unforced_error"]
            return point(random.randint(1, 2), random.choice(hows))
        case "poker" if chance < 0.13:
            return {"type": "close"}
        case "poker" if chance < 0.6:
            return {"type": "compare", "hands": [random.sample(NAMES, 5) for _ in range(2)]}
        case "poker":
            cards = random.sample(NAMES, 11)
            seats = [{"cards": cards[at : at + 2], "bet": random.randrange(99)} for at in (5, 7, 9)]
            seats[0]["ante"] = random.randrange(3)
            return {"type": "showdown", "board": cards[:5], "seats": seats}
        case "ledger":
            return _of_a_night(random)
        case "yahtzee" if chance < 0.5:
            return {"type": "score", "box": random.choice(BOXES)}
    return random.choice([{"type": "roll"}, {"type": "roll", "dice": dice}])


def _of_a_night(random):
    player = {"player": random.choice(["Ann", "ann", "Bea", "Cy", "Seat 1", "Seat 2"])}
    one, other = (f"{random.randrange(40)}{random.choice(['', '', '.05'])}" for _ in range(2))
    return random.choice(
        [
            *[{"type": "buy_in", "amount": one} | player] * 4,
            *[{"type": "cash_out", "amount": one} | player] * 3,
            {"type": "totals", "bought_in": one, "cashed_out": other} | player,
            {"type": "remove"} | player,
            {"type": "close", "share": random.choice([None, "equally", "winners"])},
            {"type": "reopen"},
            {
                "type": "amend",
                "currency": random.choice(["USD", "JPY"]),
                "title": str(random.random()),
            },
        ]
    )


def play_at_random(kind, random, length):
    """Yields the story and the command after each one that was accepted."""
    story = given(opening_for(kind, random))
    yield story, None
    for _ in range(length):
        command = command_for(kind, random)
        with suppress(Malformed, Refused):
            yield story.when(command), command


randoms = st.randoms(use_true_random=True)
