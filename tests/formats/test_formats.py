"""What any release stored opens, whole, in this one."""

import json
import shutil
from pathlib import Path

import pytest

from scorelog.services.base.plugins import INSTALLED
from scorelog.services.store.records import FORMAT_VERSION
from tests.support.forging import bodies_in
from tests.support.processes import Service
from tests.support.stories import UNDO, point, points

FORMATS = [Path(__file__).with_name(str(version)) for version in range(1, FORMAT_VERSION + 1)]


def as_far_as(old, new):
    """`new` without the fields that later releases have added."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: as_far_as(value, new.get(name)) for name, value in old.items()}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_far_as, old, new))
    return pytest.approx(new) if isinstance(new, float) else new


@pytest.mark.parametrize("fixture", FORMATS, ids=lambda folder: folder.name)
@pytest.mark.parametrize(
    ("stored", "with_redis"),
    [
        ("export.jsonl", True),
        ("journal-folder", False),
        ("journal-folder", True),
        ("redis-folder", True),
    ],
)
def test_stored_data_opens(fixture, stored, with_redis, tmp_path):
    if stored.endswith("folder"):
        shutil.copytree(fixture / stored, tmp_path / "data")
    with Service(tmp_path / "data", with_redis=with_redis) as service:
        client = service.client
        if stored == "export.jsonl":
            service.json("restore", fixture / stored)
        client.run({"type": "replay"})
        expected = json.loads((fixture / "games.json").read_text())
        assert as_far_as(expected, list(client.games())) == expected
        for file in fixture.glob("competitions.json"):
            expected = json.loads(file.read_text())
            assert as_far_as(expected, list(client.competitions())) == expected
        assert client.run({"type": "verify"})["ok"]
        assert client.player("Zoë")["record"]["tennis"]["wins"] == 1
        assert (
            client.submit("game", [*points("1112"), UNDO, point(1, "ace")], key="points")["version"]
            == 7
        )
        assert client.submit("unfinished", {"type": "roll"})["state"]["rolls_left"] == 1


def test_the_first_fixture_has_every_type_of_event_that_was_released_with_it():
    lines = map(json.loads, (FORMATS[0] / "export.jsonl").read_text().splitlines()[1:-1])
    stored = {json.loads(event["body"])["type"] for line in lines for event in line["events"]}
    assert len(stored) == 24
    assert stored <= {name for game in INSTALLED.kinds.values() for name in game.event_types}


def test_the_latest_fixture_has_every_type_of_event():
    stored = {
        json.loads(body)["type"] for body in bodies_in((FORMATS[-1] / "export.jsonl").read_bytes())
    }
    assert stored == {name for game in INSTALLED.kinds.values() for name in game.event_types}
