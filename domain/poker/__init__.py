"""Poker: hands compared and showdowns settled, under rules that are data."""

from scorelog.domain.poker.hand import HandResult, PokerHand
from scorelog.domain.poker.rules import RuleSet, rule_set, rules_from_toml
from scorelog.domain.poker.table import GAME

__all__ = ["GAME", "HandResult", "PokerHand", "RuleSet", "rule_set", "rules_from_toml"]
