"""Arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

WEB_PORT = 8000

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The game's folder.")]
Port = Annotated[
    int, typer.Option("--port", min=0, max=65535, help="For the pages; 0 takes any free one.")
]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Do not open the browser.")]
Radio = Annotated[
    str,
    typer.Option(
        "--radio",
        metavar="PORT",
        help="The stock radio: its serial port, tcp://HOST, or auto for the only one on USB.",
    ),
]
Broker = Annotated[
    str | None,
    typer.Option(
        "--broker",
        metavar="URL",
        envvar="HLASKA_BROKER",
        help="An outside MQTT broker: mqtt://USER:PASSWORD@HOST:PORT, or mqtts://...",
    ),
]
