"""Numbers as bytes: unsigned varints and little-endian fields, with every read checked."""

_VARINT_BITS = 35  # room for a Unix time, zigzagged


class Malformed(ValueError):
    """Bytes that are not what they claim to be."""


def zigzag(value: int) -> int:
    return value * 2 if value >= 0 else -value * 2 - 1


def unzigzag(value: int) -> int:
    return -((value + 1) >> 1) if value & 1 else value >> 1


def put_varint(out: bytearray, value: int) -> None:
    if value < 0 or value >> _VARINT_BITS:
        raise ValueError("number out of range: " + str(value))
    while value > 0x7F:
        out.append(value & 0x7F | 0x80)
        value >>= 7
    out.append(value)


def put_varints(out: bytearray, values: "tuple[int, ...]") -> None:
    """A count, then the values."""
    put_varint(out, len(values))
    for value in values:
        put_varint(out, value)


def varints(*values: int) -> bytearray:
    """With no count before them."""
    out = bytearray()
    for value in values:
        put_varint(out, value)
    return out


def counted(values: "tuple[int, ...]") -> bytearray:
    return varints(len(values), *values)


def put_fixed(out: bytearray, value: int, size: int) -> None:
    # MicroPython would truncate silently.
    if value < 0 or value >> (8 * size):
        raise ValueError("number out of range: " + str(value))
    out.extend(value.to_bytes(size, "little"))


class Reader:
    def __init__(self, data: bytes, position: int = 0) -> None:
        self._data = data
        self._position = position

    def more(self) -> bool:
        return self._position < len(self._data)

    def rest(self) -> bytes:
        return self._data[self._position :]

    def byte(self) -> int:
        if self._position >= len(self._data):
            raise Malformed("cut short")
        self._position += 1
        return self._data[self._position - 1]

    def fixed(self, size: int) -> int:
        start = self._position
        self._position += size
        if self._position > len(self._data):
            raise Malformed("cut short")
        return int.from_bytes(self._data[start : self._position], "little")

    def varint(self) -> int:
        value = shift = 0
        for byte in self._data[self._position : self._position + _VARINT_BITS // 7]:
            self._position += 1
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value
            shift += 7
        raise Malformed("a number is cut short, or too long")

    def varints(self) -> "tuple[int, ...]":
        return tuple(self.varint() for _ in range(self.varint()))


def numbered(names: "dict[int, str]") -> "tuple[str, ...]":
    """Names that are stored or sent as these numbers, each at the index that is its number.

    A number keeps its meaning for ever: give a new name the next one, and never take a name out.
    """
    return tuple([names[number] for number in range(len(names))])
