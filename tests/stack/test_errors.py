"""Refusals are data: a code and parameters, from the rule to the client's exception."""

import ast
import re

import pytest
from rq import Queue

from scorelog.domain.errors import Malformed, NotFound, Refused, ScorelogError
from tests.support.needs import ROOT
from tests.support.stories import match, point

ERRORS = {"Malformed", "Refused", "NotFound", "NotAllowed", "Unidentified", "TooLarge"} | {
    *("Unavailable", "Unreadable", "Misfit", "LeaseLost", "NotJson", "over", "not_among"),
}


def raised_in_the_source():
    """Each place where an error is made, with the expression of its code."""
    for folder in ("domain", "services", "workers", "cli", "plugins"):
        for file in (ROOT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(file.read_text())):
                if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] in ERRORS:
                    code = next((k.value for k in node.keywords if k.arg == "code"), None)
                    yield f"{file}:{node.lineno}", code


def test_every_refusal_has_a_code_that_the_manual_lists():
    found = dict(raised_in_the_source())
    assert len(found) > 150
    assert [place for place, code in found.items() if code is None] == []
    codes = {code.value for code in found.values() if isinstance(code, ast.Constant)}
    assert codes - set(re.findall(r"`(\w+)", (ROOT / "docs/errors.md").read_text())) == set()


def refusal_of(call, *args, **options):
    with pytest.raises(ScorelogError) as raised:
        call(*args, **options)
    return raised.value


def test_a_conflict_a_reused_key_and_a_rule_are_told_apart(service):
    client = service.client
    game = client.open(**match())["id"]
    client.submit(game, point(1), key="one")
    refusals = [
        refusal_of(client.submit, game, point(1), expected_version=1),
        refusal_of(client.submit, game, point(2), key="one"),
        refusal_of(client.submit, game, [point(1), point(2, "ace")]),
        refusal_of(client.game, "nope"),
    ]
    assert [(type(error), error.code, error.params) for error in refusals] == [
        (Refused, "version_conflict", {"expected": 1, "current": 2}),
        (Refused, "key_reused", {"key": "one"}),
        (Refused, "ace_by_receiver", {"player": "Bea", "command_number": 2}),
        (NotFound, "no_such_game", {"game": "nope"}),
    ]


def holdem(board="2c 7d 9h Js 3s", one="AsAh", two="KsKh"):
    showdown = {"type": "showdown", "board": board, "seats": [{"cards": one}, {"cards": two}]}
    return {"kind": "poker", "rules": "holdem", "commands": [showdown]}


@pytest.mark.parametrize(
    ("opening", "code", "fields"),
    [
        (holdem(two="1SKh"), "not_a_card", [(["seats", 1, "cards"], "not_a_card")]),
        (holdem(two="KsAh"), "card_repeated", [(["seats", 1, "cards"], "card_repeated")]),
        (holdem(one="As"), "wrong_hole_cards", [(["seats", 0, "cards"], "wrong_hole_cards")]),
        (holdem(board="2c"), "wrong_board_size", [(["board"], "wrong_board_size")]),
        (
            match(start={"score": "9-1"}),
            "impossible_set_score",
            [(["start", "score"], "impossible_set_score")],
        ),
        (
            match(first_server=3, x=1),
            "invalid_field",
            [(["first_server"], "less_than_equal"), (["x"], "extra_forbidden")],
        ),
        ({"kind": "chess"}, "unknown_kind", [(["kind"], "unknown_kind")]),
    ],
)
def test_the_fields_at_fault_are_named_by_their_paths(service, opening, code, fields):
    error = refusal_of(service.client.open, **opening)
    assert (type(error), error.code) == (Malformed, code)
    assert [(field["path"], field["code"]) for field in error.errors] == fields


def test_a_jobs_refusal_and_a_rejected_line_have_their_codes(service):
    def imported(content):
        upload = service.http.post("/uploads", content=content).json()["id"]
        return service.client.run({"type": "import", "upload": upload})

    assert refusal_of(imported, b"nothing useful").code == "unknown_form"
    _, rejected = imported(b"1 2 3 4 5\n1 2 3 4 7\n")["records"]
    assert (rejected["code"], rejected["params"]) == ("not_a_die", {"die": 7})

    queue = Queue("scorelog", connection=service.redis(), serializer="json")
    job = queue.enqueue("scorelog.workers.jobs.submit", "nope", point(1))
    assert job.latest_result(timeout=4).exc_string == 'There is no game "nope".'
    assert job.get_meta()["problem"]["code"] == "no_such_game"


def test_an_import_says_which_encoding_it_assumed_and_takes_another(service, tmp_path):
    file = tmp_path / "points.csv"
    file.write_bytes("winner\nŠafářová\nAnn\n".encode("cp1250"))
    guessed, named = (
        service.run("import", file),
        service.run("import", file, "--encoding", "cp1250"),
    )
    assert "Windows-1252 was assumed" in guessed.stderr
    (tmp_path / "matches.csv").write_bytes("match_id,player1,player2\nm,Zoë,Ann\n".encode("cp1252"))
    both = service.run(
        "import", "-", "--matches", tmp_path / "matches.csv", input="match_id,winner\nm,1\n"
    )
    assert both.stderr.startswith("The file of --matches: not Unicode")
    assert ("Šafářová v Ann" in named.stdout, named.stderr) == (True, "")
