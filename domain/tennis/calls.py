"""What the umpire says."""

from scorelog.domain.tennis.formats import SINGLE_GAME
from scorelog.domain.tennis.match import Match
from scorelog.domain.tennis.scoreboard import is_deciding_point
from scorelog.domain.tennis.sides import leader, other

_POINTS = ("Love", "Fifteen", "Thirty", "Forty")
_SETS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


def call(match: Match) -> str:
    score = match.score
    if match.winner is not None:
        winner, loser = match.name(match.winner), match.name(other(match.winner))
        if match.status == "walkover":
            return f"Walkover, {winner} wins"
        if match.status != "completed":
            return f"{loser} {match.status}. Game, set and match {winner}"
        return f"Game {winner}" if score.format == SINGLE_GAME else f"Game, set and match {winner}"
    if match.status == "abandoned":
        return "Match abandoned"
    if match.status == "suspended":
        return "Play is suspended"
    if match.second_serve:
        return "Second serve"
    if any(score.points):
        return _in_tiebreak(match) if score.in_tiebreak else _in_game(match)
    return _between_games(match)


def _between_games(match: Match) -> str:
    score = match.score
    if match.last_winner is None:
        return "Love-All"
    won = "Game" if any(score.games) else f"Game and {_SETS[len(score.sets) - 1]} set"
    tiebreak = ". Tiebreak" if score.in_tiebreak else ""
    return f"{won} {match.name(match.last_winner)}{tiebreak}"


def _in_game(match: Match) -> str:
    """The server's points are called first."""
    score = match.score
    server, receiver = score.points if score.server == 1 else reversed(score.points)
    if is_deciding_point(score):
        return "Deuce. Deciding point, receiver's choice"
    if server == receiver:
        return "Deuce" if server >= 3 else f"{_POINTS[server]}-All"
    if max(server, receiver) > 3:
        return f"Advantage {match.name(leader(score.points))}"
    return f"{_POINTS[server]}-{_POINTS[receiver]}"


def _in_tiebreak(match: Match) -> str:
    """The leader's points are called first."""
    points = match.score.points
    if points[0] == points[1]:
        return f"{points[0]}-All"
    return f"{max(points)}-{min(points)} {match.name(leader(points))}"
