"""A passive buzzer, played without holding anything else up."""

from machine import PWM, Pin

from hlaska_node import pins

# Notes of (Hz, ms); 0 Hz is a rest. A piezo is loudest near 4 kHz, and weak below 2 kHz.
_TUNES = {
    "tap": ((4000, 40),),
    "yes": ((2700, 80), (3400, 80), (4000, 140)),
    "no": ((2200, 160), (0, 60), (2000, 240)),
    "alarm": ((4000, 200), (3000, 200)) * 3,
}


class Buzzer:
    def __init__(self) -> None:
        self._pin = Pin(pins.BUZZER, Pin.OUT, value=0)
        self._tone: "PWM | None" = None
        self._notes: list[tuple[int, int]] = []
        self._next_ms = 0

    def play(self, now_ms: int, tune: str) -> None:
        self._notes = list(_TUNES[tune])
        self._next_ms = now_ms
        self.tick(now_ms)

    def tick(self, now_ms: int) -> None:
        if now_ms < self._next_ms:
            return
        self.hush()
        if self._notes:
            hz, length_ms = self._notes.pop(0)
            self._next_ms = now_ms + length_ms
            if hz:
                self._tone = PWM(self._pin, freq=hz, duty_u16=32768)

    def playing(self) -> bool:
        return bool(self._tone or self._notes)

    def hush(self) -> None:
        if self._tone:
            self._tone.deinit()
            self._tone = None
            self._pin.init(Pin.OUT, value=0)
