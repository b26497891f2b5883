import json
import secrets
import subprocess
import sys
from functools import partial

import pytest
import typer

from scorelog.cli.main import application
from scorelog.domain.poker.rules import CATEGORIES
from scorelog.services.base.plugins import INSTALLED
from tests.support.needs import outside_data
from tests.support.processes import Service, scorelog
from tests.support.workbooks import xlsx


def every_command(group, path=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from every_command(command, (*path, name))
        else:
            yield " ".join((*path, name)), command


@pytest.mark.parametrize(
    ("name", "command"),
    list(every_command(typer.main.get_command(application(INSTALLED)))),
    ids=lambda v: v if isinstance(v, str) else "",
)
def test_every_command_has_an_example_and_takes_json(name, command):
    assert command.epilog.startswith(f"Example: scorelog {name}")
    assert "--json" in [option for parameter in command.params for option in parameter.opts]


@pytest.mark.parametrize("args", [["--help"], ["--version"], ["tennis", "simulate", "--help"]])
def test_help_and_version_import_nothing_slow(args):
    done = scorelog(*args, PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, "typer" in imported) == (0, True)
    assert not imported & {"fastapi", "uvicorn", "rq", "numpy", "redis"}


def test_the_shell_completes_commands():
    done = scorelog(_SCORELOG_COMPLETE="complete_bash", COMP_WORDS="scorelog ten", COMP_CWORD="1")
    assert done.stdout.split() == ["tennis"]


def test_the_rules_work_with_no_redis():
    program = (
        "import sys; from scorelog.domain import dice, poker, tennis, testing, yahtzee; "
        "sys.exit('redis' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


@pytest.mark.parametrize(
    ("args", "status", "cause"),
    [
        (["dice", "roll", 1, 2, 3, 4, 5, 6], 1, "five dice, not 6"),
        (["dice", "roll", 1, 2, 3, 4, 7], 1, "1 to 6, not 7"),
        (["poker", "compare", "1S 2H 5C JD TD", "AS AH 2H AD AC"], 1, '"1S" is not a card'),
        (["poker", "compare", "2H 5C JD TD", "AS AH 2H AD AC"], 1, "has 4"),
        (["poker", "compare", "a", "b", "--rules", "holdme"], 1, 'Did you mean "holdem"?'),
        (["poker", "compare", "a", "b", "--rules", "no.toml"], 1, "no.toml cannot be read"),
        (["tennis", "simulate", "weak", "strong", "--format", "fast5"], 1, 'Did you mean "fast4"?'),
        (["open", "tenis"], 1, 'Did you mean "tennis"?'),
        (["show", "nope"], 1, 'no game "nope"'),
        (["show", "."], 1, "no game '.'"),
        (["submit", "nope", "{}", "--key", "café"], 1, "printable ASCII"),
        (["import", "no.csv"], 1, "no.csv cannot be read"),
        (["gmaes"], 2, "Did you mean 'games'"),
        (["dice", "roll", "x"], 2, "valid integer"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_input_gets_its_cause_and_stores_nothing(service, args, status, cause):
    appends = service.client.status()["appends"]
    done = service.run(*args, "--json", COLUMNS="200")
    assert (done.returncode, done.stdout) == (status, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr
    assert service.client.status()["appends"] == appends


def test_a_match_is_scored_from_the_keyboard_and_watched(service):
    game = secrets.token_hex()
    done = service.run(
        "tennis",
        "play",
        "Ann",
        "Bea",
        "--format",
        "game",
        "--game",
        game,
        input="a\nf\nf\nu\n1\nx\n1 w\n1\n1\n",
    )
    assert "is not one of the keys" in done.stderr
    assert "The match is over" in done.stderr
    state = service.client.game(game, min_version=8)["state"]
    assert (state["winner"], state["stats"]["match"][0]["second_serve_points_won"]) == (1, 1)
    assert service.run("watch", game).stdout == "Ann v Bea: 1-0, won by Ann  Game Ann\n"


def test_yahtzee_is_played_in_the_terminal(service):
    done = service.run(
        "yahtzee", "play", "Ann", "--dice", "manual", "--json", input="r 5 5 4 4 5\ns f\ns full\n"
    )
    assert "Which box? Choose from: fours, fives, four_of_a_kind, full_house." in done.stderr
    assert json.loads(done.stdout.splitlines()[-1])["state"]["cards"][0]["total"] == 25


def test_a_file_can_come_from_standard_input(service):
    [record] = [service.json("import", "-", input="5 5 4 4 5\n5 6 3 4 1\n")]
    assert (record["game"]["state"]["rolls"], record["game"]["state"]["outcomes"]["chance"]) == (
        2,
        19,
    )


def test_a_rules_file_is_read_as_it_was_saved_and_an_old_game_keeps_its_rules(service, tmp_path):
    file = tmp_path / "house.toml"
    order = json.dumps(CATEGORIES[::-1])
    file.write_text(
        f'name = "café"\r\n[high]\r\naces = "high"\r\norder = {order}\r\n', encoding="utf-16"
    )
    game = service.json("poker", "compare", "KS 2H 5C JD TD", "AS AH 2H AD AC", "--rules", file)
    file.unlink()
    assert service.json("replay", game["id"])["events"] == 2
    assert service.json("show", game["id"]) == game
    assert (game["state"]["rules"]["name"], game["state"]["last"]["result"]) == ("café", "WIN")


def test_real_matches_and_deals_come_back_from_projections_also_after_a_restore(tmp_path):
    matches, deals = outside_data("tennis/pbp_sample.csv"), outside_data("poker/euler054_poker.txt")
    expected = [
        line.split(",")
        for line in matches.with_suffix(".expected.csv").read_text().splitlines()[1:]
    ]
    backup = tmp_path / "backup.jsonl.gz"
    with Service(tmp_path / "first") as service:
        records = [
            json.loads(line)
            for line in service.run("import", matches, "--json").stdout.splitlines()
        ]
        found = [
            record["game"]
            and [record["game"]["state"]["score"], str(record["game"]["state"]["winner"])]
            for record in records
        ]
        assert found == [row[2:4] if row[4] == "ok" else None for row in expected]
        assert ([record["line"] for record in records], found.count(None)) == (
            list(range(2, 1_502)),
            18,
        )
        assert service.json("import", deals)["game"]["state"]["wins"] == [376, 624]
        views = list(service.client.games())
        service.json("export", backup)
    with Service(tmp_path / "second") as service:
        assert service.json("restore", backup)["restored"] == sum(game["version"] for game in views)
        assert list(service.client.games()) == views
        assert service.json("replay")["stuck"] == 0
        assert list(service.client.games()) == views


def test_a_name_that_the_terminal_cannot_show_is_no_crash(service):
    done = service.run("players", "add", "Zoë", PYTHONIOENCODING="ascii")
    assert (done.returncode, "Zo\\xeb" in done.stdout) == (0, True)


def test_a_match_imported_without_its_ending_gets_it_from_a_later_import(service, tmp_path):
    points, matches = tmp_path / "points.csv", tmp_path / "matches.csv"
    points.write_text("match_id,PointNumber,PointWinner,PointServer\nlate,1,1,1\n")

    def imported(status):
        matches.write_text(f"match_id,player1,player2,status,winner\nlate,Ann,Bea,{status}\n")
        record = service.json("import", points, "--matches", matches)
        return record["game"]["id"], record["status"], record["game"]["state"]["winner"]

    id, *first = imported(",")
    assert first == ["imported", None]
    assert imported("Retired,2") == (id, "imported", 2)
    assert imported("Retired,2") == imported("Retired,1") == (id, "duplicate", 2)
    assert "ending was not added" in service.run("import", points, "--matches", matches).stderr


def test_an_import_says_which_sheet_it_read_and_what_it_guessed(service, tmp_path):
    book = tmp_path / "club.xlsx"
    book.write_bytes(xlsx({"Notes": [["Club"]], "May": [["Who"], *[["Gus"]] * 48]}))
    done = service.run("import", book, "--column", "winner=who")
    assert 'the sheet "May" was read, and not "Notes"' in done.stderr
    assert "line 2: The format is a guess that decides the winner" in done.stderr
    assert (done.returncode, "won by Gus" in done.stdout) == (0, True)


def test_a_name_is_found_however_its_accent_was_typed(service):
    game = service.client.open("tennis", players=["Jos\u00e9 Real", "Bea"])["id"]
    service.settle()
    assert [found["id"] for found in service.client.games(player="Jose\u0301 Real")] == [game]


def test_a_poker_evening_shows_everybodys_total_and_who_pays_whom(service):
    def settle(*seats):
        return service.run("poker", "showdown", *seats, "--game", "evening").stdout

    settle("Ann=:10", "Bea=fold:10", "Cy=fold:0+3", "--ante", "1")
    rows = [line.split() for line in settle("ann=fold:5", "Bea=:5", "--dead", "2").splitlines()]
    assert [(row[0], row[-1]) for row in rows[1:4]] == [("Ann", "9"), ("Bea", "-4"), ("Cy", "-3")]
    assert service.run("poker", "close", "evening").stdout.splitlines()[4:8] == [
        "The table is closed.",
        "Bea pays Ann 4.",
        "Cy pays Ann 3.",
        "Ann takes 2 of the dead chips.",
    ]
    assert service.json("show", "evening")["finished"]


@pytest.mark.parametrize("with_redis", [True, False])
def test_a_lone_command_loads_no_web_application_and_its_game_is_listed_later(tmp_path, with_redis):
    run = partial(scorelog, with_redis=with_redis, SCORELOG_DATA=str(tmp_path / "data"))
    done = run("poker", "compare", "AS KS QS JS TS", "2C 2D 5H 7S 9C", PYTHONPROFILEIMPORTTIME="1")
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, loaded & {"redis", "fastapi", "uvicorn", "httpx"}) == (0, {"redis"})
    listed = run("games", "--json")
    assert (len(json.loads(listed.stdout)["items"]), "signing key" in listed.stderr) == (1, False)
