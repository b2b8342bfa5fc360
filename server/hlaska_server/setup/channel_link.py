"""The link, shown as a QR code, that puts a stock Meshtastic radio on the staff channel.

It is a `ChannelSet` protobuf in base64. The server does not import `meshtastic`, and needs only
these few fields.
"""

import base64

from hlaska_core.lora import REGIONS, Modem

_REGION_CODES = {"US": 1, "EU_433": 2, "EU_868": 3}
_PRESET_CODES = {
    "LONG_FAST": 0,
    "LONG_SLOW": 1,
    "MEDIUM_SLOW": 3,
    "MEDIUM_FAST": 4,
    "SHORT_SLOW": 5,
    "SHORT_FAST": 6,
    "LONG_MODERATE": 7,
    "SHORT_TURBO": 8,
    "LONG_TURBO": 9,
}


def channel_link(name: str, key: bytes, modem: Modem, hop_limit: int) -> str:
    """Holds the staff channel alone, so a CP's phone never learns the game channel's key."""
    # A radio picks its frequency from its first channel's name, unless it is told the slot.
    slot = (modem.frequency_hz - REGIONS[modem.region][0]) // modem.bandwidth_hz + 1
    channel = _field(2, key) + _field(3, name.encode())
    lora = (
        _field(1, 1)  # use_preset
        + _field(2, _PRESET_CODES[modem.preset])
        + _field(5, modem.coding_rate)  # without it, a radio stores 4/5 whatever the preset
        + _field(7, _REGION_CODES[modem.region])
        + _field(8, hop_limit)
        + _field(9, 1)  # tx_enabled
        + _field(11, slot)
    )
    packed = base64.urlsafe_b64encode(_field(1, channel) + _field(2, lora))
    return "https://meshtastic.org/e/#" + packed.decode().rstrip("=")


def _field(number: int, value: int | bytes) -> bytes:
    if isinstance(value, bytes):
        return _varint(number << 3 | 2) + _varint(len(value)) + value
    return _varint(number << 3) + _varint(value)


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)
