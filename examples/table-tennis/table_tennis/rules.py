"""A game goes to eleven points, with a lead of two. The serve changes after every second point."""

from collections.abc import Sequence
from typing import NamedTuple

from scorelog.plugins import Context, Event, Game, Move, Player, Refused, Standing, View
from table_tennis.messages import MatchOpened, OpenMatch, RallyWon, Retire, Retired, ScoreRally

Score = tuple[int, int]


class Match(NamedTuple):
    players: tuple[Player, Player]
    best_of: int
    played: tuple[Score, ...] = ()
    """The points of each game that is over."""
    points: Score = (0, 0)
    retired: int | None = None

    @property
    def games(self) -> Score:
        first = sum(one > two for one, two in self.played)
        return first, len(self.played) - first

    @property
    def winner(self) -> int | None:
        if self.retired:
            return 3 - self.retired
        return next(
            (side for side, won in enumerate(self.games, 1) if won > self.best_of / 2), None
        )

    @property
    def server(self) -> Player:
        """From ten all the serve changes after every point. The sides begin games in turn."""
        rallies = sum(self.points)
        return self.players[(len(self.played) + (rallies if rallies >= 20 else rallies // 2)) % 2]

    @property
    def score(self) -> str:
        games = [*self.played, *[self.points] * (any(self.points) or not self.played)]
        return " ".join(f"{one}-{two}" for one, two in games) + " retired" * bool(self.retired)


class MatchView(View):
    players: tuple[str, str]
    games: Score
    points: Score
    serving: str | None


def open_match(opening: OpenMatch, context: Context) -> MatchOpened:
    one, two = map(context.player, opening.players)
    return MatchOpened(kind=opening.kind, players=(one, two), best_of=opening.best_of)


def decide(match: Match, command: ScoreRally | Retire, context: Context) -> list[Event]:
    if match.winner:
        raise Refused("The match is over. Undo takes its last rally back.", code="game_over")
    if isinstance(command, Retire):
        return [Retired(side=command.side)]
    return [RallyWon(winner=command.winner)]


def evolve(match: Match, event: RallyWon | Retired) -> Match:
    if isinstance(event, Retired):
        return match._replace(retired=event.side)
    one, two = match.points[0] + (event.winner == 1), match.points[1] + (event.winner == 2)
    if max(one, two) >= 11 and abs(one - two) >= 2:
        return match._replace(played=(*match.played, (one, two)), points=(0, 0))
    return match._replace(points=(one, two))


def redo(match: Match, events: Sequence[Event]) -> Sequence[Event]:
    match events[0]:
        case RallyWon(winner=winner):
            return decide(match, ScoreRally(winner=winner), Context.recalling())
        case Retired(side=side):
            return decide(match, Retire(side=side), Context.recalling())
    return events


def view(match: Match) -> MatchView:
    one, two = (player.name for player in match.players)
    return MatchView(
        summary=f"{one} v {two}: {match.score}",
        players=(one, two),
        games=match.games,
        points=match.points,
        serving=None if match.winner else match.server.name,
    )


def moves(match: Match) -> list[Move]:
    one, two = (player.name for player in match.players)
    rallies = [Move(one, ScoreRally(winner=1)), Move(two, ScoreRally(winner=2))]
    return [] if match.winner else [*rallies, Move("Retire", Retire)]


def standing(match: Match) -> Standing:
    ones, twos = zip(*match.played, match.points, strict=True)
    return Standing(
        finished=bool(match.winner),
        players=match.players,
        won=[match.players[match.winner - 1]] if match.winner else [],
        lost=[match.players[2 - match.winner]] if match.winner else [],
        scores={"games": match.games, "rallies": (sum(ones), sum(twos))},
        score=match.score,
        walkover={"games": match.best_of // 2 + 1},
    )


GAME = Game(
    opening=OpenMatch,
    opened=MatchOpened,
    commands=ScoreRally | Retire,
    events=RallyWon | Retired,
    state=Match,
    open=open_match,
    initial=lambda opened: Match(opened.players, opened.best_of),
    decide=decide,
    evolve=evolve,
    view=view,
    standing=standing,
    redo=redo,
    moves=moves,
)
