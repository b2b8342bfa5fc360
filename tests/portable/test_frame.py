from hlaska_core import frame
from hlaska_core.lora import Modem

CHANNEL = frame.Channel("Hlaska", bytes(range(32)))


def refused(action, *arguments):
    try:
        action(*arguments)
    except ValueError:
        return True
    return False


def test_every_payload_size_comes_back_in_a_frame_of_the_promised_size():
    for size in range(frame.MAX_PAYLOAD + 1):
        payload = bytes((n * 7 + size) & 255 for n in range(size))
        sealed = frame.seal(CHANNEL, 0xFFFFFF00, 0xFFFFFFFF - size, 2, payload)
        header, port, back = frame.unseal(CHANNEL, sealed)
        assert (header.sender, header.packet_id) == (0xFFFFFF00, 0xFFFFFFFF - size)
        assert (header.hop_limit, header.hops, header.relay_node) == (2, 0, 0xFF)
        assert (port, back) == (256, payload)
        assert not size or len(sealed) == frame.frame_size(size)


def test_what_a_frame_cannot_hold_is_refused():
    assert refused(frame.seal, CHANNEL, 5, 1, 3, bytes(232))
    assert refused(frame.seal, CHANNEL, 5, 1, 3, bytes(20_000))
    assert refused(frame.seal, CHANNEL, 5, 0, 3, b"x")
    assert refused(frame.seal, CHANNEL, 5, 1 << 32, 3, b"x")
    assert refused(frame.seal, CHANNEL, 0, 1, 3, b"x")
    assert refused(frame.seal, CHANNEL, 5, 1, 8, b"x")
    assert refused(frame.Channel, "TwelveLetter", b"\1")
    assert refused(frame.Channel, "Hlaska", bytes(33))


def test_a_frame_cut_inside_its_payload_is_refused():
    sealed = frame.seal(CHANNEL, 5, 1, 3, b"a report")
    for size in range(len(sealed) - 2):
        # Cut just after the port, it is still a whole message, only an empty one.
        assert refused(frame.unseal, CHANNEL, sealed[:size]) == (size != 19)


def test_another_channel_is_refused():
    assert refused(
        frame.unseal, frame.Channel("LongFast", b"\1"), frame.seal(CHANNEL, 5, 1, 3, b"x")
    )


def test_a_receive_buffer_can_be_read_as_it_is():
    assert frame.unseal(CHANNEL, bytearray(frame.seal(CHANNEL, 5, 1, 3, b"x")))[2] == b"x"


def test_long_fast_in_europe():
    modem = Modem("EU_868", "LONG_FAST", "Hlaska")
    assert (modem.frequency_hz, modem.slot_ms, modem.low_data_rate) == (869_525_000, 28, False)
    assert (modem.airtime_ms(60), modem.airtime_ms(255)) == (682, 2157)


def test_the_slowest_preset_needs_low_data_rate():
    modem = Modem("EU_868", "LONG_SLOW", "")
    assert (modem.frequency_hz, modem.slot_ms, modem.low_data_rate) == (869_462_500, 89, True)


def test_settings_that_no_stock_radio_would_use_are_refused():
    assert refused(Modem, "EU_868", "SHORT_TURBO", "Hlaska")
    assert refused(Modem, "MARS", "LONG_FAST", "Hlaska")
    assert refused(Modem, "EU_868", "long fast", "Hlaska")
