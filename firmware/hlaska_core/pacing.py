"""The timing that both ends of the link agree on.

While HQ hears little, a box sends a record within seconds and HQ acknowledges it within seconds.
Under load HQ calls itself busy. Time is then cut into cycles by the shared clock: each box sends
ordinary records in its own slot, so that boxes which cannot hear each other do not collide, and
one bulletin at the end of the cycle acknowledges them all. Urgent records never wait.
"""

from hlaska_core.lora import Modem

_BULLETIN_SLOTS = 2

# The longest that HQ holds an acknowledgement while it is not busy, to share a bulletin.
RECORDS_HOLD_MS = 2_000
IDLE_HOLD_MS = 20_000


def hop_ms(modem: Modem) -> int:
    """What one relay usually adds: its delay, and sending a middling frame again."""
    return 60 * modem.slot_ms + modem.airtime_ms(60)


def slot_ms(modem: Modem) -> int:
    return max(2_000, 2 * hop_ms(modem) + 500)


def cycle_ms(modem: Modem, slots: int) -> int:
    return (slots + _BULLETIN_SLOTS) * slot_ms(modem)


def until_slot_ms(modem: Modem, slots: int, slot: int, time_ms: int) -> int:
    """From that time on HQ's clock to the slot's next start. Slot `slots` is the bulletin's."""
    return (slot * slot_ms(modem) - time_ms) % cycle_ms(modem, slots)
