"""One run of the real MicroPython, from a reset to the next, and the wire to its stand-ins."""

import ast
import os
import socket
import struct
import subprocess
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple

from hlaska_server.firmware_build import compile_module
from hlaska_sim.chips import ChipError

_REQUEST = struct.Struct("<BiiIIIIH")
_REPLY = struct.Struct("<BIQI")
_PATIENCE_S = 60
_stand_ins: dict[str, bytes] = {}


class Outcome(IntEnum):
    DONE = 0
    OS_ERROR = 1
    INTERRUPT = 2
    PEEK = 3


class Request(NamedTuple):
    code: str  # lower case wants no reply
    a: int
    b: int
    flash_reads: int  # these four count from the last request
    flash_bytes: int
    branches: int
    allocated_bytes: int
    data: bytes


class Interpreter:
    def __init__(self, micropython: Path, folder: Path, flash: Path, heap_bytes: int) -> None:
        for source in Path(__file__).with_name("stand_ins").glob("*.py"):
            if source.stem not in _stand_ins:
                _stand_ins[source.stem] = compile_module(source.read_text("utf-8"), source.name)
            (folder / f"{source.stem}.mpy").write_bytes(_stand_ins[source.stem])
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(_PATIENCE_S)
        self._incoming = self._socket.makefile("rb")
        # A file, unlike a pipe, never fills up and blocks the writer.
        console = folder / "console"
        start = ["-X", f"heapsize={heap_bytes}", "-c", "import esp_boot; esp_boot.start()"]
        with theirs, console.open("wb") as output:
            self._process = subprocess.Popen(
                [str(micropython), *start, str(theirs.fileno()), str(flash)],
                env={**os.environ, "MICROPYPATH": str(folder)},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[theirs.fileno()],
            )
        self._console = console.open("rb")

    def request(self) -> Request:
        try:
            head = self._incoming.read(_REQUEST.size)
        except (TimeoutError, ConnectionError):
            head = b""
        if not head:
            raise ChipError(f"MicroPython died or hangs: {self.printed().decode(errors='replace')}")
        code, *numbers, size = _REQUEST.unpack(head)
        return Request._make((chr(code), *numbers, self._incoming.read(size)))

    def reply(self, outcome: Outcome, ticks: int, levels: int, data: bytes) -> None:
        self._socket.sendall(_REPLY.pack(outcome, ticks, levels, len(data)) + data)

    def peek(self, expression: str) -> Any:
        self.reply(Outcome.PEEK, 0, 0, expression.encode())
        answer = self.request()
        text = answer.data.decode()
        if answer.code != "\0" or text.startswith("!"):
            raise ValueError(f"{expression} failed or touched the hardware: {text}")
        return ast.literal_eval(text)

    def printed(self) -> bytes:
        return self._console.read()

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self._incoming.close()
        self._socket.close()
        self._console.close()
