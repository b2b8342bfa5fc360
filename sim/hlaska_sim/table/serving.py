"""Runs the table's page until Ctrl-C."""

import socket
import webbrowser
from contextlib import suppress
from pathlib import Path

import uvicorn
from filelock import FileLock, Timeout

from hlaska_server.problem import Problem
from hlaska_server.web.routes.phones import lan_addresses
from hlaska_sim.table.page import table_app


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.config.app.state.web.live.close()  # type: ignore[union-attr]
        await super().shutdown(sockets)


def serve_table(folder: Path, port: int, lan: bool, browser: bool) -> None:
    lock = FileLock(folder / "lock")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=0)
    except Timeout:
        raise Problem(f"another `hlaska table` uses {folder}; give this one --data") from None
    except OSError as error:
        raise Problem(f"cannot keep games in {folder}: {error.strerror}") from None
    app = table_app(folder, lan)
    try:
        listener = socket.create_server(("0.0.0.0" if lan else "127.0.0.1", port))
    except OSError:
        raise Problem(f"port {port} is taken; choose another with --port") from None
    port = listener.getsockname()[1]
    url = f"http://127.0.0.1:{port}/table"
    print(f"The table is at {url} and is saved in {folder}. Ctrl-C stops it.", flush=True)
    for address in lan_addresses() if lan else []:
        print(f"Phones: http://{address}:{port}/table", flush=True)
    if browser:
        webbrowser.open(url)
    config = uvicorn.Config(
        app, log_level="warning", proxy_headers=False, timeout_graceful_shutdown=1
    )
    with listener, suppress(KeyboardInterrupt):
        _Server(config).run([listener])
