"""Text in a spreadsheet."""

import re


def as_cell(text: str) -> str:
    """So that a spreadsheet does not run a name like `=1+1`, or take `6-4` for a date."""
    return f"'{text}" if re.match(r"[-=+@'\t\r]|[0-9][-0-9/.:eE ]*$", text) else text
