"""A competition on a store with no API, and short ways to play it and to read it."""

import json

from scorelog.services.competitions.organising import Organiser
from scorelog.services.competitions.playing import play_fixture
from scorelog.services.queues.uploads import Upload
from tests.support.stories import rename, result

BOXES = {"Box 1": ["Ann", "Bea", "Cy"], "Box 2": ["Di", "Ed", "Flo", "Gus"]}
CLUB_POINTS = {"win": 3, "by_score": {"2-1": [3, 1]}}
EVERY_DECISION = [
    {"type": "enter", "player": "Hal"},
    {"type": "move", "player": "Hal", "group": "Box 3"},
    {"type": "withdraw", "player": "Cy", "results": "struck"},
    {"type": "enter", "player": "Cy"},
    {"type": "replace", "player": "Di", "with": "Ida"},
    {"type": "replace", "player": "Ida", "with": "Di"},
    {"type": "schedule", "fixture": "1v2", "date": "2026-01-12", "time": "18:30", "court": "3"},
    {"type": "walkover", "fixture": "1v2", "winner": "Bea"},
    {"type": "reopen", "fixture": "1v2"},
    {"type": "walkover", "fixture": "1v2", "winner": None},
    {"type": "adjust", "player": "Ann", "points": -0.5, "reason": "Late"},
    {"type": "rules", "points": {"win": 2, "loss": 1}, "order": ["points", "games"]},
    rename("Ann", "Anne"),
    {"type": "close"},
    {"type": "reopen"},
]


def names(count):
    return [f"Player {number}" for number in range(1, count + 1)]


class Club:
    def __init__(self, store, name="Cup", kind="tennis", **plan):
        self.store, self.competitions = store, store.backend.competitions
        self.organiser = Organiser(self.competitions, store.writer)
        body = {"name": name, "kind": kind, **plan}
        self.id = self.organiser.create(body, None, lambda kind: {}).view.id

    @property
    def view(self):
        return json.loads(self.competitions.read(self.id).document)

    def organise(self, type, key=None, **fields):
        self.organiser.command(self.id, {"type": type, **fields}, key)

    def fixture(self, *sides):
        """The first between these sides that is not done, or else the last."""
        found = [it for it in self.view["fixtures"] if {*sides} <= {*it["sides"]}]
        return next((it for it in found if it["status"] != "done"), found[-1])

    def send(self, fixture, command, key=None, member=None, **options):
        writer = self.store.writer
        written = play_fixture(
            self.competitions, writer, (self.id, fixture), command, key, options, member=member
        )
        return json.loads(writer.reply(written))

    def beats(self, winner, loser, score="6-4 6-4", **options):
        return self.send(self.fixture(winner, loser)["id"], result(score), side1=winner, **options)

    def table(self, *columns, group=0):
        rows = self.view["groups"][group]["rows"]
        return [
            tuple(row[c] for c in ("player", *columns)) if columns else row["player"]
            for row in rows
        ]

    def statuses(self):
        return [fixture["status"] for fixture in self.view["fixtures"]]

    def load(self, sheet, **options):
        """Import a sheet, and return each line's status or the code of its rejection."""
        upload = Upload(self.store.redis)
        upload.add(sheet.encode())
        job = {"type": "import", "upload": upload.id, "competition": self.view["name"]} | options
        with self.store.folding():
            self.report = self.store.run(job)["records"]
        return [it["code"] if "reason" in it else it["status"] for it in self.report]
