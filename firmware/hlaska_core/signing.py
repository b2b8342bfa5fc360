"""HMAC-SHA256 and the keys derived with it. MicroPython has no `hmac` module."""

import hashlib

from hlaska_core.wire import Malformed

MAC_BYTES = 8
_BLOCK_BYTES = 64


class Forged(ValueError):
    """Well-formed bytes that were not signed with our key, or not for this run."""


class Key:
    def __init__(self, secret: bytes) -> None:
        if len(secret) > _BLOCK_BYTES:
            secret = hashlib.sha256(secret).digest()
        self.secret = secret
        padded = secret + bytes(_BLOCK_BYTES - len(secret))
        self._inner = bytes(byte ^ 0x36 for byte in padded)
        self._outer = bytes(byte ^ 0x5C for byte in padded)

    def hmac(self, message: bytes) -> bytes:
        inner = hashlib.sha256(self._inner + message).digest()
        return hashlib.sha256(self._outer + inner).digest()

    def derive(self, purpose: bytes) -> "Key":
        return Key(self.hmac(purpose))

    def sign(self, context: bytes, body: bytes) -> bytes:
        """`body` and a MAC that also covers `context`, which both ends know without sending it."""
        return body + self.hmac(context + body)[:MAC_BYTES]

    def verify(self, context: bytes, signed: bytes) -> bytes:
        """The body of what `sign` made."""
        if len(signed) <= MAC_BYTES:
            raise Malformed("cut short")
        body = signed[:-MAC_BYTES]
        expected = self.hmac(context + body)
        difference = 0
        for index in range(MAC_BYTES):
            difference |= expected[index] ^ signed[len(body) + index]
        if difference:
            raise Forged("wrong signature")
        return body
