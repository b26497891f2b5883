"""A result is stored once, however it comes in, and a sheet can mend it or be taken back."""

from itertools import combinations
from random import Random

import pytest

from scorelog.domain.registration import MergePlayer
from scorelog.services.commands import requests
from scorelog.services.queues.uploads import Upload
from tests.importers.test_club_sheets import SHEETS
from tests.support.club import Club
from tests.support.stories import UNDO, VOID, games, rename, result

HEADER = "Date,Round,Winner,Loser,Score"
DAY = "2026-05-02"
NOTHING_CHANGED = {"left": [], "voided_though_changed": []}


def load(store, *rows, header=HEADER, **options):
    upload = Upload(store.redis)
    upload.add("\n".join([header, *rows]).encode())
    with store.folding():
        return store.run({"type": "import", "upload": upload.id, **options})


def statuses(store, *rows, **options):
    return [record["status"] for record in load(store, *rows, **options)["records"]]


def typed(store, one, two, score, date=DAY, **details):
    opening = {"kind": "tennis", "players": [one, two], "date": date, **details}
    return store.open(opening, commands=[result(score)])["id"]


def take_back(store, report):
    with store.folding():
        return store.run({"type": "take_back", "id": report["id"]})


def summaries(store):
    store.work()
    shown = map(store.shown, store.listed("games:tennis::"))
    return sorted(game["state"]["summary"] for game in shown)


def test_a_typed_result_is_the_row_from_either_sides_view_and_in_any_case(store):
    typed(store, "Bea", "Ann", "4-6 6-7(3)", competition="Spring Cup")
    assert statuses(store, f"{DAY},,ANN,bea,6-4 7-6", competition="spring cup") == ["duplicate"]
    assert statuses(store, f"{DAY},,Ann,Bea,6-4 7-6", competition="Other Cup") == ["imported"]
    assert statuses(store, "2026-05-03,,Ann,Bea,6-4 7-6") == ["imported"]


def test_a_competition_that_is_filled_in_later_doubles_nothing_and_can_be_given(store):
    row = f"{DAY},,Ann,Bea,6-4 6-4"
    load(store, row)
    [record] = load(store, row, competition="Cup")["records"]
    assert (record["status"], record["code"]) == ("duplicate", "details_differ")
    assert statuses(store, row, competition="Cup", update=True) == ["updated"]
    assert store.shown(record["id"])["state"]["competition"] == "Cup"


@pytest.mark.parametrize("came_in", ["typed", "imported"])
@pytest.mark.parametrize("row", [f"{DAY},,Ann,Jonh,6-4 6-4", "2026-05-01,,Ann,John,6-4 6-4"])
def test_a_match_is_known_by_what_it_was_and_by_what_it_has_become(store, came_in, row):
    if came_in == "typed":
        id = typed(store, "Ann", "Jonh", "6-4 6-4")
    else:
        id = load(store, f"{DAY},,Ann,Jonh,6-4 6-4")["records"][0]["id"]
    store.submit(id, [rename("Jonh", "John"), {"type": "amend", "date": "2026-05-01"}])
    store.work()
    assert statuses(store, row) == ["duplicate"]


def test_merged_names_are_one_person(store):
    typed(store, "Ann", "Bee", "6-4 6-4")
    store.send(requests.to_change(store.register("Bea"), MergePlayer(other="Bee"), {}, None))
    store.work()
    assert statuses(store, f"{DAY},,Ann,Bea,6-4 6-4") == ["duplicate"]
    assert statuses(store, ",,Ann,Bea,6-4 6-4") == ["duplicate"]


def test_a_row_that_differs_is_told_with_both_scores_and_corrects_only_if_asked(store):
    typed(store, "Bea", "Ann", "6-4 3-6 7-5")
    row = f"{DAY},,Ann,Bea,4-6 6-3 10-7"
    [record] = load(store, row)["records"]
    assert (record["status"], record["params"]["stored"], record["params"]["row"]) == (
        "different",
        "6-4 3-6 7-5",
        "6-4 3-6 [7-10]",
    )
    assert summaries(store) == ["Bea v Ann: 6-4 3-6 7-5, won by Bea"]
    assert statuses(store, row, update=True) == ["updated"]
    assert summaries(store) == ["Bea v Ann: 6-4 3-6 [7-10], won by Ann"]
    assert statuses(store, row, update=True) == ["duplicate"]


def test_a_match_from_the_pad_is_recognised(store):
    opening = {"kind": "tennis", "players": ["Ann", "Bea"], "date": DAY, "format": "one-set"}
    store.open(opening, commands=games("111111"))
    assert statuses(store, f"{DAY},,Ann,Bea,6-0") == ["duplicate"]
    assert statuses(store, f"{DAY},,Ann,Bea,6-1", update=True) == ["updated"]


def test_two_meetings_on_one_day_stay_two(store):
    first, second = f"{DAY},,Ann,Bea,6-4 6-4", f"{DAY},,Bea,Ann,6-1 6-1"
    load(store, first)
    assert statuses(store, second, first) == ["imported", "duplicate"]
    assert statuses(store, f"{DAY},RR,Cy,Di,6-4 6-4") == ["imported"]
    assert statuses(store, f"{DAY},F,Cy,Di,6-2 6-2") == ["imported"]


def test_a_match_that_both_sides_wrote_down_is_one(store):
    rows = f"{DAY},Ann,Bea,6-4 6-4", f"{DAY},Bea,Ann,4-6 4-6"
    records = load(store, *rows, header="Date,Player 1,Player 2,Score")["records"]
    assert [(it["status"], it.get("code")) for it in records] == [
        ("imported", None),
        ("duplicate", "row_repeated"),
    ]


def test_a_void_match_stays_void_and_its_mended_row_is_new(store):
    store.submit(typed(store, "Ann", "Bea", "6-4 6-4"), VOID)
    assert statuses(store, f"{DAY},,Ann,Bea,6-4 6-4", update=True) == ["duplicate"]
    assert summaries(store) == []
    assert statuses(store, f"{DAY},,Ann,Bea,6-4 6-3") == ["imported"]


def test_a_dry_run_stores_nothing_and_tells_all(store):
    typed(store, "Ann", "John", "6-4 6-4", competition="Winter League")
    store.work()
    rows = "02/05/2026,,Ann,John,6-4 6-1", "13/05/2026,,Jonh,Cy,6-1 6-1", "14/05/2026,,Cy,Ann,9-1"
    before = store.events.count_appends()
    report = load(store, *rows, dry_run=True)
    assert [it["status"] for it in report["records"]] == ["different", "imported", "rejected"]
    assert report["records"][1]["summary"] == "Jonh v Cy: 6-1 6-1, won by Jonh"
    assert report["new_players"] == [{"name": "Jonh", "close_to": "John"}, {"name": "Cy"}]
    assert report["assumptions"] == [
        {"option": "format", "value": "SET3-S:6/TB7", "rows": 2},
        {"option": "dates", "value": "day-first", "rows": 1},
    ]
    other = load(store, *rows, dry_run=True, update=True, competition="Winter Leage")
    assert other["new_competitions"] == [{"name": "Winter Leage", "close_to": "Winter League"}]
    assert load(store, *rows, dry_run=True, update=True)["records"][0]["status"] == "updated"
    assert store.events.count_appends() == before
    assert "id" not in report


def test_an_import_is_taken_back_whole_and_can_then_be_made_afresh(store):
    typed(store, "Ann", "Bea", "6-4 6-4")
    earlier = f"{DAY},,Ed,Flo,6-0 6-0"
    load(store, earlier)
    before = summaries(store)
    rows = earlier, f"{DAY},F,Bea,Ann,6-3 6-3", f"{DAY},,Cy,Di,6-1 6-1", ",,Cy,Ed,6-2 6-2"
    for _ in range(2):
        report = load(store, *rows, update=True)
        assert [it["status"] for it in report["records"]] == [
            "duplicate",
            "updated",
            *["imported"] * 2,
        ]
        assert take_back(store, report) == {"voided": 2, "restored": 1, **NOTHING_CHANGED}
        assert summaries(store) == before
    assert take_back(store, report) == {"voided": 0, "restored": 0, **NOTHING_CHANGED}
    assert take_back(store, {"id": "nope"})["code"] == "no_such_import"


def test_taking_back_leaves_a_correction_that_was_built_upon(store):
    id = typed(store, "Ann", "Bea", "6-4 6-4")
    report = load(store, f"{DAY},,Ann,Bea,6-3 6-3", update=True)
    store.submit(id, result("6-2 6-2"))
    assert take_back(store, report)["left"] == [id]
    assert store.submit(id, UNDO)["state"]["score"] == "6-3 6-3"


def test_a_file_of_points_is_rehearsed_and_taken_back_too(store):
    points = ["Ann", "Ann", "Bea"]
    assert statuses(store, *points, header="winner", dry_run=True) == ["imported"]
    assert take_back(store, load(store, *points, header="winner"))["voided"] == 1
    assert statuses(store, *points, header="winner") == ["imported"]
    assert statuses(store, *points, header="winner") == ["duplicate"]


def test_fixtures_are_rehearsed_corrected_and_taken_back(store):
    cup = Club(store, knockout={"draw": ["Ann", "Bea", "Cy", "Di"]})
    rows = [f"{DAY},,Ann,Cy,6-1 6-1", f"{DAY},,Ann,Bea,6-2 6-2", f"{DAY},,Cy,Di,6-3 6-3"]
    assert statuses(store, *rows, competition="cup", dry_run=True) == ["imported"] * 3
    assert cup.statuses() == ["open", "open", "waiting"]
    take_back(store, load(store, *rows, competition="Cup"))
    assert cup.statuses() == ["open", "open", "waiting"]
    assert statuses(store, *rows, competition="Cup") == ["imported"] * 3
    rows[0] = f"{DAY},,Cy,Ann,6-1 6-1"
    assert statuses(store, *rows, competition="Cup") == ["different", "duplicate", "duplicate"]
    load(store, *rows, competition="Cup", update=True)
    assert cup.view["winner"] == "Cy"


def tables_of(store):
    store.work()
    store.keep_projections()
    [table] = store.values("standings").values()
    rows = sorted(
        (row["player"].lower(), row["played"], row["wins"], row["sets"], row["games"])
        for group in table["groups"]
        for row in group["rows"]
    )
    ratings = {row["player"].lower(): row["rating"] for row in store.values("ratings")["tennis"]}
    return rows, ratings


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("new_store", ["redis"], indirect=True)
def test_however_a_season_is_split_it_comes_to_the_final_sheet(new_store, seed):
    random, piecemeal, at_once = Random(seed), new_store(), new_store()

    def outcome(pair):
        score = f"6-{random.randrange(5)} " + random.choice(
            ["6-3", "7-6(4)", "3-6 7-5", "2-1 ret."]
        )
        return *random.sample(pair, 2), score

    pairs = random.choices(list(combinations(["Ann", "Bea", "Cy", "Di"], 2)), k=12)
    days = [f"2026-03-{day:02}" for day in random.sample(range(1, 29), len(pairs))]
    sheet = {}

    def rows():
        return [
            f"{day},,{','.join(row)}" for day, row in random.sample([*sheet.items()], len(sheet))
        ]

    for day, pair in zip(days, pairs, strict=True):
        winner, loser, score = sheet[day] = outcome(pair)
        if random.random() < 0.4 and "ret" not in score:
            slip = random.choice([score, "0-6 0-6"])
            typed(piecemeal, winner.upper(), loser, slip, day, competition="winter LEAGUE")
        if random.random() < 0.3:
            mended = random.choice(list(sheet))
            sheet[mended] = outcome(sheet[mended][:2])
        if random.random() < 0.5:
            competition = random.choice([None, "Winter League"])
            load(piecemeal, *rows(), competition=competition, update=random.random() < 0.5)
    load(piecemeal, *rows(), competition="Winter League", update=True)
    load(at_once, *rows(), competition="Winter League")
    assert len(summaries(piecemeal)) == len(pairs)
    assert tables_of(piecemeal) == tables_of(at_once)


def test_a_sheet_that_grows_into_the_winners_view_doubles_nothing(store):
    for week in ("week1", "week2"):
        header, *rows = (SHEETS / f"grown-sheet-{week}.csv").read_text().splitlines()
        found = statuses(store, *rows, header=header)
    assert found == ["duplicate", "duplicate", "imported", "imported"]
    assert [it.endswith("won by Nev") for it in summaries(store) if "Nev" in it] == [True, True]


def test_a_rejected_row_keeps_the_days_other_meeting_from_taking_its_match(store):
    load(store, f"{DAY},,Ann,Bea,6-1 6-1")
    records = load(store, f"{DAY},,Ann,Bea,#N/A", f"{DAY},,Bea,Ann,7-5 7-5", update=True)["records"]
    assert [record["code"] for record in records] == ["cell_has_an_error", "waits_for_a_row"]
    assert summaries(store) == ["Ann v Bea: 6-1 6-1, won by Ann"]


def test_a_match_with_no_date_is_known_by_its_result_and_else_is_warned_of(store):
    typed(store, "Ann", "Bea", "6-1 6-1", date=None)
    assert statuses(store, "2020-05-02,,Ann,Bea,6-1 6-1", competition="Cup") == ["duplicate"]
    assert statuses(store, "2999-05-02,,Ann,Bea,6-1 6-1", dry_run=True) == ["imported"]
    [record] = load(store, ",,Ann,Bea,6-1 6-2", update=True)["records"]
    assert (record["status"], record["code"]) == ("imported", "may_mend_another")


def test_a_match_that_is_on_no_fixture_is_moved_onto_its_own_and_back(store):
    league, row = Club(store, groups={"A": ["Ann", "Bea"]}), f"{DAY},,Ann,Bea,6-1 6-1"
    [loose] = load(store, row)["records"]
    assert (statuses(store, row, competition="Cup"), league.statuses()) == (["duplicate"], ["open"])
    assert statuses(store, row, competition="Cup", update=True) == ["updated"]
    assert (league.statuses(), len(summaries(store))) == (["done"], 1)
    take_back(store, {"id": "last"})
    assert (league.statuses(), store.listed("games:tennis::")) == (["open"], [loose["id"]])


def test_taking_back_names_a_match_that_was_corrected_since(store):
    report = load(store, f"{DAY},,Ann,Bea,6-3 6-3", f"{DAY},,Cy,Di,6-3 6-3")
    store.submit(id := report["records"][0]["id"], result("6-2 6-2"))
    assert take_back(store, report)["voided_though_changed"] == [id]
