"""Meshtastic's frame: a 16-byte header, then a protobuf `Data` message under AES-CTR.

    0  to      4 LE      12  flags: hop_limit in bits 0-2, hop_start in bits 5-7
    4  sender  4 LE      13  channel hash
    8  id      4 LE      14  next hop (0 = flood)      15  low byte of whoever sent this copy

The cipher has no integrity check, and nothing covers the header. Whatever `unseal` returns is
only a claim until the MAC inside the payload has been checked.
"""

import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

PORT = 256  # PRIVATE_APP
NODE_INFO_PORT = 4
BROADCAST = 0xFFFFFFFF
HEADER_BYTES = 16
OVERHEAD = 23  # one more from 128 bytes of payload, whose length takes a second byte
MAX_PAYLOAD = 231
MAX_FRAME = 255
_SIGNATURE_BYTES = 66
MAX_HOPS = 7
MAX_NAME_BYTES = 11

_HEADER = "<IIIBBBB"
# Published by Meshtastic: every radio's factory channel uses it.
_PUBLIC_KEY = b"\xd4\xf1\xbb\x3a\x20\x29\x07\x59\xf0\xbc\xff\xab\xcf\x4e\x69\x01"


def _block_cipher(key: bytes) -> "Callable[[bytes], bytes]":
    """AES-ECB, from which `Channel.crypt` builds CTR, because MicroPython has no CTR mode."""
    encrypt: Callable[[bytes], bytes]
    try:
        import cryptolib

        encrypt = cryptolib.aes(key, 1).encrypt
    except ImportError:
        from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

        encrypt = Cipher(algorithms.AES(key), modes.ECB()).encryptor().update
    return encrypt


def _expand(psk: bytes) -> bytes:
    """The AES key that a stock radio makes of a stored key; empty for no encryption."""
    if len(psk) > 32:
        raise ValueError("a channel key has at most 32 bytes")
    if psk in (b"", b"\0"):
        return b""
    if len(psk) == 1:
        return _PUBLIC_KEY[:15] + psk
    return psk + bytes((16 if len(psk) <= 16 else 32) - len(psk))


class Channel:
    """A channel's name and key. For an unnamed channel give the preset's name, like `LongFast`."""

    def __init__(self, name: str, psk: bytes) -> None:
        if not 0 < len(name.encode()) <= MAX_NAME_BYTES:
            raise ValueError("a channel name has 1 to 11 bytes")
        self.name = name
        self.psk = bytes(psk)
        self.key = _expand(self.psk)
        self.hash = 0
        for byte in name.encode() + self.key:
            self.hash ^= byte
        self._encrypt = _block_cipher(self.key) if self.key else None

    def crypt(self, sender: int, packet_id: int, data: bytes) -> bytes:
        """Encrypts or decrypts: in CTR mode they are the same."""
        size = len(data)
        if not self._encrypt or not size:
            return data
        # A frame has at most 15 blocks, so only the counter's last byte varies.
        nonce = struct.pack("<III", packet_id, 0, sender) + b"\0\0\0"
        stream = self._encrypt(b"".join([nonce + bytes((n,)) for n in range((size + 15) // 16)]))
        mixed = int.from_bytes(data, "big") ^ int.from_bytes(stream[:size], "big")
        return mixed.to_bytes(size, "big")


class Header:
    def __init__(self, frame: bytes) -> None:
        fields = struct.unpack_from(_HEADER, frame)
        self.to: int = fields[0]
        self.sender: int = fields[1]
        self.packet_id: int = fields[2]
        self.hop_limit: int = fields[3] & 7
        self.hop_start: int = fields[3] >> 5
        self.channel_hash: int = fields[4]
        # Firmware too old to set hop_start leaves rubbish in the last two bytes.
        self.next_hop: int = fields[5] if self.hop_start else 0
        self.relay_node: int = fields[6] if self.hop_start else 0
        self.hops = max(self.hop_start - self.hop_limit, 0)


def frame_size(payload_bytes: int, signed: bool = False) -> int:
    """From firmware 2.8 on, a stock radio signs each broadcast that has room for it."""
    size = payload_bytes + OVERHEAD + (payload_bytes > 127)
    return size + _SIGNATURE_BYTES if signed and size + _SIGNATURE_BYTES <= MAX_FRAME else size


def low_byte(node: int) -> int:
    """How a radio is named in a header's last two bytes, where 0 means nobody."""
    return node & 0xFF or 0xFF


def read_header(frame: bytes) -> Header:
    if not HEADER_BYTES <= len(frame) <= MAX_FRAME:
        raise ValueError("a frame has 16 to 255 bytes")
    header = Header(frame)
    if header.sender in (0, BROADCAST):
        raise ValueError("the frame has no sender")
    return header


def seal(
    channel: Channel, sender: int, packet_id: int, hop_limit: int, payload: bytes, port: int = PORT
) -> bytes:
    """A broadcast frame. Never use one `packet_id` twice: it would reuse the key stream."""
    # MicroPython's struct.pack would silently cut a number that is too large.
    if not (0 < sender < BROADCAST and 0 < packet_id <= 0xFFFFFFFF):
        raise ValueError("sender and packet id are non-zero 32-bit numbers")
    if not (0 <= hop_limit <= MAX_HOPS and 0 < port < 512):
        raise ValueError("the hop limit is 0 to 7, and the port 1 to 511")
    body = b"\x12" + _varint(len(payload)) + payload if payload else b""
    # Firmware 2.8 drops a zero-hop frame that lacks the bitfield (48 00).
    data = b"\x08" + _varint(port) + body + b"\x48\x00"
    if HEADER_BYTES + len(data) > MAX_FRAME:
        raise ValueError("the payload does not fit in a frame")
    flags = hop_limit << 5 | hop_limit
    header = struct.pack(
        _HEADER, BROADCAST, sender, packet_id, flags, channel.hash, 0, low_byte(sender)
    )
    return header + channel.crypt(sender, packet_id, data)


def unseal(channel: Channel, frame: bytes) -> "tuple[Header, int, bytes]":
    """The header, port and payload of a frame on this channel."""
    header = read_header(frame)
    if header.channel_hash != channel.hash:
        raise ValueError("the frame is on another channel")
    data = channel.crypt(header.sender, header.packet_id, bytes(frame[HEADER_BYTES:]))
    port, payload, at = 0, b"", 0
    while at < len(data):
        tag, at = _read_varint(data, at)
        kind = tag & 7
        if tag < 8 or kind not in (0, 1, 2, 5):
            raise ValueError("the frame holds no Data message")
        if kind in (1, 5):
            at += 8 if kind == 1 else 4
            continue
        value, at = _read_varint(data, at)
        if tag == 0x08:
            port = value
        elif kind == 2:
            if value > len(data) - at:
                raise ValueError("the frame is cut short")
            if tag == 0x12:
                payload = data[at : at + value]
            at += value
    if at > len(data):
        raise ValueError("the frame is cut short")
    if not 0 < port < 512:
        raise ValueError("the frame has no port")
    return header, port, payload


def relayed(frame: bytes, node: int) -> bytes:
    """The copy that `node` floods on, with one hop fewer. The frame must have a hop left."""
    return bytes(frame[:12]) + bytes((frame[12] - 1, frame[13], 0, low_byte(node))) + frame[16:]


def _varint(value: int) -> bytes:
    """For the values below 2**14 that a frame can hold."""
    return bytes((value,) if value < 128 else (value & 127 | 128, value >> 7 & 127))


def _read_varint(data: bytes, at: int) -> "tuple[int, int]":
    value = shift = 0
    while at < len(data) and shift < 70:
        byte = data[at]
        at += 1
        value |= (byte & 127) << shift
        if byte < 128:
            return value, at
        shift += 7
    raise ValueError("the frame is cut short")
