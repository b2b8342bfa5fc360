"""The whole way: page, box, air, radio, gateway, broker, HQ, and back to the page."""

import re

from playwright.sync_api import expect

from support.command import Running

LIT_PIXELS = """canvas => canvas.getContext("2d").getImageData(0, 0, 128, 64).data
  .filter((value, index) => index % 4 === 3 && value).length"""


def test_a_siege_tapped_on_a_virtual_box_counts_down_on_the_map(page):
    with Running("demo", "--empty", "--speed", "3") as hq:
        hq.step("found lomna elves-1")
        page.goto(hq.url)
        pin, screen = page.locator('.pin[data-site="lomna"]'), page.locator(".box canvas")
        expect(pin).to_contain_text("Elves", timeout=30_000)
        pin.click()
        expect(page.locator("#demo-site")).to_have_value("lomna")
        expect(page.locator("#demo-hint")).to_contain_text("not of the Elves")

        page.locator("#demo-other").select_option("dwarves-2")
        page.locator('[data-card="staff-1"]').click()
        page.locator('[data-card="dwarves-2"]').click()
        expect(screen).to_have_attribute("aria-label", re.compile("wood ×4"))
        assert 300 < screen.evaluate(LIT_PIXELS) < 3000
        expect(pin.locator(".countdown")).to_have_count(0)
        page.locator(".box").press("Enter")

        expect(page.locator(".box")).to_have_attribute("data-beep", "yes")
        countdown = pin.locator(".countdown")
        expect(countdown).to_have_text(re.compile(r"4[3-6]:\d\d"), timeout=30_000)
        expect(countdown).not_to_have_text(countdown.inner_text())
        expect(page.locator(".siege.alert")).to_contain_text("Lomná")
        assert hq.state()["villages"]["lomna"]["siege"]["attacker"] == "dwarves-2"
