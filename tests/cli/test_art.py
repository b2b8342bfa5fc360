from pathlib import Path

from hlaska.art import compile_art
from hlaska.art.contact_sheet import contact_sheet
from hlaska_node.screens import art
from hlaska_node.screens.screen import Screen


def test_the_boxs_art_is_compiled_from_the_current_drawings():
    module = Path(art.__file__)
    stored = module.read_text(encoding="utf-8"), module.with_suffix(".bin").read_bytes()
    assert stored == compile_art(), "run: python -m hlaska.art"


def test_a_contact_sheet_frames_in_red_only_the_screen_that_loses_words():
    sheet = contact_sheet([Screen("Troskov"), Screen("W" * 30)], columns=2, scale=1)
    assert [sheet.getpixel((x, 0)) == (255, 0, 0) for x in (0, sheet.width - 1)] == [False, True]
