"""A host keeps a season of poker nights on a phone."""

from playwright.sync_api import expect

from tests.browser.visitors import button, field, link, look, rows
from tests.importers.test_club_sheets import SHEETS

SIX = ["Ann", "Bea", "Cy", "Di", "Ed", "Flo"]


def press(page, name):
    """After a pause, since the page takes quick taps on one control for a double tap."""
    page.wait_for_timeout(400)
    expect(button(page, name)).to_be_enabled()
    button(page, name).press("Enter")


def cash_out(page, **amounts):
    for name, amount in amounts.items():
        button(page, f"{name}: Cash out").press("Enter")
        page.keyboard.type(amount)
        page.keyboard.press("Enter")
        expect(button(page, f"{name}: Cash out")).to_have_count(0)


def test_two_nights_with_rebuys_a_slip_and_a_shortfall_make_a_season(host, club):
    club.tolerate("422")
    page = host("/")
    look(page, "night-home")
    page.get_by_role("link", name="Poker night").click()
    field(page, "Usual buy-in").fill("20")
    field(page, "Currency").fill("eur")
    field(page, "Season or competition").fill("Fridays")
    field(page, "Date").fill("2026-01-02")
    look(page, "night-new")
    button(page, "Start").click()
    on_table = page.locator(".on-table strong")
    for number, name in enumerate(SIX, 1):
        field(page, "Name").fill(name)
        page.keyboard.press("Enter")
        expect(on_table).to_have_text(f"€{20 * number}.00")
        expect(field(page, "Name")).to_have_value("")
    watcher = club.visit(page.url.partition("#")[0], locale="de-DE")

    for name in ("Bea", "Bea", "Cy"):
        press(page, f"{name}: + €20.00")
    expect(on_table).to_have_text("€180.00")
    press(page, "Undo")
    expect(page.get_by_role("alertdialog")).to_contain_text("Cy buys in for €20.00")
    press(page, "Cancel")
    press(page, "Di: another amount, or correct")
    page.keyboard.type("7,555\n")
    expect(page.get_by_role("alert")).to_contain_text("more decimals than EUR")
    look(page, "night-sheet", whole=False)
    field(page.get_by_role("dialog"), "Amount").fill("7,50")
    page.keyboard.press("Enter")
    expect(watcher.locator(".on-table strong")).to_have_text("187,50 €")

    cash_out(page, Ann="15", Bea="0", Cy="60.5")
    look(page, "night-playing")
    cash_out(page, Di="30", Ed="20", Flo="20")
    press(page, "Close the night")
    expect(page.get_by_role("alertdialog")).to_contain_text("€42.00 is still on the table")
    press(page, "Go back and check")
    press(page, "Ann: another amount, or correct")
    field(page, "All cash-outs").fill("51")
    page.keyboard.press("Enter")
    expect(on_table).to_have_text("€6.00")
    press(page, "Close the night")
    look(page, "night-short", whole=False)
    press(page, "Share it equally")
    expect(field(page, "For the chat")).to_have_value(
        "Poker night, Jan 2, 2026\nBea pays Ann €32.00\nBea pays Cy €21.50\nBea pays Di €3.50\n"
        "Bea pays Ed €1.00\nBea pays Flo €1.00"
    )
    look(page, "night-closed")
    look(watcher, "night-closed-german")

    link(page, "The winnings of Fridays").click()
    link(page, "Poker night").click()
    expect(field(page, "Season or competition")).to_have_value("Fridays")
    press(page, "Start")
    for name in ("Ann", "Bea", "Cy"):
        press(page, name)
    expect(on_table).to_have_text("€60.00")
    look(page, "night-second")
    cash_out(page, Ann="0", Bea="45", Cy="15")
    press(page, "Close the night")
    link(page, "The winnings of Fridays").click()
    board = page.get_by_role("table", name="Winnings in EUR")
    expect(board).to_contain_text("+€16.50")
    assert [[cell.strip() for cell in row] for row in rows(board)] == [
        ["Cy", "2", "+€16.50"],
        ["Ann", "2", "+€12.00"],
        ["Di", "1", "+€3.50"],
        ["Ed", "1", "+€1.00"],
        ["Flo", "1", "+€1.00"],
        ["Bea", "2", "-€34.00"],
    ]
    expect(page.locator(".rating-chart polyline")).to_have_count(6)
    look(page, "night-season")
    link(page, "Bea").click()
    expect(page.get_by_role("table", name="Poker night")).to_contain_text("-€34.00")


def test_an_export_is_imported_in_cents(host, guarded):
    page = host("/new/import")
    page.locator("input[type=file]").set_input_files(SHEETS / "night.csv")
    page.locator("button[type=submit]").click()
    field(page, "The amounts are").select_option("cents")
    expect(page.get_by_text("They may be cents")).to_have_count(0)
    expect(page.locator(".panel button.primary")).to_be_enabled()
    look(page, "night-import")
    page.locator(".panel button.primary").click()
    page.locator(".panel a").click()
    expect(page.locator(".accounts")).to_contain_text("+€42.50")


def test_a_hand_is_weighed_against_a_range(club):
    club.tolerate("422")
    page = club.visit("/equity")
    field(page, "Seat 1").fill("AcKc")
    field(page, "Seat 2").fill("TT+, AQx")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("“AQx” is not a range")
    field(page, "Seat 2").fill("TT+, AQs+, AKo")
    page.keyboard.press("Enter")
    expect(page.locator(".share-of-pot")).to_have_text(["45.70%", "54.30% 36 hands"])
    look(page, "night-equity")
