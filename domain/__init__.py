"""The rules of the games: pure functions, usable as a library with no Redis."""
