"""Passes each call of the stand-ins to the emulator. These files share the box's heap: be brief."""

import struct
import sys

import utime

_pipe = open(int(sys.argv[1]), "r+b")  # noqa: SIM115
_reply = bytearray(17)
_since = utime.clock()
names = {"__name__": "__main__"}  # the globals of main.py and of the REPL
ticks = levels = reads = read_bytes = looks = 0


def tell(code, a=0, b=0, data=b""):
    global reads, read_bytes, _since
    worked_us = int((utime.clock() - _since) * 1e6)
    head = struct.pack("<BiiIIIH", ord(code), a, b, reads, read_bytes, worked_us, len(data))
    _pipe.write(head + data)
    reads = read_bytes = 0
    _since = utime.clock()


def ask(code, a=0, b=0, data=b""):
    global ticks, levels, looks, _since
    tell(code, a, b, data)
    while True:
        if _pipe.readinto(_reply) != len(_reply):
            sys.exit()
        outcome, ticks, levels, size = struct.unpack("<BIQI", _reply)
        data = _pipe.read(size) if size else b""
        if outcome != 3:
            break
        try:
            data = repr(eval(data, names))
        except Exception as error:
            data = "!" + repr(error)
        _pipe.write(struct.pack("<BiiIIIH", 0, 0, 0, 0, 0, 0, len(data.encode())) + data)
    looks = 0
    _since = utime.clock()
    if outcome == 1:
        raise OSError(data[0])
    if outcome == 2:
        raise KeyboardInterrupt
    return data


def look():
    """Pins and ticks are as of the last reply, but time must pass in a busy loop too."""
    global looks
    looks += 1
    if reads or looks > 200:
        ask("Z", looks * 10)
