"""Text in a spreadsheet."""

import re


def as_cell(text: str) -> str:
    """Escape text, so that a spreadsheet neither runs `=1+1` nor takes `6-4` for a date."""
    return f"'{text}" if re.match(r"[-=+@'\t\r]|[0-9][-0-9/.:eE ]*$", text) else text
