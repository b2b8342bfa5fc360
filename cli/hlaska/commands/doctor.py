"""`hlaska doctor`."""

from contextlib import closing

import typer

from hlaska.boxes.terminal import BoxPort, Terminal
from hlaska.options import Broker, Folder, Radio


def register(app: typer.Typer) -> None:
    @app.command()
    def doctor(
        folder: Folder, port: BoxPort = "auto", radio: Radio = "auto", broker: Broker = None
    ) -> None:
        """Check the laptop, the game, the broker, and the radio and box on USB."""
        from hlaska import doctor, serving
        from hlaska.boxes.tools import count
        from hlaska_server.hq import Hq

        say, broker = Terminal().say, serving.checked_broker(broker)
        levels = []
        with closing(Hq(folder)) as hq:
            for heading, findings in doctor.examine(hq, port, radio, broker):
                say(heading)
                for level, text in findings:
                    levels.append(level)
                    say(f"  {level.upper() if level == 'fault' else level:8}{text}")
        faults = levels.count("fault")
        say(f"{count(faults, 'fault')}, {count(levels.count('warning'), 'warning')}")
        raise typer.Exit(1 if faults else 0)
