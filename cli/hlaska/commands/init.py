"""`hlaska init`."""

from typing import Annotated

import typer

from hlaska.options import Folder


def register(app: typer.Typer) -> None:
    @app.command()
    def init(
        folder: Folder,
        example: Annotated[
            bool, typer.Option("--example", help="Fill it with the example's sites and players.")
        ] = False,
    ) -> None:
        """Make a game folder with fresh keys."""
        from hlaska_server.storage.folder import create, create_example

        (create_example if example else create)(folder)
        typer.echo(f"Made a game in {folder}. It holds the game's keys, so keep it from players.")
        typer.echo(f"Next: hlaska serve {folder}")
