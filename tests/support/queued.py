"""Commands enqueued as an outside program would."""

from rq import Queue
from rq.serializers import JSONSerializer

from scorelog.services import queues

OPEN_GAME, SUBMIT = "scorelog.workers.jobs.open_game", "scorelog.workers.jobs.submit"
SHAKER = {"kind": "dice", "id": "d"}


def commands_queue(redis):
    return Queue("scorelog", connection=redis, serializer=JSONSerializer)


def numbered_roll(number):
    """A roll that shows its number, in base six."""
    return {"type": "roll", "dice": [number // 6**place % 6 + 1 for place in range(5)]}


def numbers_in(events):
    rolls = (event["data"]["dice"] for event in events if event["type"] == "DiceRolled")
    return [sum((die - 1) * 6**place for place, die in enumerate(dice)) for dice in rolls]


def roll(queue, number, **options):
    return queue.enqueue(SUBMIT, "d", numbered_roll(number), **options)


def rolled(store):
    store.work(queues.COMMANDS)
    return numbers_in(record.fields() for record in store.events.read("d"))


def outcomes(job):
    return [result.exc_string or result.return_value["version"] for result in job.results()]


def before_the_next(monkeypatch, owner, method, act):
    real = getattr(owner, method)

    def once(*args, **options):
        monkeypatch.setattr(owner, method, real)
        act()
        return real(*args, **options)

    monkeypatch.setattr(owner, method, once)
