"""The keys under which a player's records are found."""

from scorelog.domain.players import Player, name_key


def keys_of(player: Player) -> list[str]:
    """The name, and a registered player's id too."""
    return [player.name, player.id] if player.id else [player.name]


def identity_of(*team: Player) -> str:
    """Return what a player or a pair is told apart by. Unregistered names may differ in case."""
    return " / ".join(sorted(player.id or name_key(player.name) for player in team))
