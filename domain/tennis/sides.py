"""The two sides of a match, and values that come one a side."""

from typing import Annotated, TypeVar

from pydantic import Field

T = TypeVar("T")

Side = Annotated[int, Field(strict=True, ge=1, le=2)]
Pair = tuple[int, int]
SIDES = (1, 2)


def other(side: Side) -> Side:
    return 3 - side


def plus_one(pair: Pair, side: Side) -> Pair:
    return (pair[0] + 1, pair[1]) if side == 1 else (pair[0], pair[1] + 1)


def replacing(pair: tuple[T, T], side: Side, value: T) -> tuple[T, T]:
    return (value, pair[1]) if side == 1 else (pair[0], value)


def leader(pair: Pair) -> Side:
    return 1 if pair[0] > pair[1] else 2
