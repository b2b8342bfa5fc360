"""docs/rules.md stays true to the rule book and to the code."""

import re

from support.settings_table import PAGE, up_to_date


def book_ids(path):
    """A rule heads a list item in bold; an artefact heads a table's row."""
    return re.findall(r"^(?:- \*\*|\|)([A-Z]\d+)[*|]", path.read_text("utf-8"), re.MULTILINE)


def rule_rows():
    return re.findall(r"^\| ([A-Z]\d+) \| (.+?) \|(.*)\|$", PAGE.read_text("utf-8"), re.MULTILINE)


def test_every_rule_of_the_book_has_one_row():
    ids = book_ids(PAGE.with_name("rule-book.md"))
    assert {"P1", "M11", "C14", "A10", "Q5"} <= set(ids)
    assert [id for id, _, _ in rule_rows()] == ids


def test_our_copy_of_the_book_lacks_no_rule(shared):
    assert book_ids(PAGE.with_name("rule-book.md")) == book_ids(shared / "rules" / "ovcina.md")


def test_a_row_links_code_that_exists_or_leaves_the_rule_to_people():
    for id, where, code in rule_rows():
        paths = re.findall(r"\]\((.+?)\)", code)
        assert paths or where.startswith("People"), id
        assert [path for path in paths if not (PAGE.parent / path).is_file()] == [], id


def test_every_setting_is_listed_with_its_default():
    advice = "run: python tests/support/settings_table.py"
    assert PAGE.read_text("utf-8") == up_to_date(), advice
