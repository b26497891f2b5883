"""Scoring a match from the keyboard: from the words that are typed to a command."""

from scorelog.cli.prompts import no_such_key

KEYS = """\
1, 2 point for that side   1 w, 2 e ... by a winner, or by an error
a ace   f fault   d double fault   server SIDE [PLAYER]   receivers SIDE PLAYER
warning, point, game SIDE (penalties)   retire, walkover, default SIDE
suspend   resume   abandon   correct 6-4 3-2 [at 30-15]   result 6-4 6-3 [ret SIDE]"""


def command_for(words: list[str], server: int) -> dict[str, object]:
    hows = {"w": "winner", "e": "unforced_error"}
    match [int(word) if word in ("1", "2") else word for word in words]:
        case [int(side)]:
            return {"type": "point", "winner": side}
        case [int(side), "w" | "e" as how]:
            return {"type": "point", "winner": side, "how": hows[str(how)]}
        case ["a"]:
            return {"type": "point", "winner": server, "how": "ace"}
        case ["d"]:
            return {"type": "point", "winner": 3 - server, "how": "double_fault"}
        case ["f"]:
            return {"type": "fault"}
        case ["server", int(side), *player] if len(player) <= 1:
            return {"type": "server", "side": side, "player": player[0] if player else None}
        case ["receivers", int(side), int(player)]:
            return {"type": "receivers", "side": side, "deuce_court": player}
        case ["warning" | "point" | "game" as penalty, int(side)]:
            return {"type": "penalty", "side": side, "penalty": penalty}
        case ["retire" | "walkover" | "default" as ending, int(side)]:
            return {"type": ending, "side": side}
        case ["suspend" | "resume" | "abandon" as change]:
            return {"type": change}
        case ["correct", *_] if len(words) > 1:
            score, _, points = " ".join(["", *words[1:]]).partition(" at ")
            return correction(score.strip() or None, points or None)
        case ["result", *_, int(side)] if len(words) > 2:
            return {"type": "result", "score": " ".join(words[1:-1]), "retired": side}
        case ["result", *_]:
            return {"type": "result", "score": " ".join(words[1:])}
    raise no_such_key(words)


def correction(score: str | None, points: str | None) -> dict[str, object]:
    given = {} if points is None else {"points": points.split("-")}
    return {"type": "correct", "score": score, **given}
