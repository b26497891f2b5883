"""Amounts of money, exact to a currency's smallest unit."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, BeforeValidator

from scorelog.plugins import Malformed

_AMOUNT = re.compile(r"[-\N{MINUS SIGN}]?(\d{1,12}([.,]\d{0,20})?|[.,]\d{1,20})", re.ASCII)


class Currency(NamedTuple):
    code: str
    decimals: int

    def exactly(self, amount: Decimal) -> Decimal:
        """Give an amount this currency's decimals. `1.000` may mean a thousand, and is refused."""
        exact = self.rounded(amount)
        if exact != amount or (amount.as_tuple().exponent == -3 and self.decimals < 3):
            raise Malformed(
                f"{amount:f} has more decimals than {self.code}, which has {self.decimals}.",
                code="too_many_decimals",
                given=f"{amount:f}",
                currency=self.code,
                decimals=self.decimals,
            )
        return exact

    def rounded(self, amount: Decimal) -> Decimal:
        return self.amount_of(round(amount.scaleb(self.decimals)))

    def units_in(self, amount: Decimal) -> int:
        return int(amount.scaleb(self.decimals))

    def amount_of(self, units: int) -> Decimal:
        return Decimal(units).scaleb(-self.decimals)


def currency_of(code: str) -> Currency:
    import iso4217  # Here, since only an opening needs its table.

    found = iso4217.Currency.__members__.get(code.strip().upper())
    if found is None or found.exponent is None:
        detail = f'"{code:.20}" is not a currency. Give its three letters, such as EUR or USD.'
        raise Malformed(detail, code="not_a_currency", given=code[:20])
    return Currency(found.code, found.exponent)


def shares_of(units: int, weights: Sequence[int]) -> list[int]:
    """Divide in proportion. The odd units go to the largest remainders, and then to the first."""
    parts = [divmod(abs(units) * weight, sum(weights)) for weight in weights]
    odd = abs(units) - sum(whole for whole, _ in parts)
    lucky = sorted(range(len(parts)), key=lambda at: -parts[at][1])[:odd]
    return [
        (whole + (at in lucky)) * (1 if units > 0 else -1) for at, (whole, _) in enumerate(parts)
    ]


def _amount_in(given: object) -> Decimal:
    text = f"{given:f}" if isinstance(given, Decimal) else str(given).strip()
    if not _AMOUNT.fullmatch(text):
        detail = f'"{text:.40}" is not an amount. Write it like 12.50, with up to twelve digits.'
        raise Malformed(detail, code="not_an_amount", given=text[:40])
    if not (text[0].isdigit() or text[0] in ".,"):
        raise Malformed(f"An amount cannot be negative, as {text} is.", code="negative_amount")
    return Decimal(text.replace(",", "."))


Amount = Annotated[Decimal, BeforeValidator(_amount_in, json_schema_input_type=str)]
CurrencyCode = Annotated[str, AfterValidator(lambda code: currency_of(code).code)]
