"""`os`, with the emulator's seeded randomness."""

import esp_wire
import uos


def urandom(count):
    return esp_wire.ask("N", count)


def __getattr__(name):
    return getattr(uos, name)
