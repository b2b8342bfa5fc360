"""Makes the Unix port look like a freshly booted ESP32, then runs what the emulator sends."""

import gc
import io
import sys

import esp_gc
import esp_machine
import esp_os
import esp_time
import esp_wire
import ffi
import uctypes
import vfs
from micropython import mem_total


class Partition:
    """It is C on the ESP32, where no callback runs inside it. So its methods have no branch."""

    def __init__(self):
        # Mapped, read-only and shared, so that the flash is outside the heap and quick to read.
        mmap = ffi.open(None).func("p", "mmap", "pLiiil")
        with open(sys.argv[2], "rb") as image:
            address = mmap(0, 1536 * 4096, 1, 1, image.fileno(), 0)
        self.cells = memoryview(uctypes.bytearray_at(address, 1536 * 4096))

    def readblocks(self, block, buffer, offset=0):
        before, start = mem_total(), block * 4096 + offset
        buffer[:] = self.cells[start : start + len(buffer)]
        esp_wire.reads += 1
        esp_wire.read_bytes += len(buffer)
        esp_wire.allocated += mem_total() - before

    def writeblocks(self, block, data, offset=0):
        return -esp_wire.ask("W", block * 4096 + offset, data=data)[0]

    def ioctl(self, operation, block):
        return _OPERATIONS[operation](block)


_OPERATIONS = [lambda _: 0] * 4 + [lambda _: 1536, lambda _: 4096]
_OPERATIONS.append(lambda block: -esp_wire.ask("E", block)[0])


def start():
    partition = Partition()
    vfs.umount("/")
    vfs.mount(vfs.VfsLfs2(partition), "/")
    sys.path[:] = ["", "/lib"]
    sys.modules.update({"machine": esp_machine, "time": esp_time, "os": esp_os, "gc": esp_gc})
    trouble = b""
    while True:
        code = esp_wire.ask(">", data=trouble)
        trouble = b""
        try:
            code = compile(code, "<stdin>", "exec")
            gc.collect()
            exec(code, esp_wire.names)
        except SystemExit:
            pass
        except BaseException as error:
            text = io.StringIO()
            sys.print_exception(error, text)
            trouble = text.getvalue().encode()
