from support.emulated import actions, emulated_sites, started, visit

emulated_sites = emulated_sites


def test_the_dice_keys_fit_in_the_heap_beside_a_village(emulated_sites):
    post = started(emulated_sites(site="troskov", time="12:00"))
    visit(post, "elves-1")
    for key in ("menu", "3", "5", "ok", "4", "ok", "6", "6", "2"):
        post.box.press(key)
    assert "15" in post.box.words()
    for key in ("ok", "ok", "ok", "menu", "ok"):
        post.box.press(key)
    assert post.box.peek("board.box.screen(board.now_ms()).tag") == "dice:damage"
    visit(post, "elves-2")
    assert len(actions(post)) == 2 and post.box.processor.resets == [1]
