"""Makes the Unix port look like a freshly booted ESP32, then runs what the emulator sends."""

import gc
import io
import sys

import esp_machine
import esp_os
import esp_time
import esp_wire
import vfs


class Partition:
    def __init__(self):
        self.image = open(sys.argv[2], "rb")  # noqa: SIM115

    def readblocks(self, block, buffer, offset=0):
        self.image.seek(block * 4096 + offset)
        self.image.readinto(buffer)
        esp_wire.reads += 1
        esp_wire.read_bytes += len(buffer)

    def writeblocks(self, block, data, offset=0):
        esp_wire.ask("W", block * 4096 + offset, data=data)

    def ioctl(self, operation, block):
        if operation == 6:
            esp_wire.ask("E", block)
        return 1536 if operation == 4 else 4096 if operation == 5 else 0


def start():
    partition = Partition()
    vfs.umount("/")
    vfs.mount(vfs.VfsLfs2(partition), "/")
    sys.path[:] = ["", "/lib"]
    sys.modules.update({"machine": esp_machine, "time": esp_time, "os": esp_os})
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
