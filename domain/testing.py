"""Testing a game or a projection with no server: given, when, then."""

import json
import re
from collections.abc import Iterable, Mapping
from random import Random
from typing import Any, Self

from scorelog.domain.errors import Malformed, Refused
from scorelog.domain.game import Context, Fact, Game, Standing
from scorelog.domain.history import History
from scorelog.domain.messages import parse
from scorelog.domain.players import Player
from scorelog.domain.projection import PlayedGame, Projection, as_served


class Story:
    """One game, played through the same `History` as in the service.

    `players` count as registered under their ids, and `seed` fixes the game's randomness.
    """

    def __init__(
        self,
        game: Game[Any],
        opening: Mapping[str, object],
        players: Iterable[Player] = (),
        seed: int = 0,
    ) -> None:
        known = {player.id: player for player in players}
        self.game = game
        self.context = Context(
            Random(seed),
            lambda name: known.get(name, Player(name=name)),
            lambda: opened.sealed or "",
        )
        opened = game.open(parse(game.opening, opening), self.context)
        self.history = History.begin(game, opened)
        self.facts = [Fact(1, 1, opened)]

    def when(self, *commands: object) -> Self:
        """Play on. Each command, or list of them, is a request of its own."""
        for request in commands:
            parsed = self.game.parse_commands(request if isinstance(request, list) else [request])
            trial = self.history.fork()
            self.facts += trial.execute(parsed, self.context)
            self.history = trial
            self.game.open_moves(self.state)
        return self

    @property
    def state(self) -> Any:
        return self.history.state

    @property
    def view(self) -> dict[str, Any]:
        """The game's view, as the API would serve it."""
        return self.game.view(self.state).model_dump(mode="json")

    @property
    def standing(self) -> Standing:
        return self.game.standing(self.state)

    def then(self, **expected: object) -> Self:
        """Require these fields of the view to have these values."""
        view = self.view
        found = {name: view[name] for name in expected}
        if found != expected:
            raise AssertionError(f"The view has {found}, not {expected}.")
        return self

    def refuses(self, command: object, because: str) -> Self:
        """Require a refusal that has the code `because`, or a message in which it is found."""
        before = self.view
        try:
            self.when(command)
        except (Malformed, Refused) as refusal:
            if refusal.code != because and not re.search(because, str(refusal)):
                raise AssertionError(f"It was refused with {refusal.code}: {refusal}") from None
        else:
            raise AssertionError(f"{command} was accepted.")
        if self.view != before:
            raise AssertionError("The refused command changed the state in place.")
        return self


def given(
    game: Game[Any], opening: Mapping[str, object], *commands: object, **options: Any
) -> Story:
    """Open a game, and play `commands` in it. `options` are those of `Story`."""
    return Story(game, opening, **options).when(*commands)


def project(projection: Projection, *stories: Story) -> dict[str, Any]:
    """Return what a service would serve under each key, had it stored these games in this order.

    A game with no date of its own counts as played after every game that has one.
    """
    games = [
        PlayedGame(f"game-{n}", story.game, story.state, "9999-12-31", story.facts.copy)
        for n, story in enumerate(stories, 1)
        if projection.reads(story.game.kind)
        and not (story.history.voided or story.standing.simulated)
    ]
    values: dict[str, str] = {}
    shown = {}
    for game in sorted(games, key=projection.order_of):
        for key, part in projection.parts_of(game).items():
            values[key], shown[key] = projection.fold([part], values.get(key))
    served = (as_served(key, shown[key].encode()) for key in sorted(shown))
    return {key: json.loads(view) for key, view in served}
