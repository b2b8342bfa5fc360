"""A box in a crowded game, with less heap than it is promised."""

import pytest

from hlaska_core import card
from hlaska_sim.chips.tags import Ntag
from hlaska_sim.emulator import crowd
from support.emulated import emulated_sites, started

emulated_sites = emulated_sites

SPARE_BYTES = 8192
# What to do after a staff card, and the tag of the screen that it leads to.
EVERYWHERE = (
    ("menu 3 5 ok 4 ok 6 6 2", "dice:damage"),
    ("menu 5 ok", "history"),
    ("menu 6 1", "link"),
    ("menu 6 2", "offer:table"),
    ("menu 6 3", "battles"),
    ("menu 6 4 1", "time"),
    ("menu 2", "menu"),
    ("back ok", "done"),
)
OWN = {
    "troskov": (
        ("elves-1 ok", "done"),
        ("menu 1 1 elves-1 ok", "done"),
        ("menu 1 6 2 elves-1", "offer:share"),
        ("dwarves-1 ok", "done"),
        ("menu 4 1 ok", "done"),
    ),
    "cave": (("arnor-9 ok", "done"),),
    "humans": (("1 6 6 1 ok", "done"), ("2 4 6 3 ok", "done")),
}


def go_through(post, pages):
    for number, (inputs, tag) in enumerate(pages):
        for each in (f"staff-{1 + number % 2}", *inputs.split()):
            post.box.tap(post.card(each), 400) if "-" in each else post.box.press(each)
        assert post.box.processor.resets == [1], post.box.processor.printed().decode()
        assert post.box.peek("board.panel.shown['tag']") == tag, inputs


@pytest.mark.parametrize("site", OWN)
@pytest.mark.slow
def test_every_page_opens_beside_5000_unsent_records_with_heap_to_spare(emulated_sites, site):
    setup = {"sites": {site: {"relay": True}}}
    post = emulated_sites(site=site, old_records=5000, setup=setup, crowded=True)
    post.box.processor.heap_bytes -= SPARE_BYTES
    started(post)
    go_through(post, OWN[site] + EVERYWHERE)
    assert post.box.peek("'hlaska_node.link.relay' in sys.modules")
    assert not post.box.peek("'hlaska_node.screens.dice' in sys.modules")


def test_a_spare_starts_in_a_crowded_dungeon_fills_it_and_starts_again(emulated_sites):
    post = emulated_sites(site="cave", crowded=True)
    box = post.box
    box.processor.heap_bytes -= SPARE_BYTES
    started(post).box.run(500)
    assert f"Inside: {crowd.STILL_INSIDE}" in box.words()
    uid = b"\x04" + bytes(6)
    lost = post.hq.setup.card(f"hero-{crowd.BLOCKED_CARDS}")
    lost.generation = 0
    box.tap(Ntag(uid, card.encode(post.hq.keys.cards, uid, lost)))
    assert "blocked" in box.words()
    box.tap(post.card("staff-1"))
    for number in range(crowd.STILL_INSIDE, crowd.HEROES):
        box.tap(post.card(f"hero-{number + 1}"))
    box.press("ok")
    box.tap(post.card("elves-1"))
    assert box.peek("board.panel.shown['tag']") == "refused:dungeon_full"
    mirror = post.hq.game.journals[post.box_id].ledger
    box.run_until(lambda: len(mirror.state.inside()) == crowd.HEROES, 60_000, 1000)
    box.switch_off()
    started(post)
    assert f"Inside: {crowd.HEROES}" in box.words()
    assert box.peek("board.box.ledger.digest()") == mirror.digest()
    assert box.peek("board.box.identity.village_name(90)") == "Horní Třešňová 90"
    assert box.processor.resets == [1, 1]
