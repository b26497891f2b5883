"""A competition: leagues, knockouts, and groups that lead to a knockout, of any two-sided game.

Its stream holds only what the organiser decided, and results stay in the games' own streams.
A `Situation` derives the fixtures, the tables and who advances from the two.
"""

from scorelog.domain.competition import commands, decisions, events, planning, redoing, state
from scorelog.domain.game import Game, Standing
from scorelog.domain.messages import View

COMPETITION = Game(
    opening=commands.OpenCompetition,
    opened=events.CompetitionOpened,
    commands=commands.CompetitionCommand,
    events=events.CompetitionEvent,
    state=state.Competition,
    open=planning.open_competition,
    initial=state.initial,
    decide=decisions.decide,
    evolve=state.evolve,
    view=lambda competition: View(summary=competition.name),
    standing=lambda competition: Standing(players=competition.players()),
    redo=redoing.redo,
)
