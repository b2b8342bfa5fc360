"""`hlaska table`: Soumrak and Heroscape with a virtual box."""

from pathlib import Path
from typing import Annotated

import typer


def register(app: typer.Typer) -> None:
    @app.command()
    def table(
        data: Annotated[
            Path | None,
            typer.Option(
                metavar="DIR",
                help="Where the game and the army cards are kept.",
                show_default="your user's application folder",
            ),
        ] = None,
        port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8010,
        lan: Annotated[bool, typer.Option("--lan", help="Let phones on this Wi-Fi play.")] = False,
        browser: Annotated[bool, typer.Option(help="Open the page.")] = True,
    ) -> None:
        """Play Soumrak or Heroscape with a virtual box. Needs no hardware and no game."""
        from hlaska_sim.table.serving import serve_table

        serve_table(data or Path(typer.get_app_dir("hlaska"), "table"), port, lan, browser)
