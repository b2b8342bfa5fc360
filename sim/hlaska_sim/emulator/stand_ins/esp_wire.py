"""Passes each call of the stand-ins to the emulator. These files share the box's heap: be brief.

MicroPython looks for a scheduled callback at every branch, so one that schedules itself again
counts the firmware's branches. That is also where a timer's callback runs, as on the ESP32.
"""

import struct
import sys

from micropython import const, mem_total, schedule

_LONGEST_RUN = const(200)  # branches, after which the firmware is told the time unasked
_TIMER_FIRED = const(1 << 49)
_REQUEST = "<BiiIIIIH"

_pipe = open(int(sys.argv[1]), "r+b")  # noqa: SIM115
_reply = bytearray(17)
names = {"__name__": "__main__"}  # the globals of main.py and of the REPL
ticks = levels = reads = read_bytes = branches = allocated = fired = 0
counting = on_timer = None


def tell(code, a=0, b=0, data=b""):
    global reads, read_bytes, branches, allocated, counting
    counting, new = False, mem_total() - allocated
    head = struct.pack(_REQUEST, ord(code), a, b, reads, read_bytes, branches, new, len(data))
    if len(data) < 300:
        _pipe.write(head + data)
    else:  # not joined on: C code would need no copy of a screenful
        _pipe.write(head)
        _pipe.write(data)
    reads = read_bytes = branches = 0
    allocated, counting = mem_total(), True


def ask(code, a=0, b=0, data=b""):
    global ticks, levels, allocated, counting, fired
    tell(code, a, b, data)
    counting = False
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
        _pipe.write(struct.pack(_REQUEST, 0, 0, 0, 0, 0, 0, 0, len(data.encode())) + data)
    ticks, levels = new_ticks, new_levels
    fired |= levels & _TIMER_FIRED
    error = outcome and (OSError(data[0]) if outcome == 1 else KeyboardInterrupt())
    if error:
        allocated, counting = mem_total(), True
        raise error
    allocated, counting = mem_total(), True
    return data


def _at_branch(_):
    global branches, fired
    schedule(_at_branch, None)
    if counting:
        branches += 1
        if reads or branches > _LONGEST_RUN:
            ask("L")
        if fired:
            fired = 0
            on_timer and on_timer(None)


schedule(_at_branch, None)
