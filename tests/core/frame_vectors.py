"""Checks the codec against a file of public vectors. A script, so that MicroPython can run it."""

import json
import sys
from binascii import unhexlify

from hlaska_core import frame
from hlaska_core.lora import PRESETS, Modem

with open(sys.argv[1], "rb") as file:
    vectors = json.loads(file.read())

read = sealed = 0
for group in (
    "captured_ota_from_stock_firmware",
    "captured_ota_accepted_by_stock_firmware",
    "generated_ota",
):
    for vector in vectors[group]:
        channel = frame.Channel(vector["channel_name"], unhexlify(vector["psk_hex"]))
        raw, told, data = unhexlify(vector["frame_hex"]), vector["header"], vector["data"]
        header, port, payload = frame.unseal(channel, raw)
        assert (header.sender, header.packet_id) == (told["from"], told["id"]), vector["name"]
        for field in ("to", "hop_limit", "hop_start", "channel_hash"):
            assert getattr(header, field) == told[field], vector["name"]
        assert (port, payload) == (data["portnum"], unhexlify(data["payload_hex"])), vector["name"]
        read += 1
        fresh = told["flags"] in (0, 0x63) and told["relay_node"]
        if fresh and told["to"] == frame.BROADCAST and data["bitfield"] == 0:
            ours = frame.seal(channel, told["from"], told["id"], told["hop_limit"], payload, port)
            assert ours == raw, vector["name"]
            sealed += 1

for vector in vectors["computed_channel_hashes"]:
    channel = frame.Channel(vector["name"], unhexlify(vector["psk_hex"]))
    assert (channel.key, channel.hash) == (unhexlify(vector["key_hex"]), vector["hash"])

for vector in vectors["computed_frequency_slots"]:
    preset = min(name for name in PRESETS if PRESETS[name][2] == vector["bw_khz"] * 1000)
    assert Modem(vector["region"], preset, vector["name"]).frequency_hz == vector["freq_hz"]

for preset, times in vectors["computed_airtime_ms_by_frame_length"].items():
    for size, airtime_ms in times.items():
        assert Modem("US", preset, "").airtime_us(int(size)) == round(airtime_ms * 1000)

print("read", read, "sealed", sealed)
