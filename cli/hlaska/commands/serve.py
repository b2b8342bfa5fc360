"""`hlaska serve`."""

from contextlib import AsyncExitStack, closing
from pathlib import Path
from typing import Annotated

import typer

from hlaska.options import WEB_PORT, Broker, Folder, NoBrowser, Port, Radio


async def _serve(
    folder: Path, port: int, browser: bool, radio: str, broker: str | None, lan: bool
) -> None:
    from hlaska import serving
    from hlaska.demo import routes
    from hlaska.demo.virtual_boxes import VirtualBoxes
    from hlaska_gateway.gateway import Gateway
    from hlaska_gateway.mqtt import Connection
    from hlaska_gateway.ports import find_port
    from hlaska_server.hq import Hq
    from hlaska_server.playing import disk_tasks
    from hlaska_server.service import Service, listen
    from hlaska_server.storage import lock, salvage

    say = serving.say
    with serving.radio_problems():
        radio_port = find_port(radio) if radio else None
    salvage.if_damaged(folder, say)
    async with AsyncExitStack() as exits:
        hq = exits.enter_context(closing(Hq(folder)))
        exits.enter_context(lock.claim(folder))
        disk_tasks.say_losses(hq, say)
        listener = exits.enter_context(listen(port, lan))
        service = Service(hq, listener, Connection, say, broker, extra=[routes.feature])
        await exits.enter_async_context(service.linked())
        if radio_port:
            gateway = Gateway(radio_port, lambda: service.broker, hq.keys.game_id, "hq", say)
            await exits.enter_async_context(serving.started(gateway))
        service.every(1, serving.radio_watch(hq))
        service.app.state.web.virtual_boxes = virtual_boxes = VirtualBoxes(service)
        exits.push_async_callback(virtual_boxes.stop)
        exits.enter_context(serving.kept_awake())
        await exits.enter_async_context(service.serving())
        say(f"HQ is at {service.url} (Ctrl-C stops it)")
        if lan:
            say(f"Phones on this network join by the QR codes at {service.url}/phones")
        if broker:
            say(f"On other computers: hlaska gateway --game {hq.keys.game_id} --broker URL")
        elif not radio_port:
            say("No radio: boxes are heard only with --radio auto, or through `hlaska gateway`")
        if browser:
            serving.open_browser(service.url)
        await serving.until_stopped()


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
        from hlaska import serving

        broker = serving.checked_broker(broker)
        serving.run(_serve(folder, port, not no_browser, radio, broker, lan))
