"""Squaring up: who pays whom, so that every balance comes to nothing."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import TypeVar

Who = TypeVar("Who", bound=Hashable)

MOST_SEARCHED = 16


def fewest_payments(balances: Mapping[Who, int]) -> list[tuple[Who, Who, int]]:
    """Return each payer, payee and amount. For up to 16 with a balance, no list is shorter.

    A circle of people whose balances cancel needs one payment fewer than it has people, so the
    fewest payments come from the most circles. An equal debt and claim are always one of those.
    """
    circles: list[list[Who]] = []
    rest: list[Who] = []
    for who in (who for who in balances if balances[who]):
        if opposite := [other for other in rest if balances[other] == -balances[who]][:1]:
            rest.remove(*opposite)
            circles.append([*opposite, who])
        else:
            rest.append(who)
    circles += _most_circles(rest, balances) if 5 < len(rest) <= MOST_SEARCHED else [rest]
    return [
        payment
        for circle in circles
        for payment in largest_first({who: it for who, it in balances.items() if who in circle})
    ]


def largest_first(balances: Mapping[Who, int]) -> Iterator[tuple[Who, Who, int]]:
    """Each payment squares somebody, so there is at least one fewer than there are people.

    Where the balances add up to more than nothing, that much stays owed.
    """
    owing = {who: -amount for who, amount in balances.items() if amount < 0}
    owed = {who: amount for who, amount in balances.items() if amount > 0}
    while owing and owed:
        equal = ((one, other) for one in owing for other in owed if owing[one] == owed[other])
        largest = max(owing, key=owing.__getitem__), max(owed, key=owed.__getitem__)
        payer, payee = next(equal, largest)
        amount = min(owing[payer], owed[payee])
        yield payer, payee, amount
        for left, who in ((owing, payer), (owed, payee)):
            left[who] -= amount
            if not left[who]:
                del left[who]


def _most_circles(people: Sequence[Who], balances: Mapping[Who, int]) -> Iterator[list[Who]]:
    """Split people into circles. A set of them is a number, with a bit for each who is in it."""
    import numpy as np  # Here, so that reading a game does not wait for it.

    sums = [0]
    for who in people:
        sums += [total + balances[who] for total in sums]
    cancels, sizes = np.array([not total for total in sums]), np.bitwise_count(range(len(sums)))
    bits = [1 << at for at in range(len(people))]
    circles_in = np.zeros(len(sums), dtype=np.int8)
    for size in range(1, len(people) + 1):
        sets = np.flatnonzero(sizes == size)
        circles_in[sets] = np.max([circles_in[sets & ~bit] for bit in bits], axis=0) + cancels[sets]

    left, circle = len(sums) - 1, []
    while left:
        bit = max((bit for bit in bits if left & bit), key=lambda bit: circles_in[left ^ bit])
        left ^= bit
        circle.append(people[bits.index(bit)])
        if cancels[left]:
            yield circle
            circle = []
