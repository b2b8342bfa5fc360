"""Meshtastic's regions and modem presets, and the time that a frame spends on air."""

PREAMBLE_SYMBOLS = 16
SYNC_WORD = 0x2B

# name: (band start Hz, band end Hz, most dBm, duty cycle %)
REGIONS = {
    "EU_868": (869_400_000, 869_650_000, 27, 10),
    "EU_433": (433_000_000, 434_000_000, 10, 10),
    "US": (902_000_000, 928_000_000, 30, 100),
}

# name: (what an unnamed channel is called, spreading factor, bandwidth Hz, coding rate 4/n)
PRESETS = {
    "SHORT_TURBO": ("ShortTurbo", 7, 500_000, 5),
    "SHORT_FAST": ("ShortFast", 7, 250_000, 5),
    "SHORT_SLOW": ("ShortSlow", 8, 250_000, 5),
    "MEDIUM_FAST": ("MediumFast", 9, 250_000, 5),
    "MEDIUM_SLOW": ("MediumSlow", 10, 250_000, 5),
    "LONG_TURBO": ("LongTurbo", 11, 500_000, 8),
    "LONG_FAST": ("LongFast", 11, 250_000, 5),
    "LONG_MODERATE": ("LongMod", 11, 125_000, 8),
    "LONG_SLOW": ("LongSlow", 12, 125_000, 8),
}


class Modem:
    """The radio settings that a stock radio derives from its region, preset and channel name."""

    def __init__(self, region: str, preset: str, channel_name: str) -> None:
        if region not in REGIONS:
            raise ValueError(f"unknown region {region}; use one of {', '.join(sorted(REGIONS))}")
        if preset not in PRESETS:
            raise ValueError(f"unknown preset {preset}; use one of {', '.join(sorted(PRESETS))}")
        self.region = region
        self.preset = preset
        self.channel_name = channel_name
        start_hz, end_hz, self.max_dbm, self.duty_percent = REGIONS[region]
        default_name, self.spreading_factor, self.bandwidth_hz, self.coding_rate = PRESETS[preset]
        channels = (end_hz - start_hz) // self.bandwidth_hz
        if not channels:
            # A stock radio would quietly fall back to LONG_FAST and never hear the boxes.
            raise ValueError(f"preset {preset} is too wide for region {region}")
        name_hash = 5381  # djb2
        for byte in (channel_name or default_name).encode():
            name_hash = (name_hash * 33 + byte) & 0xFFFFFFFF
        index = name_hash % channels
        self.frequency_hz = start_hz + self.bandwidth_hz // 2 + index * self.bandwidth_hz
        self.symbol_us = (1000 << self.spreading_factor) // (self.bandwidth_hz // 1000)
        self.low_data_rate = self.symbol_us >= 16_000
        self.slot_ms = (self.symbol_us * 5 // 2 + 7600) // 1000

    def airtime_us(self, frame_bytes: int) -> int:
        """Semtech's formula, for an explicit header and a CRC."""
        bits = max(8 * frame_bytes - 4 * self.spreading_factor + 44, 0)
        block_bits = 4 * (self.spreading_factor - 2 * self.low_data_rate)
        symbols = PREAMBLE_SYMBOLS + 8 + self.coding_rate * -(-bits // block_bits)
        return (4 * symbols + 17) * (self.symbol_us // 4)  # the sync word lasts 4.25 symbols

    def airtime_ms(self, frame_bytes: int) -> int:
        """Rounded up, so that a duty cycle summed from it errs on the lawful side."""
        return (self.airtime_us(frame_bytes) + 999) // 1000
