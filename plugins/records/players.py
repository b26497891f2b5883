"""The keys under which a player's records are found."""

from scorelog.domain.players import Player


def keys_of(player: Player) -> list[str]:
    """The name, and a registered player's id too."""
    return [player.name, player.id] if player.id else [player.name]
