from contextlib import closing
from typing import Annotated

import typer

from hlaska.options import Folder


def erase(
    folder: Folder,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Erase the children's names from the game's folder, for good. Safe while HQ runs."""
    from hlaska_server.ending import erasing
    from hlaska_server.hq import Hq
    from hlaska_server.texts import translate

    with closing(Hq(folder)) as hq:
        count, traces = erasing.survey(hq.store)
        print(translate("en", "ending.erase.count", n=count), translate("en", "ending.erase.what"))
        for key, paths in (("files", traces.named), ("unread", traces.unread)):
            if paths:
                print(translate("en", f"ending.erase.{key}"), *paths, sep="\n  ")
        for warning in erasing.warnings(hq.store, traces, "en"):
            print("Warning:", warning)
        if not yes:
            typer.confirm("Erase?", abort=True)
        erasing.erase_or_ask_hq(hq.store)
    print("Erased.", translate("en", "ending.erase.elsewhere"))


def register(app: typer.Typer) -> None:
    app.command()(erase)
