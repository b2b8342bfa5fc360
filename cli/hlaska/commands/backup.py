from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer


def backup(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The game folder.")],
    to: Annotated[Path, typer.Argument(metavar="TO", help="A folder, or a new .zip file.")],
    auto: Annotated[
        bool, typer.Option("--auto", help="Also have HQ back up there every five minutes.")
    ] = False,
) -> None:
    """Save the whole game in one zip file, and check it. Safe while HQ runs."""
    from hlaska_server.hq import Hq
    from hlaska_server.storage.backup import make

    made = make(folder, to)
    print(f"Saved {made}. It holds the game's keys and the nicknames; keep it safe.")
    if auto:
        with closing(Hq(folder)) as hq:
            hq.change_setup({"backup_folder": str(made.parent)})
        print(f"While HQ runs, it will back up to {made.parent}.")


def restore(
    source: Annotated[
        Path,
        typer.Argument(metavar="BACKUP", help="A backup, or a folder for its newest sound one."),
    ],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The game folder to fill.")],
) -> None:
    """Bring a game back from a backup. The boxes then send HQ all that happened since."""
    from hlaska_server.storage import backup

    used, aside = backup.restore(source, folder, lambda why: print(f"Passed over: {why}."))
    print(f"Restored {used} to {folder}.")
    if aside:
        print(f"What was there before is now in {aside}.")
    print(
        "Start HQ, wait until every box has reported, then confirm the restore in the to-do list."
    )


def register(app: typer.Typer) -> None:
    app.command()(backup)
    app.command()(restore)
