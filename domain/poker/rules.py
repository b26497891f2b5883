"""A rule set is data: the deck, the deal, and how hands rank for high and for low."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from scorelog.domain.errors import Malformed, choose_from
from scorelog.domain.messages import Value, parse
from scorelog.domain.players import Name
from scorelog.domain.poker.cards import NAMES, RANKS, Card, rank_of

Category = Literal[
    "straight_flush",
    "four_of_a_kind",
    "full_house",
    "flush",
    "straight",
    "three_of_a_kind",
    "two_pair",
    "pair",
    "high_card",
]
CATEGORIES: tuple[Category, ...] = get_args(Category)
DEFAULT_RULES = "aces-high"

_SHIPPED = resources.files("scorelog.domain.poker") / "rulesets"


def _deck(text: str) -> str:
    ranks = "".join(text.upper().replace("10", "T").replace(",", " ").split())
    if len(ranks) < 5 or len(set(ranks)) < len(ranks) or not set(ranks) <= set(RANKS):
        raise Malformed(
            f'A deck is five or more different ranks out of "{RANKS}".',
            code="not_a_deck",
            deck=text,
        )
    return "".join(sorted(ranks, key=RANKS.index))


class Ranking(Value):
    order: tuple[Category, ...] = Field(description="From the highest category down.")
    aces: Literal["high", "low", "both"] = Field(description="both: high, or low in a straight.")
    straights_and_flushes: bool = True

    @model_validator(mode="after")
    def _lists_each_category_once(self) -> Self:
        for category in CATEGORIES:
            optional = "straight" in category or "flush" in category
            wanted = int(self.straights_and_flushes or not optional)
            if self.order.count(category) < wanted:
                raise Malformed(
                    f'The order omits "{category}".', code="category_missing", category=category
                )
            if self.order.count(category) > wanted:
                raise Malformed(
                    f'The order lists "{category}" too often.',
                    code="category_repeated",
                    category=category,
                )
        return self


class LowRanking(Ranking):
    """The lowest hand wins."""

    qualifier: Annotated[str, Field(pattern=f"^[{RANKS}]$")] | None = Field(
        default=None, description="A low needs five different ranks, none above this one."
    )


class RuleSet(Value):
    name: Name = "custom"
    deck: Annotated[str, AfterValidator(_deck)] = RANKS
    hole_cards: int = Field(default=5, ge=1, le=7)
    board_cards: int = Field(default=0, ge=0, le=5)
    must_use: int | None = Field(default=None, ge=1, le=5, description="Hole cards that must play.")
    high: Ranking | None = None
    low: LowRanking | None = None

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if self.high is None and (self.low is None or self.low.qualifier):
            raise Malformed(
                "Rules need a [high] ranking, or a [low] one with no qualifier.",
                code="ranking_missing",
            )
        if self.must_use is None:
            if not 5 <= self.hole_cards + self.board_cards <= 7:
                raise Malformed(
                    "Without must_use, hole and board cards add up to five to seven.",
                    code="wrong_deal_size",
                    count=self.hole_cards + self.board_cards,
                )
        elif self.must_use > self.hole_cards or self.must_use + self.board_cards < 5:
            raise Malformed(
                "These hole and board cards cannot make five with that must_use.",
                code="must_use_impossible",
                must_use=self.must_use,
            )
        return self

    @property
    def rankings(self) -> list[Ranking]:
        """High before low. The first decides a plain comparison."""
        return [ranking for ranking in (self.high, self.low) if ranking]

    @property
    def cards(self) -> list[Card]:
        return [card for card, name in enumerate(NAMES) if name[0] in self.deck]

    def require_in_deck(self, cards: Sequence[Card]) -> None:
        for card in cards:
            if RANKS[rank_of(card)] not in self.deck:
                raise Malformed(
                    f"{NAMES[card]} is not in the deck of {self.name} ({self.deck}).",
                    code="card_not_in_deck",
                    card=NAMES[card],
                    deck=self.deck,
                )

    def require_hole_cards(self, cards: Sequence[Card], whose: str) -> None:
        if len(cards) != self.hole_cards:
            raise Malformed(
                f"Under {self.name} a player holds {self.hole_cards} cards, "
                f"but {whose} has {len(cards)}.",
                code="wrong_hole_cards",
                player=whose,
                count=len(cards),
                needed=self.hole_cards,
            )

    def require_board(self, cards: Sequence[Card], *, complete: bool) -> None:
        if len(cards) > self.board_cards or (complete and len(cards) < self.board_cards):
            hint = "" if self.board_cards else " For shared cards, use holdem or omaha."
            raise Malformed(
                f"Under {self.name} the board has {self.board_cards} cards, "
                f"not {len(cards)}.{hint}",
                code="wrong_board_size",
                count=len(cards),
                needed=self.board_cards,
            )


def shipped_rules() -> list[str]:
    return sorted(file.name.removesuffix(".toml") for file in _SHIPPED.iterdir())


@cache
def rule_set(name: str) -> RuleSet:
    if name not in shipped_rules():
        raise Malformed(
            f'There are no rules "{name}". {choose_from(name, shipped_rules())}',
            code="unknown_rules",
            given=name,
            known=shipped_rules(),
        )
    return rules_from_toml((_SHIPPED / f"{name}.toml").read_text(encoding="utf-8"))


def rules_in(file: Path) -> RuleSet:
    """Read a rule set from a TOML file, which by that format's rule is in UTF-8."""
    try:
        return rules_from_toml(file.read_text(encoding="utf-8-sig"))
    except UnicodeError:
        raise Malformed(f"{file} is not text in UTF-8. Save it so.", code="not_text") from None
    except Malformed as error:
        raise error.reworded(f"{file}: {error}") from None


def rules_from_toml(text: str) -> RuleSet:
    try:
        return parse(RuleSet, tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise Malformed(
            f"The rules are not valid TOML: {error}.", code="not_toml", cause=str(error)
        ) from None


Rules = Annotated[
    RuleSet,
    BeforeValidator(
        lambda rules: rule_set(rules) if isinstance(rules, str) else rules,
        json_schema_input_type=str | RuleSet,
    ),
]
"""A field that takes a rule set by name or in full."""
