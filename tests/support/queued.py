"""Commands enqueued as an outside program would."""

from rq import Queue
from rq.serializers import JSONSerializer

OPEN_GAME, SUBMIT = "scorelog.workers.jobs.open_game", "scorelog.workers.jobs.submit"


def commands_queue(redis):
    return Queue("scorelog", connection=redis, serializer=JSONSerializer)


def numbered_roll(number):
    """A roll that shows its number, in base six."""
    return {"type": "roll", "dice": [number // 6**place % 6 + 1 for place in range(5)]}


def numbers_in(events):
    rolls = (event["data"]["dice"] for event in events if event["type"] == "DiceRolled")
    return [sum((die - 1) * 6**place for place, die in enumerate(dice)) for dice in rolls]
