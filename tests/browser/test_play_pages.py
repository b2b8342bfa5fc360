"""The to-do list, the forms and the replay, as staff use them."""

import pytest
from playwright.sync_api import expect

from support.web_game import served_example

expect.set_options(timeout=30_000)


@pytest.fixture
def served(tmp_path):
    with served_example(tmp_path, "11:00") as served:
        served.call(served.hq.change_setup, {"players": {"elves-1": {"name": "<b>Žofka"}}})
        for village in ("troskov", "zdarka"):
            served.enter(f"found {village} elves-1")
        served.set_time("13:10")
        yield served


def village(served, id="troskov"):
    return served.call(served.hq.state)["villages"][id]


def test_two_tabs_build_once_and_a_line_is_voided_by_keyboard(served, page):
    tabs = [page, page.context.new_page()]
    for tab in tabs:
        tab.goto(f"{served.url}/history?site=troskov")
        tab.get_by_role("button", name="Enter what happened").click()
        form = tab.locator("#entry")
        form.get_by_label("What").first.select_option("build")
        form.get_by_role("combobox", name="Who").select_option("elves-1")
        form.get_by_role("combobox", name="Building").select_option("farm")
    for tab in tabs:
        tab.get_by_role("button", name="Enter", exact=True).dblclick()
    expect(tabs[1].locator("#toasts")).to_contain_text("counts once")
    assert len(village(served)["buildings"]) == 1

    line = page.locator(".line").first
    expect(line).to_contain_text("farm, owned by <b>Žofka")
    line.get_by_role("button", name="Void").press("Enter")
    page.keyboard.type("wrong village")
    page.keyboard.press("Enter")
    expect(line).to_contain_text("voided at 13:10: “wrong village”")
    assert village(served)["buildings"] == []


def test_a_cps_phone_shows_their_battles_and_enters_a_result(served, page):
    for site in ("troskov", "zdarka"):
        served.enter(f"siege {site} dwarves-1")
    page.set_viewport_size({"width": 360, "height": 740})
    served.join(page, "cp")
    page.goto(f"{served.url}/todo")
    expect(page.locator("[data-kind=alert]")).to_have_count(2)
    page.get_by_role("button", name="Defenders told").first.dblclick(delay=150)
    expect(page.locator("[data-kind=alert]")).to_have_count(1)
    page.get_by_label("Whose villages").select_option(label="Poustevník")
    page.reload()
    expect(page.locator(".battle")).to_contain_text(["Troskov"])
    assert [village(served, id)["siege"]["told"] for id in ("troskov", "zdarka")] == [True, False]

    served.set_time("14:00")
    page.get_by_role("button", name="Captured").click()
    page.get_by_role("button", name="Enter", exact=True).click()
    expect(page.locator("#battles")).to_have_text("No village is besieged.")
    assert village(served)["nation"] == "dwarves"
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_map_counts_the_tasks_and_the_replay_follows_its_slider(served, page):
    page.goto(f"{served.url}/map")
    expect(page.locator("#glance")).to_contain_text("To do: 212 sites have no box loaded")
    page.goto(f"{served.url}/ending/replay")
    troskov = page.locator(".pin[data-site=troskov]")
    expect(troskov).to_contain_text("Elves")
    expect(page.locator("#chart .reign")).to_have_count(2)
    page.get_by_role("slider").press("Home")
    expect(troskov).to_contain_text("Unowned")


def test_the_organiser_closes_the_game_by_keyboard(served, page, tmp_path_factory):
    def press(name):
        page.get_by_role("button", name=name).press("Enter")

    served.call(served.hq.provision, "troskov")
    page.on("dialog", lambda question: question.accept())
    page.goto(f"{served.url}/fleet")
    page.get_by_label("Text").fill("<b>Go home")
    press("Send")
    expect(page.get_by_role("row", name="Troskov")).to_contain_text("on its way<b>Go home")
    page.get_by_label("Folder").fill(str(stick := tmp_path_factory.mktemp("stick")))
    press("Back up now")
    expect(page.locator("#last-backup")).to_have_text("Last backup: 13:10")
    assert len(list(stick.glob("*.zip"))) == 1

    served.set_time("13:20")
    page.goto(f"{served.url}/todo")
    press("Stop them")
    expect(page.locator("#stopped")).to_contain_text("None from 13:20.")
    press("Pause the game")
    expect(page.locator("#pause")).to_have_text("Go on playing")
    expect(page.locator("#untold")).to_contain_text("Troskov")

    page.goto(f"{served.url}/ending")
    press("Waive: Troskov")
    expect(page.locator("#standing")).to_contain_text("No box is awaited")
    page.goto(f"{served.url}/ending/erase")
    page.get_by_role("checkbox").press("Space")
    press("Erase the children's names")
    expect(page.get_by_role("status")).to_have_text("The game holds no child's nickname.")
