"""The table that ends docs/actions.md. Run this file to bring it up to date."""

from pathlib import Path

from hlaska_core import records
from hlaska_server.game import actions

PAGE = Path(__file__).parents[2] / "docs" / "actions.md"
HEAD = (
    "| Site | Verb | Kind | The record's args | The entry's fields | Entered by | Seen by |\n"
    "|---|---|---|---|---|---|---|\n"
)


def _listed(names):
    return ", ".join(f"`{name}`" for name in names)


def rows():
    for action in actions.every():
        if action.rule:
            args = (records.KINDS | records.MORE_KINDS)[action.kind][1:]
            fields = [field.name for field in action.fields]
            cells = [action.site, f"`{action.verb}`", str(action.kind), _listed(args)]
            cells += [_listed(fields), ", ".join(action.roles) or "organiser", action.seen_by]
            yield "| " + " | ".join(cells) + " |\n"


def up_to_date():
    return PAGE.read_text("utf-8").partition(HEAD)[0] + HEAD + "".join(rows())


if __name__ == "__main__":
    PAGE.write_text(up_to_date(), "utf-8")
