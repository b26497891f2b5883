from pathlib import Path

from scorelog.plugins import given
from table_tennis.rules import GAME

ANN_V_BEA = {"players": ["Ann", "Bea"], "best_of": 1}


def rallies(winners):
    return [{"type": "rally", "winner": int(side)} for side in winners]


def test_the_serve_changes_after_two_points_and_from_ten_all_after_each():
    given(GAME, ANN_V_BEA, rallies("1")).when(rallies("1")).then(serving="Bea")
    given(GAME, ANN_V_BEA, rallies("12" * 10)).when(rallies("1")).then(serving="Bea")


def test_a_game_needs_a_lead_of_two():
    given(GAME, ANN_V_BEA, rallies("12" * 10)).when(rallies("1")).then(summary="Ann v Bea: 11-10")
    given(GAME, ANN_V_BEA, rallies("12" * 10 + "11")).refuses(rallies("2"), because="game_over")


def test_a_close_game_counts_in_the_projection_until_it_is_undone(scorelog_client):
    match = scorelog_client.open("table-tennis", **ANN_V_BEA, commands=rallies("12" * 10 + "22"))
    assert scorelog_client.value("deuces", "Bea", fresh=True) == {"won": 1, "lost": 0}
    scorelog_client.undo(match["id"])
    assert list(scorelog_client.projection("deuces", fresh=True)) == []


def test_what_version_1_stored_still_opens_and_verifies(scorelog_client):
    with Path(__file__).with_name("version-1.jsonl").open("rb") as backup:
        scorelog_client.restore(backup)
    match = scorelog_client.submit("old", rallies("1"))
    assert match["state"]["points"] == [3, 1]
    assert scorelog_client.run({"type": "verify"})["problems"] == []
