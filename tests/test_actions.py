"""Every action is whole. A failure names its step of the recipe in docs/development.md."""

import importlib
import json
import re
from functools import cache
from pathlib import Path

import pytest

from hlaska_core import records, village
from hlaska_core.reasons import REASONS
from hlaska_node.screens import art, words
from hlaska_node.screens.render import fits
from hlaska_server.ending import export
from hlaska_server.game import actions, sameness
from hlaska_server.game.actions.row import ADOPTED
from hlaska_server.game.rows import ENTRY
from hlaska_server.texts import LANGUAGES, catalogue, translate
from support import actions_table
from support.lone_box import DWARF, ELF, STAFF, LoneBox
from support.native import ROOT
from support.paper_game import paper_game

FOUNDED = (STAFF, ELF, "ok")
BESIEGED = (*FOUNDED, STAFF, DWARF, "ok")
# What is played on a box, and how many seconds pass, before its menus are searched for offers.
SCENES = {
    "village": [((), 0), (FOUNDED, 0), (BESIEGED, 0), (BESIEGED, 2700)],
    "dungeon": [((), 0), ((STAFF, ELF, "ok"), 0)],
}
INPUTS = (*"123456", "menu", ELF, DWARF)
WAITS_FOR_MORE = ("staff", "menu", "card", "shift", "inside")

FIELD_ACTIONS = list(actions.by_verb(*actions.FIELD_SITES).values())
# What only an organiser enters is on no box.
ON_A_BOX = [action for action in FIELD_ACTIONS if action.roles]


def each(chosen):
    return pytest.mark.parametrize("action", chosen, ids=lambda action: action.verb)


def search(lone, path, found, before=None):
    """Follows every key and card from the staff card on, and never presses OK."""
    lone.restart()
    screen = lone.do(STAFF, *path)
    if screen.tag.startswith("offer:") and getattr(lone.box.page, "batch", None):
        found.setdefault(lone.box.page.batch[0].kind, (lone.box.page.batch[0], screen))
    elif screen.tag in WAITS_FOR_MORE and screen.text() != before and len(path) < 6:
        for step in INPUTS:
            search(lone, (*path, step), found, screen.text())


@cache
def offers(site, language="en"):
    """By kind, a record that the box offers, and the screen that it offers it on."""
    found = {}
    for played, seconds in SCENES[site]:
        lone = LoneBox(site, language=language)
        lone.do(*played)
        lone.restart(off_s=seconds)
        search(lone, (), found)
    return found


def rules_that_rows_call():
    rows = "".join(path.read_text("utf-8") for path in Path(actions.__file__).parent.glob("*.py"))
    calls = set(re.findall(r"\b(economy|sieges|dungeon)\.(\w+)\(", rows))
    assert len(calls) > 10
    return sorted(calls - {("dungeon", "corrected")})


# The tests stand in the order of the steps, so that the first failure names the step left out.
def test_every_rule_that_a_row_calls_exists():
    for module, rule in rules_that_rows_call():
        written = hasattr(importlib.import_module(f"hlaska_core.{module}"), rule)
        assert written, f"step 2: write the rule {rule} in hlaska_core/{module}.py"


def test_every_refusal_of_a_box_has_words():
    for path in (ROOT / "firmware").rglob("*.py"):
        for reason in re.findall(r'Refusal\(\s*"(\w+)"[,)]', path.read_text("utf-8")):
            assert reason in REASONS, f"step 4: word {reason} in hlaska_core/reasons.py"


def test_the_kinds_of_record_and_the_rows_agree():
    rows = {action.kind for action in actions.every()} - {ADOPTED}
    known = records.KINDS | records.MORE_KINDS
    assert not rows - {*known, *records.TOWN_KINDS}, "step 1: name the kind in records.KINDS"
    missing = [known[kind][0] for kind in known if records.is_action(kind) and kind not in rows]
    assert not missing, f"step 6: {missing} needs a row in hlaska_server/game/actions/"
    verbs = [(action.site, action.verb) for action in actions.every()]
    assert len(set(verbs)) == len(verbs), "step 6: two rows have one verb"


@each(FIELD_ACTIONS)
def test_an_action_is_named_alike_by_its_record_and_its_row(action):
    assert action.verb == records.name_of(action.kind), "step 6: give the row the kind's name"


@each([action for action in FIELD_ACTIONS if action.site == "village"])
def test_a_villages_action_has_an_effect(action):
    assert action.kind in village._EFFECTS, "step 3: add it to _EFFECTS in hlaska_core/village.py"


@each(ON_A_BOX)
def test_the_box_offers_it_on_a_screen_that_fits(action):
    for language in LANGUAGES:
        assert action.kind in offers(action.site, language), (
            f"step 5: no menu in hlaska_node/modes/{action.site}.py leads to an offer of it. If its"
            " rule refuses it in all the SCENES of this test, add a scene"
        )
        assert fits(offers(action.site, language)[action.kind][1]), "step 5: shorten its words"
    assert action.kind in words.ACTIONS, "step 5: add its picture and name to words.ACTIONS"
    assert words.ACTIONS[action.kind][0] in art.LARGE_ICONS[0], "step 5: there is no such picture"


@each(FIELD_ACTIONS)
def test_two_accounts_that_differ_in_a_choice_are_told_apart(action):
    has_choice = any(field.input in ("choice", "switch", "number") for field in action.fields)
    advice = "step 6: give the row a sameness that looks at its choice, such as SAME_ARGS"
    assert not has_choice or action.sameness is not sameness.SAME_PLAYER, advice


@each(FIELD_ACTIONS)
def test_hq_has_words_for_it(action):
    keys = [f"action.verb.{action.verb}"]
    keys += [] if action.wording else [f"action.told.{action.verb}"]
    for field in (field for field in action.fields if field.input != "player"):
        keys += [f"action.field.{field.name}", *(f"{field.words}.{c}" for c in field.choices)]
    missing = [key for key in keys if key not in catalogue()]
    assert not missing, f"step 7: add {missing} to hlaska_server/texts/"


@each(ON_A_BOX)
def test_what_the_box_offers_gets_a_line_in_the_history_and_a_row_in_the_export(action, tmp_path):
    assert action.kind in offers(action.site), "step 5: the box does not offer it"
    record = offers(action.site)[action.kind][0]
    with paper_game(tmp_path) as game:
        hq = game.hq
        site = hq.game.site_number({"village": "troskov", "dungeon": "cave"}[action.site])
        note = {"by": "", "reason": "", "override": False}
        with hq.store.writing():
            hq.store.append(ENTRY, {"site": site, "record": record.ints()} | note)
        for language in LANGUAGES:
            (row,) = json.loads(export.written(export.gather(hq, language), "game.json"))["events"]
            assert row["text"] != translate(language, "action.other"), "step 7: word its line"
            assert row["kind"] == action.verb
            assert all(row[good] == amount for good, amount in records.handed_over(record))


def test_every_action_of_a_town_has_its_line():
    for verb in actions.by_verb("town", "realm"):
        assert any(key.startswith(f"towns.entry.{verb}") for key in catalogue()), verb


def test_every_action_is_in_the_docs():
    advice = "step 9: python3 run.py --tool python tests/support/actions_table.py"
    assert actions_table.PAGE.read_text("utf-8") == actions_table.up_to_date(), advice


def test_every_rule_that_a_row_calls_is_tested():
    tests = "".join(path.read_text("utf-8") for path in ROOT.glob("tests/portable/*_rules.py"))
    for module, rule in rules_that_rows_call():
        assert f"{module}.{rule}(" in tests, f"step 10: test {module}.{rule} in tests/portable/"
