"""The rules of the games: pure functions, usable as a library with no Redis."""

from scorelog import forwards

forwards.install()
