"""Each player's totals, by kind of game."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from scorelog.domain.players import Player, identity_of, is_player_id
from scorelog.domain.poker.table import Table
from scorelog.domain.projection import PlayedGame, Projection
from scorelog.domain.tennis.formats import SINGLE_GAME
from scorelog.domain.tennis.match import Match
from scorelog.domain.tennis.sides import SIDES, leader
from scorelog.domain.tennis.stats import SideStats, stats
from scorelog.domain.yahtzee.table import Table as Cards
from scorelog.domain.yahtzee.view import winners
from scorelog.plugins.ledger.winnings import nets_of
from scorelog.plugins.records.players import keys_of

Figures = dict[str, Any]
Career = dict[str, Figures]

_MAXIMA = ("best", "longest_run")
_KEPT = {"points": "points_won", "aces": "aces", "serves": "first_serve_points"}


def in_tennis(match: Match) -> Iterator[tuple[Player, Figures]]:
    """A match counts once it has a winner. In doubles, each partner has the side's figures."""
    if match.winner is None or match.status == "walkover":
        return
    sets = () if match.score.format == SINGLE_GAME else match.score.sets
    kept = stats(match)
    for side, team, counts in zip(SIDES, match.opened.sides, kept.match, strict=True):
        won = [leader(done.games) == side for done in sets]
        tiebreaks = [leader(done.games) == side for done in match.score.tiebreaks]
        figures = {
            "matches": 1,
            "wins": int(match.winner == side),
            "losses": int(match.winner != side),
            "sets": [won.count(True), won.count(False)],
            "tiebreaks": [tiebreaks.count(True), tiebreaks.count(False)],
            **counts.model_dump(exclude={*kept.unrecorded}),
            "matches_with": {
                what: int(name not in kept.unrecorded) for what, name in _KEPT.items()
            },
        }
        yield from ((player, figures) for player in team)


def in_yahtzee(table: Cards) -> Iterator[tuple[Player, Figures]]:
    """A game counts once every card is full."""
    if not table.turns_left:
        best = winners(table) if len(table.cards) > 1 else []
        seats = zip(table.opened.players, table.cards, strict=True)
        for seat, (player, card) in enumerate(seats, 1):
            record = {
                "wins": int(best == [seat]),
                "losses": int(bool(best) and seat not in best),
                "ties": int(len(best) > 1 and seat in best),
            }
            yield player, {"games": 1, "points": card.total, "best": card.total, **record}


def in_poker(table: Table) -> Iterator[tuple[Player, Figures]]:
    hands = dict(table.hands)
    for player, chips in table.totals:
        yield player, {"hands": hands[player], "net_chips": chips}


def of_a_night(game: PlayedGame) -> dict[str, Career]:
    """A night counts once it is closed, and each currency has a sum of its own."""
    return {
        key: {"ledger": {"nights": 1, "net": {game.state.currency.code: str(net)}}}
        for id, (name, net) in nets_of(game).items()
        for key in keys_of(Player(name=name, id=id if is_player_id(id) else None))
    }


_FIGURES: dict[str, Any] = {"tennis": in_tennis, "yahtzee": in_yahtzee, "poker": in_poker}


def contribute(game: PlayedGame) -> dict[str, Career]:
    if game.kind == "ledger":
        return of_a_night(game)
    parts: dict[str, Career] = {}
    if game.standing.won and identity_of(*game.standing.won) == identity_of(*game.standing.lost):
        return parts  # Nobody has a career against themselves.
    for player, figures in _FIGURES[game.kind](game.state):
        for key in keys_of(game.who(player)):
            parts[key] = evolve(parts.get(key, {}), {game.kind: figures})
    return parts


def evolve(career: Career, part: Career) -> Career:
    [(kind, figures)] = part.items()
    if before := career.get(kind):
        figures = before | {n: _combined(n, before.get(n), more) for n, more in figures.items()}
    return career | {kind: figures}


def _combined(name: str, before: Any, more: Any) -> Any:
    if before is None:
        return more
    if isinstance(more, dict):
        return before | {what: _combined(what, before.get(what), it) for what, it in more.items()}
    if isinstance(more, str):
        return str(Decimal(before) + Decimal(more))
    if isinstance(more, list):
        return [one + other for one, other in zip(before, more, strict=True)]
    return max(before, more) if name in _MAXIMA else before + more


def view(career: Career) -> Career:
    """A figure that no match recorded is null, and not 0."""
    if played := career.get("tennis"):
        career["tennis"] = played | {name: played.get(name) for name in SideStats.model_fields}
    if played := career.get("yahtzee"):
        career["yahtzee"] = played | {"average": played["points"] / played["games"]}
    return career


CAREERS = Projection(
    name="careers",
    kinds=[*_FIGURES, "ledger"],
    contribute=contribute,
    initial={},
    evolve=evolve,
    view=view,
    in_any_order=True,
    by_player=True,
    keys_are_names=True,
    revision=5,
)
