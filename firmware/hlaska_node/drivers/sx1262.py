"""Semtech SX1262 LoRa transceiver. Section numbers are those of its datasheet, revision 2.1."""

import time

from machine import SPI, Pin
from micropython import const

from hlaska_core.lora import PREAMBLE_SYMBOLS, SYNC_WORD, Modem
from hlaska_node import pins

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any as Ticks  # the stubs keep its real type to themselves

_CLEAR_IRQ = const(0x02)
_CLEAR_ERRORS = const(0x07)
_SET_IRQ_MASKS = const(0x08)
_WRITE_REGISTER = const(0x0D)
_WRITE_BUFFER = const(0x0E)
_GET_IRQ = const(0x12)
_GET_BUFFER_STATUS = const(0x13)
_GET_PACKET_STATUS = const(0x14)
_GET_ERRORS = const(0x17)
_READ_REGISTER = const(0x1D)
_READ_BUFFER = const(0x1E)
_SET_STANDBY = const(0x80)
_SET_RX = const(0x82)
_SET_TX = const(0x83)
_SET_SLEEP = const(0x84)
_SET_FREQUENCY = const(0x86)
_SET_CAD_PARAMS = const(0x88)
_CALIBRATE = const(0x89)
_SET_PACKET_TYPE = const(0x8A)
_SET_MODULATION = const(0x8B)
_SET_PACKET_PARAMS = const(0x8C)
_SET_TX_PARAMS = const(0x8E)
_SET_BUFFER_BASES = const(0x8F)
_SET_PA = const(0x95)
_SET_REGULATOR = const(0x96)
_SET_TCXO = const(0x97)
_CALIBRATE_IMAGE = const(0x98)
_SET_RF_SWITCH = const(0x9D)
_SET_CAD = const(0xC5)

_IQ_POLARITY = const(0x0736)
_SYNC_WORD = const(0x0740)
_TX_MODULATION = const(0x0889)
_RX_GAIN = const(0x08AC)
_RX_TWEAK = const(0x08B5)
_TX_CLAMP = const(0x08D8)

_TX_DONE = const(0x001)
_RX_DONE = const(0x002)
_PREAMBLE = const(0x004)
_HEADER = const(0x010)
_HEADER_ERROR = const(0x020)
_CRC_ERROR = const(0x040)
_CAD_DONE = const(0x080)
_CAD_DETECTED = const(0x100)
_TIMEOUT = const(0x200)
_ALL_IRQS = const(0x3F7)
_DIO1_IRQS = const(_TX_DONE | _RX_DONE | _HEADER_ERROR | _CAD_DONE | _TIMEOUT)

_MODE_RX = const(5)
_BUSY_LIMIT_MS = const(100)  # calibration takes 3.5 ms on paper; 18 ms has been seen
_MOST_DBM = const(22)
# A scan of the keys can come between listening and sending. Then it listens again.
_FRESH_MS = const(3)
_LISTENS = const(3)


class SX1262:
    def __init__(self) -> None:
        self._select = Pin(pins.RADIO_NSS, Pin.OUT, value=1)
        self._reset = Pin(pins.RADIO_RESET, Pin.OUT, value=1)
        self._busy = Pin(pins.RADIO_BUSY, Pin.IN)
        self._dio1 = Pin(pins.RADIO_DIO1, Pin.IN)
        self._spi = SPI(
            1,
            baudrate=4_000_000,
            sck=Pin(pins.RADIO_SCK),
            mosi=Pin(pins.RADIO_MOSI),
            miso=Pin(pins.RADIO_MISO),
        )

    def start(self, modem: Modem) -> None:
        """Resets the chip, sets it up and leaves it in standby."""
        self._modem = modem
        self.reset()
        self.standby()
        self._command(_SET_TCXO, 0x02, 0x00, 0x01, 0x40)  # 1.8 V, 5 ms to settle
        self._command(_SET_REGULATOR, 0x01)  # DC-DC: half the current of the default
        self._set_up()

    def reset(self) -> None:
        self._reset.value(0)
        time.sleep_ms(1)
        self._reset.value(1)
        time.sleep_ms(1)

    def cure(self) -> None:
        """A strong signal can leave the receiver deaf until it has slept and recalibrated."""
        self.standby()
        self._command(_SET_SLEEP, 0x04)
        time.sleep_ms(1)
        self._select.value(0)  # BUSY is high throughout sleep, so this edge comes before the wait
        time.sleep_us(100)
        self._select.value(1)
        self.standby()
        self._set_up()

    def standby(self) -> None:
        self._command(_SET_STANDBY, 0x00)

    def listen(self) -> None:
        self._set_length(255)
        self._clear_flags()
        self._command(_SET_RX, 0xFF, 0xFF, 0xFF)

    def listening(self) -> bool:
        """False when a dip in the supply has reset the chip behind our back."""
        return self._command(_GET_IRQ, 0, 0, 0)[1] >> 4 & 7 == _MODE_RX

    def take(self) -> "tuple[bytes, int, int] | None":
        """A frame that has arrived whole, with its SNR in dB and RSSI in dBm."""
        if not self._dio1.value():
            return None
        flags = self._flags()
        self._clear_flags(flags)
        # A corrupt frame raises RxDone too.
        if not flags & _RX_DONE or flags & (_CRC_ERROR | _HEADER_ERROR):
            return None
        length, offset = self._command(_GET_BUFFER_STATUS, 0, 0, 0)[2:]
        frame = self._transfer(bytes((_READ_BUFFER, offset, 0)) + bytes(length))[3:]
        rssi, snr = self._command(_GET_PACKET_STATUS, 0, 0, 0, 0)[2:4]
        return bytes(frame), ((snr ^ 0x80) - 0x80 + 2) // 4, -(rssi // 2)

    def arriving_ms(self) -> int:
        """The longest that a frame which has begun to arrive may take; 0 if none has."""
        flags = self._flags()
        if flags & (_HEADER | _RX_DONE):
            return self._modem.airtime_ms(255)
        if flags & _PREAMBLE:
            return 2 * self._modem.airtime_ms(0)
        return 0

    def channel_active(self) -> bool:
        """Listens for two symbols, as stock radios do. Ends in standby."""
        self.standby()
        self._detect()
        return bool(self._flags() & _CAD_DETECTED)

    def send_if_free(self, frame: bytes) -> bool:
        """Starts to transmit, unless the channel is active. `sent` says when that has ended.

        The frame is in the chip before it listens, so that nobody can start in between.
        """
        self.standby()
        self._set_length(len(frame))
        self._transfer(bytes((_WRITE_BUFFER, 0)) + frame)
        self._set_bits(_TX_MODULATION, 0x04, self._modem.bandwidth_hz != 500_000)  # §15.1
        # The chip's own timer ends the transmission even if we hang.
        limit = (self._modem.airtime_ms(len(frame)) + 100) * 64
        start = bytes((_SET_TX,)) + limit.to_bytes(3, "big")
        for _ in range(_LISTENS):
            listening = self._detect()
            if self._flags() & _CAD_DETECTED:
                return False
            self._clear_flags()
            if time.ticks_diff(time.ticks_ms(), listening) <= _FRESH_MS:
                break
        self._transfer(start)
        return True

    def _detect(self) -> "Ticks":
        """Returns the last tick at which the chip was known to be listening."""
        self._clear_flags()
        self._command(_SET_CAD_PARAMS, 0x01, self._modem.spreading_factor + 13, 10, 0, 0, 0, 0)
        self._command(_SET_CAD)
        return self._await(self._dio1, 1, _BUSY_LIMIT_MS + 4 * self._modem.symbol_us // 1000)

    def sent(self) -> bool:
        if not self._dio1.value():
            return False
        if not self._flags() & _TX_DONE:
            raise OSError("radio could not send")
        return True

    def _set_up(self) -> None:
        modem = self._modem
        # With a TCXO, the calibration at power-up always fails (§9.2.1).
        self._command(_CLEAR_ERRORS, 0, 0)
        self._command(_CALIBRATE, 0x7F)
        time.sleep_ms(5)
        self._command(_SET_RF_SWITCH, 0x01)
        self._command(_SET_PACKET_TYPE, 0x01)
        if modem.frequency_hz > 900_000_000:
            self._command(_CALIBRATE_IMAGE, 0xE1, 0xE9)
        elif modem.frequency_hz > 850_000_000:
            self._command(_CALIBRATE_IMAGE, 0xD7, 0xDB)
        else:
            self._command(_CALIBRATE_IMAGE, 0x6B, 0x6F)
        steps = (modem.frequency_hz << 25) // 32_000_000
        self._transfer(bytes((_SET_FREQUENCY,)) + steps.to_bytes(4, "big"))
        self._command(_SET_PA, 0x04, 0x07, 0x00, 0x01)
        self._command(_SET_TX_PARAMS, min(modem.max_dbm, _MOST_DBM), 0x04)
        self._command(_SET_BUFFER_BASES, 0, 0)
        bandwidth = {125_000: 4, 250_000: 5, 500_000: 6}[modem.bandwidth_hz]
        coding = modem.coding_rate - 4
        slow = int(modem.low_data_rate)
        self._command(_SET_MODULATION, modem.spreading_factor, bandwidth, coding, slow)
        self._set_length(255)
        self._command(
            _SET_IRQ_MASKS,
            *(_ALL_IRQS.to_bytes(2, "big") + _DIO1_IRQS.to_bytes(2, "big") + bytes(4)),
        )
        sync = SYNC_WORD & 0xF0 | 0x04
        self._write(_SYNC_WORD, sync)
        self._write(_SYNC_WORD + 1, SYNC_WORD << 4 & 0xF0 | 0x04)
        self._write(_RX_GAIN, 0x96)
        self._set_bits(_TX_CLAMP, 0x1E, True)  # §15.2: a mismatched antenna
        self._set_bits(_RX_TWEAK, 0x01, True)  # undocumented; stock radios set it
        if self._read(_SYNC_WORD) != sync:
            raise OSError("radio does not answer")
        if any(self._command(_GET_ERRORS, 0, 0, 0)[2:]):
            raise OSError("radio did not calibrate")

    def _set_length(self, length: int) -> None:
        """Explicit header, CRC on, normal IQ."""
        self._command(_SET_PACKET_PARAMS, 0, PREAMBLE_SYMBOLS, 0x00, length, 0x01, 0x00)
        self._set_bits(_IQ_POLARITY, 0x04, True)  # §15.4

    def _flags(self) -> int:
        reply = self._command(_GET_IRQ, 0, 0, 0)
        return reply[2] << 8 | reply[3]

    def _clear_flags(self, flags: int = _ALL_IRQS) -> None:
        self._command(_CLEAR_IRQ, flags >> 8, flags & 0xFF)

    def _set_bits(self, register: int, bits: int, on: bool) -> None:
        value = self._read(register)
        self._write(register, value | bits if on else value & ~bits)

    def _read(self, register: int) -> int:
        return self._command(_READ_REGISTER, register >> 8, register & 0xFF, 0, 0)[4]

    def _write(self, register: int, value: int) -> None:
        self._command(_WRITE_REGISTER, register >> 8, register & 0xFF, value)

    def _command(self, *command: int) -> bytearray:
        return self._transfer(bytes(command))

    def _transfer(self, command: bytes) -> bytearray:
        self._await(self._busy, 0, _BUSY_LIMIT_MS)
        reply = bytearray(len(command))
        self._select.value(0)
        try:
            self._spi.write_readinto(command, reply)
        finally:
            self._select.value(1)
        return reply

    def _await(self, pin: Pin, level: int, limit_ms: int) -> "Ticks":
        """Returns the last tick at which it was still waiting."""
        started = waiting = now = time.ticks_ms()
        while pin.value() != level:
            waiting = now
            if time.ticks_diff(waiting, started) > limit_ms:
                raise OSError("radio is stuck")
            time.sleep_ms(1)
            now = time.ticks_ms()
        return waiting
