from playwright.sync_api import expect

from support.web import Tally, serving

TALLY_PAGE = """async () => {
  const { el } = await import("/static/dom.js");
  const { send } = await import("/static/api.js");
  const { onSubmit } = await import("/static/forms.js");
  const { watch } = await import("/static/live.js");
  const { t } = await import("/static/text.js");
  const form = el("form", el("input", { name: "n", type: "number" }), el("button", "Add"));
  const total = el("output");
  onSubmit(form, (values) => send("/api/tally", values));
  document.querySelector("main").append(form, total);
  watch("tally", (view) => (total.textContent = t("common.amount.tears", { n: view.total })));
}"""


def test_a_lost_answer_keeps_the_input_and_the_retry_counts_once(page):
    tally = Tally()
    with serving(tally.app) as served:
        page.goto(served.url + "/tally")
        page.get_by_role("button", name="Česky").click()
        expect(page.locator("html")).to_have_attribute("lang", "cs")
        page.evaluate(TALLY_PAGE)
        page.route("**/api/tally", lambda route: (route.fetch(), route.abort()), times=1)
        page.locator("input").fill("3")
        page.keyboard.press("Enter")
        expect(page.locator("form .notice")).to_contain_text("Štáb neodpověděl")
        expect(page.locator("input")).to_have_value("3")
        for total, words in ((3, "3 slzy"), (6, "6 slz")):
            with page.expect_response("**/api/tally"):
                page.keyboard.press("Enter")
            expect(page.locator("form[aria-busy]")).to_have_count(0)
            expect(page.locator("output")).to_have_text(words)
            assert tally.total == total
        page.locator("input").fill("-9")
        page.keyboard.press("Enter")
        expect(page.locator("form .notice")).to_have_text("<b>not</b> below zero")


def test_a_view_can_be_watched_from_within_anothers_update(page):
    nested = """async () => {
      const { watch } = await import("/static/live.js");
      const show = () => (document.querySelector("main").textContent = "both");
      watch("tally:first", () => watch("tally:second", show));
    }"""
    with serving(Tally().app) as served:
        page.goto(served.url + "/tally")
        page.evaluate(nested)
        expect(page.locator("main")).to_have_text("both")


def test_a_codes_link_signs_in_without_its_secret_in_any_address(page):
    addresses = []
    page.on("request", lambda request: addresses.append(request.url.partition("#")[0]))
    with serving(Tally().app) as served:
        secret = served.secret("cp")
        page.goto(f"{served.url}/join#{secret}")
        expect(page.locator("body")).to_have_attribute("data-role", "cp")
        assert not [address for address in [*addresses, page.url] if secret in address]
        page.wait_for_load_state()
        page.get_by_role("button", name="Sign out").click()
        expect(page.locator("body")).to_have_attribute("data-role", "organiser")


def test_a_page_says_when_it_is_cut_off_and_reconnects_by_itself(page):
    tally = Tally()
    with serving(tally.app) as served:
        page.goto(served.url + "/tally")
        page.evaluate(TALLY_PAGE)
        expect(page.locator("output")).to_have_text("0 tears")
    expect(page.locator("#cut-off")).to_contain_text("Cut off from HQ")
    tally.total = 1
    with serving(tally.app, served.port):
        expect(page.locator("output")).to_have_text("1 tear")
        expect(page.locator("#cut-off")).to_be_hidden()
