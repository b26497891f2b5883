"""What a receipt proves: one game's score, or a competition's tables and its winner."""

from collections.abc import Sequence

from scorelog.domain.competition.results import GameId, Result, tag_of
from scorelog.domain.competition.situation import Situation
from scorelog.domain.competition.view import view
from scorelog.services.base.streams import Category, id_of
from scorelog.services.verification.checking import StreamCheck, Verdict


def say_what_is_proved(checks: Sequence[StreamCheck], verdict: Verdict) -> None:
    """Add to a receipt's verdict what its streams show, or object to one that does not belong."""
    first = next((it for it in checks if Category.COMPETITION.holds(it.stream)), None)
    games = [check for check in checks if check is not first]
    if not first and len(games) != 1:
        verdict.object(f"A receipt holds one game, and this file has {len(games):,}.")
    for game in games if first else ():
        id = GameId.parse(game.stream)
        if not (first and id and id.tag == tag_of(id_of(first.stream))):
            verdict.object(f'"{game.stream}" is no game of the competition in this receipt.')
    if verdict.ok:
        main = first or games[0]
        score = _worked_out(first, games, verdict) if first else main.summary
        where = f"{'competition' if first else 'game'} {id_of(main.stream)}, version {main.version}"
        verdict.proves = f"{score or f'A game of {main.kind}'} ({where}, hash {main.hash.hex()})"


def _worked_out(own: StreamCheck, games: Sequence[StreamCheck], verdict: Verdict) -> str:
    assert own.retrace
    history = own.retrace.history
    assert history
    if any(game.lacks_plugin for game in games):
        return f"{own.summary}, whose tables cannot be worked out without its game's plug-in"
    situation = Situation(id_of(own.stream), history.state, map(_result_of, games))
    shown = verdict.competition = view(situation, history.version, history.voided)
    outcome = (
        f"won by {shown.winner}" if shown.winner else "finished" if shown.finished else "in play"
    )
    return f"{own.summary}: {outcome}"


def _result_of(game: StreamCheck) -> Result:
    id, retrace = GameId.parse(game.stream), game.retrace
    assert id
    assert retrace
    assert retrace.history
    return Result.of(id, retrace.history, game.opened_at, lambda: retrace.first_state)
