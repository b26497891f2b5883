"""What a benchmark reports, and the table that is made of several runs."""

import time
from collections.abc import Callable, Sequence
from statistics import median
from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    value: float
    at_least: float | None = None
    at_most: float | None = None


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def row(runs: Sequence[Figure]) -> str:
    """A ratio is taken within each run, so its median need not be the ratio of the medians."""
    name, _, at_least, at_most = runs[0]
    values = [run.value for run in runs]
    middle, mark = median(values), ""
    if at_least is not None:
        mark = f"at least {_number(at_least)}: {'met' if middle >= at_least else '**missed**'}"
    if at_most is not None:
        mark = f"at most {_number(at_most)}: {'met' if middle <= at_most else '**missed**'}"
    spread = f"{_number(min(values))} to {_number(max(values))}"
    return f"| {name} | {_number(middle)} | {spread} | {mark} |"


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
