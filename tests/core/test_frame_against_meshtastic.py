import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from meshtastic.protobuf.mesh_pb2 import Data

from hlaska_core import frame
from hlaska_sim.radio import stock_frame
from support.native import micropython_env

nodes = st.integers(1, 0xFFFFFFFE)
ids = st.integers(1, 0xFFFFFFFF)
ports = st.integers(1, 511)
channels = st.tuples(st.sampled_from(["Hlaska", "Dubí", "LongFast"]), st.binary(max_size=32))
OURS = ("Hlaska", bytes(range(32)))


@pytest.mark.parametrize("interpreter", ["cpython", "micropython"])
def test_public_vectors_are_read_and_rebuilt_byte_for_byte(interpreter, shared, request):
    program = sys.executable if interpreter == "cpython" else request.getfixturevalue(interpreter)
    script = Path(__file__).with_name("frame_vectors.py")
    vectors = shared / "facts" / "meshtastic-vectors.json"
    run = subprocess.run(
        [program, script, vectors], env=micropython_env(), capture_output=True, text=True
    )
    assert run.stdout == "read 20 sealed 12\n", run.stdout + run.stderr


@given(channels, nodes, ids, st.integers(0, 7), st.binary(max_size=231), ports)
def test_the_official_classes_read_what_we_seal(channel, sender, packet_id, hops, payload, port):
    sealed = frame.seal(frame.Channel(*channel), sender, packet_id, hops, payload, port)
    heard = stock_frame.Frame.read(sealed)
    _, data = stock_frame.decrypt([channel], heard)
    assert data == Data(portnum=port, payload=payload, bitfield=0)
    assert stock_frame.encrypt(channel, sender, packet_id, data) == (heard.channel_hash, heard.body)
    assert (heard.hop_limit, heard.hop_start) == (hops, hops)


@given(channels, nodes, ids, st.binary(max_size=150), ports, ids, st.booleans())
def test_we_read_what_the_official_classes_write(
    channel, sender, packet_id, payload, port, other, flag
):
    data = Data(portnum=port, payload=payload, want_response=flag, dest=other, emoji=other)
    if flag:
        data.MergeFromString(b"\x52\x40" + bytes(64))  # the signature that firmware 2.8 adds
    channel_hash, body = stock_frame.encrypt(channel, sender, packet_id, data)
    raw = stock_frame.Frame(other, sender, packet_id, 0x61, channel_hash, 0, 9, body).raw()
    header, *message = frame.unseal(frame.Channel(*channel), raw)
    assert (header.to, header.sender, header.hops, message) == (other, sender, 2, [port, payload])


fields = st.sampled_from([b"\x08\x80\x02", b"\x12\x02", b"\x12", b"\x48", b"\x35", b"\xff" * 9])


@given(st.lists(fields | st.binary(max_size=6), max_size=8))
def test_any_plaintext_is_refused_or_read_within_its_bounds(pieces):
    channel, plain = frame.Channel(*OURS), b"".join(pieces)
    raw = frame.seal(channel, 5, 6, 3, b"")[:16] + channel.crypt(5, 6, plain)
    official = stock_frame.decrypt([OURS], stock_frame.Frame.read(raw))
    try:
        _, port, payload = frame.unseal(channel, raw)
    except ValueError:
        return
    assert 0 < port < 512
    assert payload in plain
    if official:
        assert (port, payload) == (official[1].portnum, official[1].payload)
