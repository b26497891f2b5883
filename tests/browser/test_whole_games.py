"""From start to end through the screens, on a phone, with a token, double taps and lost replies."""

import re
from functools import partial

from playwright.sync_api import expect

from tests.browser.games import events, latest, point_winners, shown_game, types_in
from tests.browser.slips import confirm, double_tap, replies_lost, tap, twice_after_a_lost_reply
from tests.browser.visitors import button, field, link, look, rows
from tests.support.processes import eventually


def test_three_play_yahtzee_with_real_dice(guarded, host):
    page, names = host("/new/yahtzee"), ["Ann", "Bea", "Cy"]
    for number, name in enumerate(names, 1):
        field(page, f"Player {number}").fill(name)
        if number < 3:
            button(page, "Add a player").click()
    field(page, "Our own").check()
    twice_after_a_lost_reply(page, partial(double_tap, button(page, "Start")))
    game, thrown = shown_game(page), field(page, "All five dice on the table")
    offers, turn = page.locator(".offer"), page.locator(".turn")

    for face in "111244":
        button(page, face).click()
    button(page, "Delete the last die").click()
    button(page, "3").click()
    expect(thrown).to_have_value("1 1 1 2 3")
    twice_after_a_lost_reply(page, partial(double_tap, button(page, "Enter the roll")))
    look(page, "real-dice")
    double_tap(button(page, "Score 2 in Twos"))
    expect(turn).to_contain_text("Bea to play")
    double_tap(button(page, "Undo"))
    expect(page.get_by_text("Taken back: Ann scores 2 in Twos")).to_be_visible()
    with replies_lost(page):
        double_tap(button(page, "Score 3 in Ones"))
        expect(page.get_by_role("alert")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)

    for move in range(1, 39):
        expect(turn).to_contain_text(f"{names[move % 3]} to play Round {move // 3 + 1} ")
        expect(page.locator(".tray form")).to_have_count(1)
        expect(thrown).to_be_focused()
        page.keyboard.type(["11123", "23456", "66655"][move % 3] + "\n")
        expect(offers.first).to_be_enabled()
        tap(offers.first)

    expect(turn).to_contain_text("Bea wins with 110")
    expect(turn).to_be_in_viewport()
    expect(page.locator(".total td")).to_have_text(["24", "110", "109"])
    look(page, "real-dice-end")
    stored = types_in(guarded, game)
    assert [stored.count(kind) for kind in ("RealDiceRolled", "BoxScored", "Undone")] == [39, 40, 1]
    assert len(list(guarded.client.games(player="Cy", kind="yahtzee"))) == 1


def test_two_phones_play_a_fair_game(guarded, club, host):
    game = guarded.client.open("yahtzee", players=["Di", "Ed"])["id"]
    share, phones = host(f"/games/{game}/share"), []
    for name in ("Di", "Ed"):
        share.get_by_text(f"Show the link for {name}").click()
        phones.append(club.visit(field(share, f"Link for {name}").input_value()))
    look(share, "seat-links")
    di, ed = phones

    expect(di.get_by_text("It is your turn, Di.")).to_be_visible()
    expect(ed.get_by_text("You play as Ed.")).to_be_visible()
    twice_after_a_lost_reply(di, partial(double_tap, button(di, "Roll")))
    expect(ed.locator(".turn")).to_contain_text("2 rolls left")
    expect(ed.locator("main button:enabled")).to_have_count(0)
    look(ed, "waiting-phone")

    dice = di.locator(".dice button")
    for place in (4, 1):
        dice.nth(place).click()
    double_tap(button(di, "Roll"))
    expect(di.locator(".turn")).to_contain_text("1 roll left")
    dice.nth(0).click()
    faces = dice.all_text_contents()
    link(di, "History").click()
    di.go_back()
    di.reload()
    expect(dice).to_have_text(faces)
    assert [die.get_attribute("aria-pressed")[0] for die in dice.all()] == list("ttfft")
    look(di, "playing-phone")

    double_tap(di.locator(".offer").last)
    expect(ed.get_by_text("It is your turn, Ed.")).to_be_visible()
    expect(button(di, "Undo")).to_be_visible()
    expect(button(ed, "Undo")).to_have_count(0)
    for move in range(1, 26):
        phone = phones[move % 2]
        tap(button(phone, "Roll"))
        tap(phone.locator(".offer").first)

    totals = [
        str(card["total"]) for card in guarded.client.game(game, min_version=55)["state"]["cards"]
    ]
    for phone in phones:
        expect(phone.locator(".total td")).to_have_text(totals)
    assert types_in(guarded, game).count("FairDiceRolled") == 27
    assert len({e["data"]["salt"] for e in events(guarded, game) if "salt" in e["data"]}) == 27


def test_a_set_is_umpired_with_a_game_scored_offline(guarded, club, host):
    pad = host("/new/tennis")
    pad.get_by_role("combobox", name="Player 1").fill("Ann")
    pad.get_by_role("combobox", name="Player 2").fill("Bea")
    field(pad, "Format").select_option("one-set")
    twice_after_a_lost_reply(pad, partial(double_tap, button(pad, "Start")))
    match, call = shown_game(pad), pad.locator(".call")
    spectator, ann, bea = (
        club.visit(f"/games/{match}"),
        button(pad, "Point Ann"),
        button(pad, "Point Bea"),
    )
    expect(button(pad, "Undo")).to_be_disabled()

    double_tap(ann)
    with replies_lost(pad):
        tap(ann)
        expect(pad.get_by_text("1 entry not sent yet")).to_be_visible()
        expect(call).to_have_text("Thirty-Love")
    tap(bea)
    double_tap(button(pad, "Undo"))
    expect(pad.get_by_text("Taken back: Point Bea")).to_be_visible()
    pad.keyboard.type("11" + "1111")
    expect(spectator.locator(".games")).to_have_text(["2", "0"])
    expect(pad.get_by_text("not sent yet")).to_have_count(0)
    eventually(lambda: pad.evaluate("caches.match('/').then(Boolean)"))

    pad.context.set_offline(True)
    for side in (bea, ann, bea, ann, bea, ann, button(pad, "Undo"), bea):
        tap(side)
    for _ in range(2):
        expect(call).to_have_text("Game Bea")
        expect(pad.locator(".chip")).to_have_text(
            ["Unconfirmed", "Change ends", "Bea serves from the right"]
        )
        expect(pad.locator(".waiting")).to_contain_text(
            "6 entries not sent yet, latest first: Point Bea"
        )
        expect(pad.locator(".waiting")).to_be_in_viewport(ratio=1)
        expect(pad.locator(".connection")).to_be_empty()
        look(pad, "pad-offline", whole=False)
        pad.reload()
    expect(spectator.locator(".games")).to_have_text(["2", "0"])

    pad.context.set_offline(False)
    expect(spectator.locator(".games")).to_have_text(["2", "1"])
    pad.keyboard.type("1111" * 4)
    for page in (pad, spectator):
        expect(page.locator(".call")).to_have_text("Game, set and match Ann")
    expect(pad.get_by_text("Unconfirmed")).to_have_count(0)
    look(pad, "pad-end", whole=False)
    assert point_winners(guarded, match).endswith("11" + "1111" + "212122" + "1111" * 4)
    assert latest(guarded, match)["stats"]["match"][0]["points_won"] == 26


def test_a_poker_evening_in_german(guarded, host):
    page = host("/new/poker", locale="de-DE")
    twice_after_a_lost_reply(page, partial(double_tap, button(page, "Los geht\u2019s")))
    table, settle = shown_game(page), button(page, "Abrechnen")
    totals = page.get_by_role("table", name="Gesamtstand")

    def enter(label, *texts):
        for input, text in zip(field(page, label).all(), texts, strict=False):
            input.fill(text)

    button(page, "Platz hinzufügen").click()
    enter("Name", "Jörg")
    enter("Board", "8d Ks 7h 2c Qd")
    enter("Karten", "As Ah", "Kh Jc", "9s 9c")
    enter("Gesamteinsatz", "1.000", "2,50", "1000")
    enter("Ante für jeden Platz", "10")
    field(page, "Karten").last.press("Enter")
    tap(settle)
    expect(page.get_by_role("alert")).to_have_text("Chips sind ganze Zahlen, etwa 250 oder 1.000.")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    look(page, "poker-refusal", whole=False)
    enter("Gesamteinsatz", "1.000", "")
    expect(page.get_by_role("alert")).to_have_count(0)
    tap(settle)
    expect(page.get_by_role("alertdialog")).to_contain_text("Spieler 2 ist in der Hand, hat aber")
    look(page, "poker-question", whole=False)
    tap(button(page, "Abbrechen"))
    enter("Gesamteinsatz", "1.000", "250")

    link(page, "Verlauf").click()
    page.go_back()
    page.reload()

    def reload_and_change_the_form():
        page.reload()
        enter("Tote Chips", "7")

    twice_after_a_lost_reply(page, partial(double_tap, settle), reload_and_change_the_form)
    first = [["Jörg", "+1.270"], ["Spieler 2", "-260"], ["Spieler 3", "-1.010"]]
    expect(field(page, "Board")).to_have_value("")
    assert rows(totals) == first

    tap(button(page, "Button weitergeben"))
    page.reload()
    expect(field(page, "Name").last).to_have_value("Jörg")
    enter("Gesamteinsatz", "50", "50", "50")
    for folded in field(page, "Gepasst").all()[1:]:
        tap(folded)
    double_tap(settle)
    expect(totals).to_contain_text("Spieler 2-140")
    twice_after_a_lost_reply(page, partial(double_tap, button(page, "Diese Hand zurücknehmen")))
    expect(page.get_by_text("Zurückgenommen: Spieler 2 gewinnt einen Pot von 180")).to_be_visible()
    expect(field(page, "Gesamteinsatz").last).to_have_value("50")
    assert rows(totals) == first
    look(page, "poker-table")

    enter("Gesamteinsatz", "100", "50", "100")
    enter("Tote Chips", "5")
    double_tap(settle)
    expect(totals).to_contain_text("Spieler 2-85")
    double_tap(button(page, "Tisch schließen"))
    confirm(page)
    expect(page.locator(".payments li")).to_have_text(
        [
            "Spieler 3 zahlt an Jörg 1.070",
            "Spieler 2 zahlt an Jörg 85",
            "Tote Chips für Jörg 5",
        ]
    )
    look(page, "poker-closed")
    assert types_in(guarded, table)[1:] == [
        *["CardsShown"] * 2,
        "Undone",
        "CardsShown",
        "TableClosed",
    ]
    link(page, "Verlauf").click()
    expect(page.locator(".events s")).to_have_text("Spieler 2 gewinnt einen Pot von 180")
    expect(page.locator(".events")).to_contain_text("Jörg gewinnt einen Pot von 2.280")
    look(page, "poker-history")


def test_a_small_season(guarded, club, host):
    club.tolerate("422")
    page, cup = host("/players"), "Spring Cup 50% / U18"
    field(page, "Name").fill("López")
    twice_after_a_lost_reply(page, partial(double_tap, button(page, "Add player")))
    link(page, "Season").click()
    tap(link(page, "Enter a result"))
    save = partial(double_tap, button(page, "Save the result"))

    def enter(one, two, score, stage=""):
        for label, text in {"Player 1": one, "Player 2": two, "Round": stage}.items():
            field(page, label).fill(text)
        page.get_by_label("Score, as seen by").fill(score)

    field(page, "Competition").fill(cup)
    enter("López", "Jörg", "6-4 6-5")
    save()
    expect(page.get_by_role("alert")).to_contain_text("At 6-4 6-5 nobody has won.")
    enter("López", "Jörg", "6-4 7-5")
    twice_after_a_lost_reply(page, save, partial(field(page, "Competition").fill, "Another"))
    look(page, "result-saved")
    watcher = club.visit(link(page, f"Tables of {cup}").get_attribute("href"))
    table, games = watcher.locator(".standings"), {}
    field(page, "Competition").fill(cup.upper())
    enter("jörg", "López", "4-6 5-7")
    save()
    expect(page.get_by_role("alertdialog")).to_contain_text("This result is stored already")
    expect(page.get_by_text("The result is saved.")).to_have_count(0)
    tap(button(page, "Cancel"))
    for one, two, score, stage in [
        ("Jorg", "Uma", "6-1 6-1", ""),
        ("Uma", "Lopes", "6-2 6-2", ""),
        ("Uma", "Vic", "6-0 6-0", ""),
        ("López", "Jörg", "7-6 6-3", "F"),
    ]:
        enter(one, two, score, stage)
        save()
        expect(page.locator(".game-card")).to_contain_text(re.compile(f"{one}.*{two}"))
        games[one, two] = page.locator(".game-card").get_attribute("href")
    expect(table).to_have_count(2)

    page.goto(f"{games['Jorg', 'Uma']}/correct")
    field(page, "Right name").fill("Jörg")
    twice_after_a_lost_reply(page, lambda: (tap(button(page, "Rename")), confirm(page)))
    page.get_by_label("Score, as seen by").fill("6-1 6-3")
    twice_after_a_lost_reply(page, lambda: (save(), confirm(page)))
    expect(page.locator(".scoreboard .set")).to_have_text(["6", "6", "1", "3"])
    look(page, "corrections")
    tap(button(page, "Undo"))
    expect(page.get_by_role("alertdialog")).to_contain_text("Take back “Result: 6-1 6-3”?")
    expect(page.get_by_role("alertdialog")).not_to_contain_text("without a result")
    page.goto(f"{games['Uma', 'Vic']}/correct")
    tap(button(page, "Void the game"))
    confirm(page)
    expect(button(page, "Bring the game back")).to_be_visible()
    tap(link(page, "Scoreboard"))
    expect(page.get_by_text("No points were recorded.")).to_be_visible()
    expect(button(page, "Bring the game back")).to_be_visible()
    look(page, "void")

    page.goto("/players")
    link(page, "López").click()
    field(page, "The same person as").fill("Lpoes")
    tap(button(page, "Merge"))
    expect(page.get_by_role("alert")).to_have_text("There is no such player.")
    field(page, "The same person as").fill("Lopes")
    twice_after_a_lost_reply(page, lambda: (tap(button(page, "Merge")), confirm(page)))
    field(page, "New name").fill("Ana López")
    twice_after_a_lost_reply(page, lambda: (tap(button(page, "Rename")), confirm(page)))
    expect(page.get_by_role("heading", level=1)).to_have_text("Ana López")
    expect(page.locator(".rating-chart circle")).to_have_count(3)
    meetings = page.get_by_role("table", name="Head to head")
    expect(meetings.locator("tbody tr")).to_have_text(["JörgTennis20", "UmaTennis01"])
    look(page, "player")

    expect(table.locator("tbody a")).to_have_text(["Jörg", "Uma", "Ana López"])
    assert [row[1:] for row in rows(table)] == [
        ["2", "1", "2\u20132", games] for games in ("21\u201317", "16\u201316", "17\u201321")
    ]
    expect(watcher.locator(".ties .won")).to_contain_text("Ana López")
    look(watcher, "competition")

    page.goto("/new/import")
    sheet = "Winner,Loser,Score\nUma,Wim,6-0 6-0\nWim,Uma,04-Jun\nWim,Xe,6-0 9-1\n"
    field(page, "File").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": sheet.encode()}
    )
    field(page, "Competition").fill(cup.lower())
    button(page, "Preview").click()
    expect(page.get_by_text("1 new, 0 stored already, 2 rejected.")).to_be_visible()
    twice_after_a_lost_reply(page, partial(double_tap, button(page, "Import")))
    expect(page.get_by_text("1 imported, 0 stored already, 2 rejected.")).to_be_visible()
    expect(page.locator(".lines li")).to_contain_text(
        ["Line 3: A spreadsheet has turned", "Line 4: In this format a set cannot stand at 9-1"]
    )
    look(page, "import")
    link(page, "Players").click()
    rating = round(list(guarded.client.ratings_of("Ana López"))[-1]["rating"])
    expect(page.get_by_role("row", name="López").get_by_role("cell")).to_have_text(
        ["2", "1", "67%", str(rating)]
    )
    look(page, "leaderboard")
    assert len(list(guarded.client.players())) == 1
    assert [game["state"]["competition"] for game in guarded.client.games(q=cup)] == [cup] * 5
    assert list(guarded.client.games(competition="Another")) == []
