from hlaska_core import dice
from hlaska_node.screens.render import fits
from support.lone_box import ELF, STAFF, LoneBox


def press(lone, keys):
    return lone.do(*keys.split())


def opened(**options):
    lone = LoneBox(**options)
    assert press(lone, "menu 3").tag == "dice:attack"
    return lone


def damage(screen):
    assert screen.tag == "dice:damage"
    return int(screen.big)


def test_c9_example_13_a_six_asks_again_and_damage_is_never_negative():
    lone = opened()
    assert press(lone, "5 ok 4 ok 6").tag == "dice:face"
    assert damage(press(lone, "6 2")) == 15
    assert damage(press(lone, "ok 2 ok 6 2 ok 3")) == 0


def test_c10_example_14_one_press_adds_the_die_of_a_first_round_shot():
    lone = opened()
    assert damage(press(lone, "3 ok 2 ok menu 4 6 1")) == 12
    assert damage(press(lone, "ok 3 ok 2 ok 4")) == 5
    assert damage(press(lone, "menu 6 1")) == 12  # remembered late
    assert damage(press(lone, "menu")) == 5


def test_n2_example_17_one_press_adds_the_monsters_bonus():
    lone = opened(start="15:30")
    assert "+4" in lone.screen().footer
    assert damage(press(lone, "3 menu ok 4 ok 2")) == 5
    assert damage(press(lone, "ok 3 menu menu ok 4 ok 2")) == 1


def test_numbers_add_up_and_ok_alone_is_zero():
    assert damage(press(opened(), "6 3 ok ok 1")) == 10


def test_back_takes_back_one_thing_at_a_time_and_then_leaves():
    lone = opened()
    assert press(lone, "6 6 back 2").big == "2"
    assert damage(press(lone, "ok 1 ok 5 back 3")) == 4
    assert press(lone, "back back back back back back").tag == "home"


def test_a_key_too_many_does_not_change_the_damage():
    assert damage(press(opened(), "2 ok ok 3 5 6")) == 5


def test_the_box_finishes_a_roll_that_real_dice_began():
    lone = opened()
    lone.box.random_bytes = lambda size, draws=[1, 5, 255, 2]: bytes([draws.pop()])
    screen = press(lone, "ok ok menu 6 ok")
    assert screen.lines == ["0 + (6+3+6+2) – 0"] and damage(screen) == 17


def test_rolls_leave_no_record_and_use_no_air():
    rolling, idle = LoneBox(), LoneBox()
    press(rolling, "menu 3" + " 5 ok 4 ok 6 2 ok" * 5)
    for lone in (rolling, idle):
        lone.wait(300)
    assert rolling.airtime == idle.airtime and rolling.flash.files == idle.flash.files


def test_dice_work_at_night_on_every_kind_of_box_and_with_no_clock():
    for kind in ("village", "dungeon", "town"):
        lone = opened(kind=kind, start="22:00")
        assert damage(press(lone, "3 menu ok ok 1")) == 4
        lone.do(STAFF)
        assert press(lone, "menu 3").tag == "dice:attack"
    lone.clock_error = None
    lone.restart()
    assert damage(press(lone, "menu 3 3 menu ok ok 1")) == 4


def test_a_card_takes_the_box_back_to_its_work():
    lone = opened()
    assert lone.do("5", STAFF, ELF).tag == "offer:found"


def test_every_screen_fits_in_both_languages():
    longest = "menu" + " 6" * 17 + " ok" + " 6" * 17 + " ok menu 6 6 6 5 6 6 6 5 back back back 5"
    for language in ("cs", "en"):
        lone = opened(language=language, start="15:30")
        for key in (longest + " ok 1 menu menu ok ok 6 1").split():
            assert fits(lone.do(key)), lone.screen().text()


def test_each_face_comes_from_the_same_number_of_bytes():
    for sides in (6, 20):
        faces = dice.fair_faces(bytes(range(256)), sides)
        assert sorted(faces) == sorted(list(range(1, sides + 1)) * (256 // sides))
