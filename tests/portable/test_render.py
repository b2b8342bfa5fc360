from hlaska_node.screens.canvas import cut, first_row, text_width
from hlaska_node.screens.render import fits, render
from hlaska_node.screens.screen import Screen

CZECH = "áčďéěíňóřšťúůýžÁČĎÉĚÍŇÓŘŠŤÚŮÝŽ"
ICONS = (
    "wood stone wine food furs mana star groschen swords flag door ghost hourglass grownup tick "
    "cross card clock house die undo radio warning hammer chest shield tear egg person "
    "tree anvil crown tower sun moon"
)


def lit_rows(screen, width):
    pixels = render(screen)
    rows = [
        "".join("#" if pixels[y // 8 * 128 + x] >> y % 8 & 1 else "." for x in range(width))
        for y in range(64)
    ]
    return [row for row in rows if "#" in row]


def all_differ(screens):
    return len({bytes(render(screen)) for screen in screens}) == len(screens)


def test_pixels_are_in_the_displays_order():
    assert render(Screen()) == bytearray(1024)
    letter = [".#.#", "..#.", "####", "#...", "###.", "#...", "#...", "####"]
    assert lit_rows(Screen(lines=["Ě"]), 4) == letter


def test_every_czech_and_ascii_letter_has_a_shape_of_its_own():
    letters = "".join(chr(code) for code in range(32, 127)) + CZECH + "×–…"
    assert all_differ([Screen(lines=[letter]) for letter in letters])


def test_other_letters_fall_back_to_look_alikes():
    for odd, plain in (("Łąkę", "Lake"), ("e\u0301a", "ea"), ("漢\x7f", "??"), ("a\tb", "a b")):
        assert render(Screen(odd)) == render(Screen(plain))


def test_every_icon_has_a_large_and_a_small_form():
    names = ICONS.split()
    large = [Screen(icon=name) for name in names]
    small = [Screen("t", ["a", "b"], goods=[(name, 1)], footer="f") for name in names]
    marks = ["battery" + str(n) for n in range(5)] + ["link", "nolink", "sending"]
    screens = large + small + [Screen(marks=[mark]) for mark in marks]
    assert all_differ(screens) and all(fits(screen) for screen in screens)


def test_a_countdown_is_large_and_shrinks_to_keep_the_words():
    assert len(lit_rows(Screen(big="44:59"), 128)) == 26
    assert fits(Screen("t", ["a", "b"], "swords", "44:59", [("wood", 4)], "f"))


def test_rows_break_at_spaces_or_else_inside_a_word():
    assert first_row("one two three", text_width("one two th")) == ("one two", "three")
    assert first_row("mmmmmm", text_width("mmmm")) == ("mmmm", "mm")
    assert cut("mmmmmm", text_width("mmmm")) == "mmm…"


def test_fits_notices_each_way_of_losing_words():
    assert fits(Screen("t", ["a"] * 4, footer="f"))
    for screen in (
        Screen("t", ["a"] * 5, footer="f"),
        Screen(lines=["word " * 40]),
        Screen("W" * 20),
        Screen(footer="word " * 14),
        Screen(big="1" * 40),
        Screen(icon="dragon"),
        Screen(goods=[("dragon", 1)]),
        Screen(marks=["dragon"]),
    ):
        assert not fits(screen)


def test_an_overfull_screen_still_draws():
    long = "Žluťoučký" * 30
    screen = Screen(long, [long] * 9, "tick", long, [("wood", -1)] * 30, long, long, ["link"] * 30)
    assert len(render(screen)) == 1024 and any(render(screen))
