"""Poker questions that need no table."""

from fastapi import APIRouter, Request

from scorelog.domain.messages import parse
from scorelog.domain.poker.equity_question import Equity, EquityQuestion
from scorelog.domain.poker.rules import RuleSet, rule_set, shipped_rules
from scorelog.services.api.http.bodies import json_body
from scorelog.services.api.http.schemas import takes
from scorelog.services.api.serving.service import service_of

router = APIRouter(tags=["poker"])


@router.get("/poker/rules")
def list_rules() -> list[RuleSet]:
    return [rule_set(name) for name in shipped_rules()]


@router.post(
    "/poker/equity",
    openapi_extra=takes(
        "EquityRequest",
        {"on the flop": {"rules": "holdem", "hands": ["Ah Kh", "Qs Qc"], "board": "Qh 7h 2c"}},
        model=EquityQuestion,
    ),
)
async def work_out_equity(request: Request) -> Equity:
    question = parse(EquityQuestion, await json_body(request))

    def work_out() -> Equity:
        from scorelog.domain.poker.equity import equity

        return equity(question)

    return await service_of(request).reading.run(request, "/equity", work_out)
