"""The referee's and the monsters' page, at a phone's width."""

import pytest
from playwright.sync_api import expect

from support.web_game import served_example

PHONE = {"width": 360, "height": 740}


@pytest.fixture
def served(tmp_path, page):
    page.set_viewport_size(PHONE)
    with served_example(tmp_path, "15:30") as served:
        yield served


def press(page, *names):
    for name in names:
        page.locator("#dock[aria-busy]").wait_for(state="detached")
        sheet = page.locator("dialog[open]")
        (sheet if sheet.count() else page).get_by_role("button", name=name, exact=True).click()


def attack(page, foe, *dice):
    page.locator("#dock:not([aria-busy]) .danger", has_text=foe).click()
    press(page, *dice)


def lives(page, fighter):
    return page.locator(f'[data-fighter="{fighter}"] .lives')


def enter(page, group, label, number):
    page.get_by_role("group", name=group).get_by_label(label, exact=True).fill(str(number))


def test_a_whole_fight_through_a_refusal_a_reload_and_a_lost_wifi(page, served):
    served.join(page, "cp")
    page.goto(served.url + "/fight")
    press(page, "Hero")
    page.get_by_label("Name").fill("<b>Ash")
    enter(page, "Melee weapon", "Attack", 5)
    enter(page, "Armour", "Defence", 4)
    page.reload()
    page.get_by_role("button", name="<b>Ash").click()
    press(page, "2", "Save", "Monster", "II")
    page.get_by_label("Lives", exact=True).fill("20")
    enter(page, "Melee weapon", "Attack", 3)
    enter(page, "Armour", "Defence", 4)
    press(page, "Save", "Fight, coward!")
    page.get_by_role("button", name="Begin the actions").dblclick(delay=60)

    attack(page, "Monster 1")
    page.get_by_role("button", name="6", exact=True).dblclick(delay=150)
    press(page, "6", "2")
    expect(lives(page, 1)).to_have_text("5/20")
    press(page, "Back", "1")
    expect(lives(page, 1)).to_have_text("6/20")
    page.locator('[data-fighter="0"]').click()
    press(page, "Defend")
    expect(page.locator("#trouble")).to_contain_text("C6 <b>Ash has no action left")
    press(page, "Allow it anyway")
    attack(page, "Ash")

    # HQ hears the die, but its answers are lost.
    page.route("**/api/fight", lambda route: (route.fetch(), route.abort()))
    press(page, "2")
    expect(page.locator("#trouble")).to_contain_text("What you entered is kept")
    page.reload()
    expect(page.locator("#trouble")).to_contain_text("What you entered is kept")
    page.unroute_all(behavior="ignoreErrors")
    expect(lives(page, 0)).to_have_text("10/15")

    press(page, "Begin the actions", "Pass")
    attack(page, "Monster 1", "6", "Roll for me")
    expect(page.locator("#ending")).to_contain_text("The party winsReward: 7 XP, 3 groschen")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    press(page, "New fight")
    expect(page.get_by_role("button", name="Monster 1")).to_be_visible()


def test_an_edited_table_reaches_the_monsters_sums(page, served):
    page.goto(served.url + "/fight/tables")
    page.locator("#section-N summary").click()
    enter(page, "Category III", "XP", 21)
    page.get_by_label("Card 4").select_option("III")
    press(page, "Save")
    expect(page.locator("#toasts")).to_contain_text("Saved")

    page.get_by_role("link", name="For monsters").click()
    expect(page.locator("#threat")).to_contain_text("Evil nears+4/+0Encounter cards: 1, 2")
    expect(page.locator("#rates")).to_contain_text("Card 4: category III")
    press(page, "More: Category II", "More: Category II", "More: Category III")
    expect(page.locator("#reward .answer")).to_have_text("35 XP, 16 groschen")
    page.get_by_label("Groschen in the purse", exact=True).fill("13")
    expect(page.locator("#loss .answer")).to_contain_text("Keeps 7 groschen")
