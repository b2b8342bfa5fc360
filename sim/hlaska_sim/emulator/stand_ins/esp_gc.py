"""`gc`, which tells the emulator when the ESP32 would collect."""

import gc as real

import esp_wire


def collect():
    real.collect()
    esp_wire.ask("G")


def threshold(size):
    real.threshold(size)
    esp_wire.tell("g", size)


def __getattr__(name):
    return getattr(real, name)
