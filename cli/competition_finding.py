"""From the words of a command line to a competition and its fixtures."""

from contextlib import suppress
from typing import Annotated

from typer import Argument, BadParameter

from scorelog.cli.competition_layout import Json
from scorelog.cli.session import Session
from scorelog.domain.errors import NotAllowed, NotFound, Refused

Which = Annotated[str, Argument(metavar="COMPETITION", help="Its name or id.")]
Sides = Annotated[list[str], Argument(metavar="ONE TWO|FIXTURE", help="Its two sides, or its id.")]


def find_competition(session: Session, given: str) -> Json:
    client = session.client
    with suppress(NotAllowed):  # A key for watching reads one competition, by its id.
        for found in client.competitions(name=given):
            return found
    with suppress(NotFound):
        return client.competition(given)
    for found in client.competitions(name=given, voided=True):
        return found
    detail = f'There is no competition "{given}". `scorelog competition list` has them.'
    raise NotFound(detail, code="no_such_competition", competition=given)


def fixtures_of(
    session: Session, competition: Json, *names: str, or_replaced: bool = False
) -> list[Json]:
    """Return the fixtures in which all of these take part."""
    found = competition["fixtures"]
    query = {
        "name": competition["name"],
        "voided": competition["voided"],
        "or_replaced": or_replaced,
    }
    for name in names:
        if not (own := [*session.client.competitions(player=name, **query)]):
            detail = f'"{name}" is not entered in {competition["name"]}.'
            raise Refused(detail, code="not_entered", given=name)
        ids = {fixture["id"] for fixture in own[0]["fixtures"]}
        found = [fixture for fixture in found if fixture["id"] in ids]
    return list(found)


def find_fixture(
    session: Session, competition: Json, words: list[str], unplayed: str | None = None
) -> str:
    """Return a fixture's id. Of several between two sides, it is the first that is not done."""
    if len(words) == 1:
        return words[0]
    if len(words) > 2 or words[0].lower() == words[1].lower():
        raise BadParameter("name two sides, or give a fixture's id.")
    if not (found := fixtures_of(session, competition, *words, or_replaced=True)):
        sides = " v ".join(words)
        waits = any(fixture["status"] == "waiting" for fixture in competition["fixtures"])
        detail = f"{sides} is no fixture of {competition['name']}{' yet' * waits}."
        raise Refused(detail, code="fits_no_fixture", sides=sides)
    fitting = (
        it for it in found if (it["unplayed"] == unplayed if unplayed else it["status"] != "done")
    )
    return str(next(fitting, found[-1])["id"])
