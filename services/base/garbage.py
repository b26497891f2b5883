"""Python's collector, which stops every thread for as long as it has objects to look at."""

import gc


def collect_seldom() -> None:
    """Exempt all that is imported by now. A fold makes millions of tuples, and no cycles."""
    gc.freeze()
    gc.set_threshold(50_000)
