"""`hlaska sync`."""

from contextlib import closing

import typer

from hlaska.boxes.terminal import BoxPort, Terminal, box_store
from hlaska.options import Folder


def register(app: typer.Typer) -> None:
    @app.command()
    def sync(folder: Folder, port: BoxPort = "auto") -> None:
        """Read the journal of the box on USB, and give HQ the records that it lacks."""
        from hlaska.boxes import console, journals, tools, usb
        from hlaska_server.hq import Hq

        terminal = Terminal()
        with closing(Hq(folder)) as hq:
            tools.require("mpremote")
            port = usb.find_port(port)
            terminal.say(f"Connecting to {port}")
            with console.connected(port) as box:
                journals.sync(hq, box, box_store(), terminal)
