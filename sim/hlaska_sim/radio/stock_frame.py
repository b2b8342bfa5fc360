"""Frames as a stock radio makes and reads them: official protobuf classes and a real AES-CTR.

Nothing here comes from `hlaska_core.frame`. A mistake in the box's codec therefore shows as a
packet that the simulated radios cannot read, as it would in the forest.
"""

import base64
import struct
from collections.abc import Sequence
from functools import lru_cache, reduce
from operator import xor
from typing import NamedTuple

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from google.protobuf.message import DecodeError
from meshtastic.protobuf.mesh_pb2 import Data, HardwareModel, MeshPacket, User
from meshtastic.protobuf.portnums_pb2 import PortNum

BROADCAST = 0xFFFFFFFF
PUBLIC_CHANNEL = ("LongFast", b"\x01")

_HEADER = struct.Struct("<IIIBBBB")
_PUBLIC_KEY = base64.b64decode("1PG7OiApB1nwvP+rz05pAQ==")
_LONGEST_DATA = 239
# `Data.xeddsa_signature` of firmware 2.8, which the package's classes do not have. No radio here
# checks one, so only its size is true.
_SIGNATURE = b"\x52\x40" + bytes(64)

Channels = Sequence[tuple[str, bytes]]  # name and stored key, by index


class Frame(NamedTuple):
    to: int
    sender: int
    packet_id: int
    flags: int
    channel_hash: int
    next_hop: int
    relay_node: int
    body: bytes

    @classmethod
    def read(cls, raw: bytes) -> "Frame | None":
        if len(raw) < _HEADER.size:
            return None
        return cls._make((*_HEADER.unpack_from(raw), raw[_HEADER.size :]))

    @property
    def hop_limit(self) -> int:
        return self.flags & 7

    @property
    def hop_start(self) -> int:
        return self.flags >> 5

    def raw(self) -> bytes:
        return _HEADER.pack(*self[:7]) + self.body


@lru_cache(maxsize=64)
def _key_and_hash(name: str, psk: bytes) -> tuple[bytes, int]:
    if len(psk) == 1:
        key = _PUBLIC_KEY[:-1] + bytes([(_PUBLIC_KEY[-1] + psk[0] - 1) % 256]) if psk[0] else b""
    else:
        key = psk and psk.ljust(16 if len(psk) <= 16 else 32, b"\0")
    return key, reduce(xor, name.encode() + key, 0)


# Every radio along a flood deciphers the same bytes, and setting up a cipher is the slow part.
@lru_cache(maxsize=256)
def _crypt(key: bytes, sender: int, packet_id: int, body: bytes) -> bytes:
    if not key:
        return body
    nonce = struct.pack("<QII", packet_id, sender, 0)
    return Cipher(algorithms.AES(key), modes.CTR(nonce)).encryptor().update(body)


def encrypt(
    channel: tuple[str, bytes], sender: int, packet_id: int, data: Data
) -> tuple[int, bytes]:
    """The channel's hash and the frame's body."""
    key, channel_hash = _key_and_hash(*channel)
    return channel_hash, _crypt(key, sender, packet_id, data.SerializeToString())


def signed(data: Data) -> Data:
    """As firmware 2.8 broadcasts it: signed, if the frame has room for that."""
    fields = data.SerializeToString() + _SIGNATURE
    return Data.FromString(fields) if len(fields) <= _LONGEST_DATA else data


def name_request(node: int) -> Data:
    """A radio's own node info, with its factory names, which asks for the addressee's."""
    user = User(
        id=f"!{node:08x}",
        long_name=f"Meshtastic {node & 0xFFFF:04x}",
        short_name=f"{node & 0xFFFF:04x}",
        macaddr=bytes(6),
        hw_model=HardwareModel.HELTEC_V3,
        public_key=bytes(32),
        is_unmessagable=False,
    )
    payload = user.SerializeToString()
    return Data(portnum=PortNum.NODEINFO_APP, payload=payload, want_response=True, bitfield=2)


def decrypt(channels: Channels, frame: Frame) -> tuple[int, Data] | None:
    """The index of the first channel on which the frame makes sense, and what it says."""
    for index, channel in enumerate(channels):
        key, channel_hash = _key_and_hash(*channel)
        if channel_hash != frame.channel_hash:
            continue
        try:
            data = Data.FromString(_crypt(key, frame.sender, frame.packet_id, frame.body))
        except DecodeError:
            continue
        if data.portnum:
            data.DiscardUnknownFields()
            return index, data
    return None


def mesh_packet(frame: Frame, opened: tuple[int, Data] | None) -> MeshPacket:
    """The frame as the radio's client gets it."""
    packet = MeshPacket(
        to=frame.to,
        id=frame.packet_id,
        hop_limit=frame.hop_limit,
        hop_start=frame.hop_start,
        want_ack=bool(frame.flags & 0x08),
        via_mqtt=bool(frame.flags & 0x10),
        transport_mechanism=MeshPacket.TRANSPORT_LORA,
    )
    setattr(packet, "from", frame.sender)
    if frame.hop_start:
        packet.next_hop, packet.relay_node = frame.next_hop, frame.relay_node
    if opened:
        packet.channel = opened[0]
        packet.decoded.CopyFrom(opened[1])
    else:
        packet.channel, packet.encrypted = frame.channel_hash, frame.body
    return packet
