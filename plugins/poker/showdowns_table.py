"""The table with a row for each seat of each showdown."""

from collections.abc import Iterator

from scorelog.domain.poker.cards import names
from scorelog.domain.poker.messages import CardsShown
from scorelog.domain.poker.table import payouts_of
from scorelog.domain.projection import PlayedGame
from scorelog.plugins import DataTable
from scorelog.services.tables.rows import Row


def rows_of(game: PlayedGame) -> Iterator[Row]:
    rules, people = game.state.rules, game.state.people
    showdowns = (event for event in game.events if isinstance(event, CardsShown))
    for number, shown in enumerate(showdowns, 1):
        paid = zip(shown.seats, payouts_of(rules, shown), strict=True)
        for place, (seat, payout) in enumerate(paid, 1):
            player = seat.player if seat.player.id else people[game.state.key_of(seat.player.name)]
            yield {
                "rules": rules.name,
                "showdown": number,
                "board": " ".join(names(shown.board)),
                "seat": place,
                "player": game.who(player).name,
                "cards": " ".join(names(seat.cards)),
                "folded": seat.folded,
                "bet": seat.bet,
                "payout": payout,
                "net": payout - seat.bet - seat.ante,
                "ante": seat.ante,
            }


SHOWDOWNS = DataTable(
    name="showdowns",
    kinds=["poker"],
    columns={
        "rules": "text",
        "showdown": "integer",
        "board": "label",
        "seat": "integer",
        "player": "text",
        "cards": "label",
        "folded": "boolean",
        **dict.fromkeys(("bet", "payout", "net", "ante"), "integer"),
    },
    rows=rows_of,
)
