"""A match as the scoreboard shows it."""

import datetime

from pydantic import Field

from scorelog.domain.game import Standing
from scorelog.domain.messages import Value, View
from scorelog.domain.players import Player
from scorelog.domain.rounds import round_named
from scorelog.domain.tennis import scoreboard
from scorelog.domain.tennis.calls import call
from scorelog.domain.tennis.events import Partner
from scorelog.domain.tennis.match import Match, Status
from scorelog.domain.tennis.odds import win_probability
from scorelog.domain.tennis.scoreboard import Court, Stake
from scorelog.domain.tennis.sides import Pair, Side, other, replacing
from scorelog.domain.tennis.stats import Stats, stats


class SetView(Value):
    games: Pair
    tiebreak: Pair | None


class Penalties(Value):
    warnings: Pair
    points: Pair
    games: Pair


class Order(Value):
    """What it takes, besides the score, to tell who will serve and receive."""

    next_to_serve: tuple[Partner, Partner] = Field(description="When each side next opens a game.")
    deuce_court: tuple[Partner, Partner]
    odd_games: bool = Field(description="Whether one pair has served a game more than the other.")
    tiebreak_opener: Side | None = Field(description="If a point of this tiebreak was scored.")


class MatchView(View):
    players: tuple[str, str] = Field(description="Each side's name.")
    sides: tuple[tuple[Player, ...], tuple[Player, ...]]
    format: str
    title: str | None
    date: datetime.date | None
    competition: str | None = None
    group: str | None = None
    round: str | None = None
    simulated: bool = False
    status: Status
    winner: Side | None
    score: str = Field(description="The sets, from side 1's view.")
    sets: list[SetView] = Field(description="The finished sets.")
    games: Pair = Field(description="In this set; once the match is won, in the last.")
    points: tuple[str, str]
    tiebreak: bool
    call: str
    last_winner: Side | None = Field(description="Who won the latest point or game.")
    server: Side
    serving_player: Partner
    receiving_player: Partner | None = Field(description="Null while a doubles pair may choose.")
    court: Court
    second_serve: bool
    change_ends: bool
    at_stake: list[Stake]
    penalties: Penalties
    stats: Stats
    serve_chances: tuple[float, float]
    win_probability: float = Field(description="Side 1's.")
    order: Order | None = None


def view(match: Match) -> MatchView:
    opened, score = match.opened, match.score
    in_play = not match.finished
    warnings, points, games = match.penalties
    return MatchView(
        summary=_summary(match),
        players=(match.name(1), match.name(2)),
        sides=opened.sides,
        format=opened.format,
        title=opened.title,
        date=opened.date,
        competition=opened.competition,
        group=opened.group,
        round=opened.round,
        simulated=bool(opened.simulated),
        status=match.status,
        winner=match.winner,
        score=str(score),
        sets=[SetView(games=done.games, tiebreak=done.tiebreak) for done in score.sets],
        games=scoreboard.shown_games(score),
        points=scoreboard.shown_points(score),
        tiebreak=score.in_tiebreak,
        call=call(match),
        last_winner=match.last_winner,
        server=score.server,
        serving_player=match.serving_partner if match.is_doubles else 1,
        receiving_player=_receiving_partner(match) if match.is_doubles else 1,
        court=scoreboard.court(score),
        second_serve=in_play and match.second_serve,
        change_ends=in_play and not match.second_serve and scoreboard.is_change_of_ends(score),
        at_stake=scoreboard.at_stake(score) if in_play else [],
        penalties=Penalties(warnings=warnings, points=points, games=games),
        stats=stats(match),
        serve_chances=opened.serve_chances,
        win_probability=chance_of_side_1(match),
        order=Order(
            next_to_serve=match.next_to_serve,
            deuce_court=match.deuce_court,
            odd_games=match.odd_games,
            tiebreak_opener=match.tiebreak_opener,
        ),
    )


def chance_of_side_1(match: Match) -> float:
    if match.winner is not None:
        return float(match.winner == 1)
    return win_probability(match.score, match.opened.serve_chances)


def standing(match: Match) -> Standing:
    opened = match.opened
    sides = opened.sides
    players = (*sides[0], *sides[1])
    winner = match.winner
    return Standing(
        match.finished,
        players,
        won=sides[winner - 1] if winner else (),
        lost=sides[other(winner) - 1] if winner else (),
        unplayed=match.status == "walkover",
        date=opened.date,
        round=round_named(opened.round).order,
        title=opened.title,
        competition=opened.competition,
        partners=sides if match.is_doubles else (),
        simulated=bool(opened.simulated),
        scores=_counted(match),
        score=_final_score(match) if match.finished else None,
        loosely_dated=match.amended or not opened.date,
        walkover={"sets": match.score.format.sets_to_win},
    )


def _counted(match: Match) -> dict[str, Pair]:
    """A match that was given up counts as straight sets, and its games for nobody."""
    score, sets, games = match.score, (0, 0), (0, 0)
    if match.winner and match.status != "completed":
        sets = replacing(sets, match.winner, score.format.sets_to_win)
    elif match.winner:
        one, two = zip(*(done.games for done in score.sets), strict=True)
        sets, games = score.sets_won, (sum(one), sum(two))
    return {"sets": sets, "games": games}


def _final_score(match: Match) -> str:
    ending = {"retired": "ret.", "defaulted": "def.", "walkover": "w/o", "abandoned": "abd"}
    return f"{match.score} {ending.get(match.status, '')}".strip()


def _receiving_partner(match: Match) -> Partner | None:
    in_deuce_court = match.deuce_court[other(match.score.server) - 1]
    by_court = {"deuce": in_deuce_court, "ad": other(in_deuce_court), "choice": None}
    return by_court[scoreboard.court(match.score)]


def _summary(match: Match) -> str:
    line = f"{match.name(1)} v {match.name(2)}: {match.score}"
    if match.status not in ("in_progress", "resumed", "completed"):
        line += f" ({match.status})"
    if match.opened.simulated:
        line += " (simulated)"
    if match.winner is not None:
        return f"{line}, won by {match.name(match.winner)}"
    return (
        line if match.finished else "{}, {}-{}".format(line, *scoreboard.shown_points(match.score))
    )
