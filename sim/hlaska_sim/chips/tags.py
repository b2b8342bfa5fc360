"""What people hold against a reader."""

import random

# model: (last user page, size byte of the capability container, factory data)
_MODELS = {
    213: (0x27, 0x12, "0103a00c340300fe"),
    215: (0x81, 0x3E, "0300fe00"),
    216: (0xE1, 0x6D, "0300fe00"),
}


class Tag:
    """Anything of ISO 14443 type A. On its own, it refuses every command."""

    def __init__(self, uid: bytes, atqa: bytes, sak: int, ats: bytes = b"") -> None:
        self.uid = uid
        self._identity = atqa + bytes([sak])
        self._ats = ats

    def select(self) -> bytes:
        return self._identity + bytes([len(self.uid)]) + self.uid + self._ats

    def exchange(self, command: bytes) -> bytes | None:
        """None is a refusal, after which the tag is idle."""
        return None


class Classic(Tag):
    def __init__(self) -> None:
        super().__init__(bytes.fromhex("deadbeef"), b"\x00\x04", 0x08)


class BankCard(Tag):
    def __init__(self) -> None:
        ats = bytes.fromhex("0a788071028031806640")
        super().__init__(bytes.fromhex("04523c1a7b6180"), b"\x00\x48", 0x20, ats)


class Phone(Tag):
    """Draws a new UID whenever it enters the field."""

    def __init__(self) -> None:
        super().__init__(b"", b"\x00\x04", 0x20, bytes.fromhex("0578807002"))
        self._random = random.Random(0)

    def select(self) -> bytes:
        self.uid = b"\x08" + self._random.randbytes(3)
        return super().select()


class Ntag(Tag):
    """An NTAG213, 215 or 216, fresh from the factory unless `data` is given for page 4 on."""

    def __init__(self, uid: bytes, data: bytes = b"", model: int = 213) -> None:
        super().__init__(uid, b"\x00\x44", 0x00)
        last_user_page, size, factory = _MODELS[model]
        self._config = (last_user_page + 2) * 4
        self.memory = bytearray(self._config + 16)
        first_check = 0x88 ^ uid[0] ^ uid[1] ^ uid[2]
        second_check = uid[3] ^ uid[4] ^ uid[5] ^ uid[6]
        self.memory[:10] = uid[:3] + bytes([first_check]) + uid[3:] + bytes([second_check, 0x48])
        self.memory[12:16] = bytes([0xE1, 0x10, size, 0x00])
        data = data or bytes.fromhex(factory)
        self.memory[16 : 16 + len(data)] = data
        self.memory[self._config : self._config + 12] = bytes.fromhex("040000ff00050000ffffffff")
        self._authenticated = False
        self._protected_from = 0xFF

    @property
    def data(self) -> bytes:
        """The user pages."""
        return bytes(self.memory[16 : self._config - 4])

    @property
    def password(self) -> bytes:
        return bytes(self.memory[self._config + 8 : self._config + 12])

    def protect(self, password: bytes, reads_too: bool = False) -> None:
        self.memory[self._config + 3 : self._config + 5] = bytes([4, reads_too << 7])
        self.memory[self._config + 8 : self._config + 12] = password

    def select(self) -> bytes:
        self._authenticated = False
        self._protected_from = self.memory[self._config + 3]
        return super().select()

    def exchange(self, command: bytes) -> bytes | None:
        match list(command):
            case [0x30, page]:
                return self._read(page)
            case [0xA2, page, _, _, _, _]:
                return self._write(page, command[2:])
            case [0x1B, _, _, _, _] if command[1:] == self.password:
                self._authenticated = True
                return bytes(self.memory[-4:-2])
        return None

    def _barred(self, page: int) -> bool:
        return page >= self._protected_from and not self._authenticated

    def _read(self, page: int) -> bytes | None:
        reads_protected = self.memory[self._config + 4] & 0x80
        if page * 4 >= len(self.memory) or (reads_protected and self._barred(page)):
            return None
        readable = bytes(self.memory[:-8]) + bytes(8)  # the password reads as zeros
        return (readable * 2)[page * 4 : page * 4 + 16]

    def _write(self, page: int, data: bytes) -> bytes | None:
        at = page * 4
        locked = 3 <= page < 16 and int.from_bytes(self.memory[10:12], "little") >> page & 1
        frozen = self._config <= at < self._config + 8 and self.memory[self._config + 4] & 0x40
        if page < 2 or at >= len(self.memory) or locked or frozen or self._barred(page):
            return None
        if page == 2:
            data = bytes(2) + data[2:]
        if page < 4 or at == self._config - 4:  # these bits can be set, but never cleared
            data = bytes(old | new for old, new in zip(self.memory[at : at + 4], data, strict=True))
        self.memory[at : at + 4] = data
        return b""
