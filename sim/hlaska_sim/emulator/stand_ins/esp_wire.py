"""Passes each call of the stand-ins to the emulator. These files share the box's heap: be brief."""

import struct
import sys

_pipe = open(int(sys.argv[1]), "r+b")  # noqa: SIM115
_reply = bytearray(17)
names = {"__name__": "__main__"}  # the globals of main.py and of the REPL
ticks = levels = reads = read_bytes = looks = 0


def tell(code, a=0, b=0, data=b"", more=b""):
    global reads, read_bytes
    head = struct.pack("<BiiIIH", ord(code), a, b, reads, read_bytes, len(data) + len(more))
    _pipe.write(head + data)
    if more:  # not joined on: C code would need no copy of a screenful
        _pipe.write(more)
    reads = read_bytes = 0


def ask(code, a=0, b=0, data=b"", more=b""):
    global ticks, levels, looks
    tell(code, a, b, data, more)
    while True:
        if _pipe.readinto(_reply) != len(_reply):
            sys.exit()
        outcome, new_ticks, new_levels, size = struct.unpack("<BIQI", _reply)
        data = _pipe.read(size) if size else b""
        if outcome != 3:
            break
        try:
            data = repr(eval(data, names))
        except Exception as error:
            data = "!" + repr(error)
        _pipe.write(struct.pack("<BiiIIH", 0, 0, 0, 0, 0, len(data.encode())) + data)
    ticks, levels, looks = new_ticks, new_levels, 0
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
