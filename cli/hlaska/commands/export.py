from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from hlaska.options import Folder


class Format(StrEnum):
    CSV = "csv"
    XLSX = "xlsx"
    JSON = "json"


class Language(StrEnum):
    CS = "cs"
    EN = "en"


def export(
    folder: Folder,
    to: Annotated[
        Path | None, typer.Option("--to", help="The folder to write in; by default DIR/export.")
    ] = None,
    only: Annotated[Format | None, typer.Option("--format", help="By default all three.")] = None,
    language: Annotated[Language | None, typer.Option(help="By default the game's.")] = None,
) -> None:
    """Write the game's events and results as CSV, XLSX and JSON. Safe while HQ runs."""
    from hlaska_server.ending.export import gather, save
    from hlaska_server.hq import Hq

    with closing(Hq(folder)) as hq:
        game = gather(hq, language or hq.setup.language)
    for path in save(game, to or folder / "export", only):
        print(f"Saved {path}")
    if game.about["rehearsal"]:
        print("This is the rehearsal that is on now. End it to export the real game.")
    if game.about["provisional"]:
        print("The results are provisional: not every box has reported to the game's end.")


def register(app: typer.Typer) -> None:
    app.command()(export)
