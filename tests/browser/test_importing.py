"""An organiser previews a sheet, mends it on the disk, imports it, and takes an import back."""

import os

from playwright.sync_api import expect

from tests.browser.visitors import button, field, look
from tests.support.stories import result

HEADER = "Date,Player 1,Player 2,Winner,Score\n"


def test_a_sheet_with_a_bad_row_is_mended_and_imported_again(host, guarded, tmp_path):
    client, file = guarded.client, tmp_path / "ladder.csv"
    details = {"competition": "Ladder", "date": "2026-05-03"}
    client.open("tennis", players=["Johanna", "Kai"], commands=[result("6-1 6-1")], **details)
    rows = "03/05/2026,Kai,Johanna,Kai,6-2 6-2\n04/05/2026,Johana,Lu,Johana,6-3 6-3\n"
    file.write_text(HEADER + rows + "05/05/2026,Kai,Lu,Kai,6-4 6-9\n")

    def scores():
        return sorted(game["state"]["score"] for game in client.games(competition="Ladder"))

    page = host("/new/import")
    field(page, "File").set_input_files(file)
    field(page, "Competition").fill("ladder")
    button(page, "Preview").click()
    expect(page.get_by_text("0 new, 0 stored already, 3 rejected.")).to_be_visible()
    field(page, "Dates such as 03/05").select_option(label="Day first")
    expect(
        page.get_by_text("was stored with 6-1 6-1, and this row makes it 2-6 2-6")
    ).to_be_visible()
    expect(page.get_by_text("“Johana” is close to “Johanna”")).to_be_visible()
    look(page, "import-preview")
    assert scores() == ["6-1 6-1"]
    button(page, "Import").press("Enter")
    expect(page.get_by_text("1 imported, 0 stored already, 1 rejected.")).to_be_visible()

    file.write_text(HEADER + rows + "05/05/2026,Kai,Lu,Kai,6-4 6-0\n")
    os.utime(file, (0, file.stat().st_mtime + 5))
    button(page, "Preview").press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("The file has changed")
    field(page, "File").set_input_files(file)
    button(page, "Preview").press("Enter")
    button(page, "Import, and correct 1 match").press("Enter")
    expect(page.get_by_text("1 imported, 1 stored already, 0 rejected.")).to_be_visible()
    assert scores() == ["2-6 2-6", "6-3 6-3", "6-4 6-0"]

    button(page, "Take this import back").press("Enter")
    button(page.get_by_role("alertdialog"), "Take this import back").press("Enter")
    expect(page.get_by_text("Voided: 1. Put back: 1.")).to_be_visible()
    look(page, "import-taken-back")
    assert scores() == ["6-1 6-1", "6-3 6-3"]


def test_a_matchs_details_are_amended(host, guarded):
    opening = {"players": ["Mo", "Ned"], "commands": [result("6-1 6-1")], "round": "SF"}
    id = guarded.client.open("tennis", **opening)["id"]
    page = host(f"/games/{id}/correct")
    page.locator("summary", has_text="A wrong date").click()
    field(page, "Date").fill("2026-05-01")
    field(page, "Round").fill("")
    look(page, "amend")
    button(page, "Save the details").press("Enter")
    expect(page.get_by_text("Details changed")).to_be_visible()
    state = guarded.client.game(id, min_version=3)["state"]
    assert (state["date"], state["round"], state["score"]) == ("2026-05-01", None, "6-1 6-1")
