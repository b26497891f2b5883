"""The pad's provisional scorer gives what the service will. It needs Node.js, and no browser."""

import json
import re
import subprocess
from random import Random

from scorelog.domain.errors import Malformed, Refused
from scorelog.domain.tennis.formats import NAMED_FORMATS, parse_format
from tests.support import needs
from tests.support.stories import UNDO, doubles, given, match, point
from tests.support.strategies import CALLS, ENDINGS, FORMATS

RUN = """
import { readFileSync } from "node:fs";
import ts from "typescript";
const source = readFileSync("src/tennis/provisional.ts", "utf8");
const code = ts.transpile(source, { module: "esnext", target: "es2022" });
const { after } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
const steps = JSON.parse(readFileSync(0, "utf8"));
console.log(JSON.stringify(steps.map(([state, command]) => after(state, command))));
"""
NOT_WORKED_OUT = {"summary", "call", "stats", "win_probability"}
LATE = {"SET1-S:8/TB7": "8-8", "SET5-S:6/TB7-F:6/TB7@12": "6-4 4-6 6-4 4-6 12-12"}
CUT_SHORT = [ending for ending in ENDINGS if ending["type"] != "result"]


def shown(story):
    return {name: value for name, value in story.view.items() if name not in NOT_WORKED_OUT}


def correction(earlier, random):
    """Go back to an earlier score, with any server."""
    score = re.sub(r" ?\[{}-{}]$".format(*earlier["points"]), "", earlier["score"])
    serves = {"server": random.choice([None, 1, 2]), "player": random.choice([None, 1, 2])}
    return {"type": "correct", "score": score, "points": earlier["points"], **serves}


def tried(story, command):
    """Return the view after a command, or None if it is refused."""
    try:
        return shown(story.when(command))
    except (Malformed, Refused):
        return None


def steps_of(format, random):
    """Yield the view before each command, the command, and the view after it or None."""
    aside = Random(format)
    for opening in (match(format), doubles(format, start={"score": LATE.get(format, "")})):
        story, seen = given(opening), []
        for _ in range(260):
            seen.append(view := shown(story))
            # Only the service checks a written score, so a correction counts if it is taken.
            mended = correction(aside.choice(seen), aside)
            if aside.random() < 0.1 and (after := tried(story, mended)):
                yield view, mended, after
                story.when(UNDO)
            # Whoever is behind mostly wins, so that deuces, tiebreaks and final sets come up.
            chance = random.random()
            ahead = [story.state.score.sets_won, view["games"], story.state.score.points]
            behind = next((1 if one < two else 2 for one, two in ahead if one != two), 1)
            winner = behind if random.random() < 0.8 else 3 - behind
            command = point(winner, random.choice([None] * 8 + ["ace", "double_fault"]))
            if chance < 0.2:
                command = random.choice(CUT_SHORT if chance < 0.01 else CALLS)
            if (after := tried(story, command)) or command["type"] != "correct":
                yield view, command, after
            if story.state.finished:
                story.when(UNDO)


def test_it_agrees_with_the_rules_in_every_format():
    node, random = needs.program("node", how="Install Node.js."), Random(17)
    formats = dict.fromkeys([*NAMED_FORMATS.values(), *FORMATS])
    steps = [step for format in formats for step in steps_of(format, random)]
    done = subprocess.run(
        [node, "--input-type=module", "--eval", RUN],
        input=json.dumps([step[:2] for step in steps]),
        cwd=needs.ROOT / "web",
        capture_output=True,
        text=True,
        check=True,
    )
    for (before, command, expected), found in zip(steps, json.loads(done.stdout), strict=True):
        assert found == expected, (before, command)
    reached = [after for *_, after in steps if after]
    assert {after["format"] for after in reached if after["tiebreak"]} >= {
        parse_format(format).code for format in formats if "TB" in format
    }
    assert {after["status"] for after in reached} >= {"completed", "retired", "suspended"}
