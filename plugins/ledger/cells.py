"""Amounts as spreadsheets write them: `1.234,50`, `$1,234.50`, `20 €` or `(30.00)`."""

import re
from collections.abc import Iterable
from decimal import Decimal

from scorelog.plugins import Malformed

_SIGNS = {"€": "EUR", "$": "USD", "£": "GBP"}
_UNIT = re.compile(
    r"[A-Z]{0,2}\$|[€£¥₹]|^[A-Z]{3}(?= ?[-+\d])|(?<=[\d ])[A-Z]{3}$"
    r"|(?<![A-Za-z])(kr|Fr|zł|Kč|Ft)\b\.?"
)
_DASHES = str.maketrans("\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}", "---", " '’")
_TOO_MUCH = Decimal(10**12)
_NOISE = 9
"""From so many decimals on, they are what a spreadsheet's floating point has left."""


def currency_in(cell: str) -> str | None:
    unit = _UNIT.search(cell)
    return unit and (unit[0] if re.fullmatch("[A-Z]{3}", unit[0]) else _SIGNS.get(unit[0]))


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """Return the marks that some amount shows to be decimal, by not having three digits after."""
    return {found[1] for cell in cells if (found := re.search(r"([.,])\d\d?\D*$", cell))}


def amount_in(cell: str, marks: set[str]) -> Decimal | None:
    """Read a cell. A mark before three digits groups thousands, unless it is one of `marks`."""
    text = re.sub(r"^\((.*)\)$", r"-\1", _UNIT.sub("", cell).translate(_DASHES))
    if text in ("", "-"):
        return None
    if re.fullmatch(r"-?\d[.,]?\d{0,20}E[-+]?\d\d?", text, re.IGNORECASE):
        return (
            round(Decimal(text.replace(",", ".")).min(_TOO_MUCH).max(-_TOO_MUCH), 6).normalize() + 0
        )
    grouped = re.fullmatch(r"([-+]?[1-9]\d{0,2}([.,])\d{3}(?:\2\d{3})*)((?!\2)[.,]\d+)?", text)
    if grouped and (grouped[3] or grouped[2] not in marks):
        text = grouped[1].replace(grouped[2], "") + (grouped[3] or "")
    found = re.fullmatch(r"([-+]?\d{1,12})(?:[.,](\d{0,20}|-))?", text, re.ASCII)
    if not found:
        detail = f'"{cell:.40}" is not an amount. Write it like 12.50.'
        raise Malformed(detail, code="not_an_amount", given=cell[:40])
    decimals = (found[2] or "").strip("-")
    amount = Decimal(f"{found[1]}.{decimals}")
    return (round(amount, 6) if len(decimals) >= _NOISE else amount).normalize() + 0
