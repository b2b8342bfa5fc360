"""The two ways to reach a virtual stock radio. Both can be unplugged and plugged in again."""

import asyncio
import contextlib
import os
from pathlib import Path

from hlaska_sim.radio.stream_api import StreamApi


class TcpSocket:
    """On loopback. As on a real radio, a new client displaces the last, and a reboot drops it."""

    def __init__(self, api: StreamApi) -> None:
        self._api = api
        self._port = 0
        self._server: asyncio.Server | None = None
        self._client: asyncio.StreamWriter | None = None
        api.on_reboot = self._drop_client

    @property
    def address(self) -> str:
        return f"tcp://127.0.0.1:{self._port}"

    async def plug(self) -> None:
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", self._port)
        self._port = self._server.sockets[0].getsockname()[1]

    def unplug(self) -> None:
        if self._server:
            self._server.close()
        self._drop_client()

    def _drop_client(self) -> None:
        if self._client:
            self._client.close()
            self._client = None
            self._api.attach(None)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._drop_client()
        self._client = writer
        self._api.attach(lambda data: None if writer.is_closing() else writer.write(data))
        with contextlib.suppress(ConnectionError):
            while (data := await reader.read(4096)) and self._client is writer:
                self._api.feed(data)
        if self._client is writer:
            self._drop_client()


class UsbCable:
    """A pty that appears as `path`. Only tests use it, since Windows has none."""

    def __init__(self, api: StreamApi, path: Path) -> None:
        self._api = api
        self._path = path
        self._ends: tuple[int, int] | None = None

    @property
    def address(self) -> str:
        return str(self._path)

    async def plug(self) -> None:
        import tty

        # We hold the far end open too, or ours would read as closed between two clients.
        ours, theirs = self._ends = os.openpty()
        tty.setraw(theirs)
        os.set_blocking(ours, False)
        self._path.symlink_to(os.ttyname(theirs))
        asyncio.get_running_loop().add_reader(ours, self._read, ours)
        self._api.attach(lambda data: self._write(ours, data))

    def unplug(self) -> None:
        if self._ends:
            self._api.attach(None)
            self._path.unlink()
            asyncio.get_running_loop().remove_reader(self._ends[0])
            for end in self._ends:
                os.close(end)
            self._ends = None

    def _read(self, end: int) -> None:
        with contextlib.suppress(BlockingIOError):
            self._api.feed(os.read(end, 4096))

    def _write(self, end: int, data: bytes) -> None:
        with contextlib.suppress(BlockingIOError):  # a UART too sends on when nobody listens
            os.write(end, data)
