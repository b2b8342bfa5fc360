"""`hlaska serve`."""

from contextlib import AsyncExitStack, closing
from pathlib import Path
from typing import Annotated

import typer

from hlaska.options import WEB_PORT, Broker, Folder, NoBrowser, Port, Radio


async def _serve(
    folder: Path, port: int, browser: bool, radio: str, broker: str | None, lan: bool
) -> None:
    from hlaska import station
    from hlaska_gateway.gateway import Gateway
    from hlaska_gateway.mqtt import Connection
    from hlaska_gateway.ports import find_port
    from hlaska_server import running
    from hlaska_server.hq import Hq
    from hlaska_server.runtime import Runtime, listen
    from hlaska_sim.live.virtual_boxes import VirtualBoxes

    say = station.say
    with station.radio_problems():
        radio_port = find_port(radio) if radio else None
    async with AsyncExitStack() as exits:
        hq = exits.enter_context(closing(Hq(folder)))
        exits.enter_context(running.claim(folder))
        listener = exits.enter_context(listen(port, lan))
        runtime = Runtime(hq, listener, Connection, say, broker)
        await exits.enter_async_context(runtime.linked())
        if radio_port:
            gateway = Gateway(radio_port, lambda: runtime.broker, hq.keys.game_id, "hq", say)
            await exits.enter_async_context(station.started(gateway))
        runtime.every(1, station.radio_watch(hq))
        runtime.app.state.virtual_boxes = virtual_boxes = VirtualBoxes(runtime)
        exits.push_async_callback(virtual_boxes.stop)
        exits.enter_context(station.kept_awake())
        await exits.enter_async_context(runtime.serving())
        say(f"HQ is at {runtime.url} (Ctrl-C stops it)")
        if lan:
            say(f"Phones on this network join by the QR codes at {runtime.url}/phones")
        if broker:
            say(f"On other computers: hlaska gateway --game {hq.keys.game_id} --broker URL")
        elif not radio_port:
            say("No radio: boxes are heard only with --radio auto, or through `hlaska gateway`")
        if browser:
            station.open_browser(runtime.url)
        await station.until_stopped()


def register(app: typer.Typer) -> None:
    @app.command()
    def serve(
        folder: Folder,
        port: Port = WEB_PORT,
        no_browser: NoBrowser = False,
        radio: Radio = "",
        broker: Broker = None,
        lan: Annotated[
            bool, typer.Option("--lan", help="Let phones on the local network join by QR code.")
        ] = False,
    ) -> None:
        """Run HQ: the pages, the broker and, given --radio, the gateway."""
        from hlaska import station

        broker = station.checked_broker(broker)
        station.run(_serve(folder, port, not no_browser, radio, broker, lan))
