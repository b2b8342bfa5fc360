"""The circuit: every part, the net on each of its pins, and its place on the carrier."""

from dataclasses import dataclass

from hlaska_node import pins

from .dimensions import HELTEC, KEYS, Point

# From the Heltec's datasheet, pin 1 at the USB end. Numbers are GPIOs.
HEADERS = {
    "J2": "GND 5V Ve Ve 44 43 RST 0 36 35 34 33 47 48 26 21 20 19",
    "J3": "GND 3V3 3V3 37 46 45 42 41 40 39 38 1 2 3 4 5 6 7",
}
HELTEC_PINS = {
    f"{header}-{number}": label
    for header, labels in HEADERS.items()
    for number, label in enumerate(labels.split(), 1)
}
SIGNALS = {
    **{f"ROW{n}": gpio for n, gpio in enumerate(pins.KEY_ROWS, 1)},
    **{f"COL{n}": gpio for n, gpio in enumerate(pins.KEY_COLUMNS, 1)},
    "READER_TX": pins.READER_TX,
    "READER_RX": pins.READER_RX,
    "READER_POWER": pins.READER_POWER,
    "BUZZER": pins.BUZZER,
    "SDA": pins.CLOCK_SDA,
    "SCL": pins.CLOCK_SCL,
}
POWER_NETS = ("VBAT", "3V3", "READER_VCC", "GND")


@dataclass(frozen=True)
class Part:
    ref: str
    value: str
    footprint: str
    at: Point
    nets: dict[str, str]  # by pin
    upright: bool = False  # turned a quarter anticlockwise


def _heltec() -> Part:
    nets = {str(gpio): net for net, gpio in SIGNALS.items()} | {"GND": "GND", "3V3": "3V3"}
    used = {pin: nets[label] for pin, label in HELTEC_PINS.items() if label in nets}
    return Part("U1", "Heltec V3", "heltec", HELTEC, used)


def _resistor(number: int, value: str, one: str, two: str, at: Point) -> Part:
    return Part(f"R{number}", value, "resistor", at, {"1": one, "2": two}, upright=at[0] < 12)


def _transistor(number: int, value: str, cbe: str, at: Point) -> Part:
    return Part(f"Q{number}", value, "to92", at, dict(zip("CBE", cbe.split(), strict=True)))


def _keypad() -> list[Part]:
    parts = []
    for row, names in enumerate(pins.KEY_LAYOUT, 1):
        # In series, so that two keys held at once cannot short one driven row to another.
        parts.append(_resistor(3 + row, "470", f"ROW{row}", f"KEYS{row}", (8, KEYS[names[0]][1])))
        for column, name in enumerate(names, 1):
            nets = {"1": f"KEYS{row}", "2": f"COL{column}"}
            parts.append(Part(f"S{3 * row + column - 3}", name.upper(), "key", KEYS[name], nets))
    for column, name in enumerate(pins.KEY_LAYOUT[0], 1):
        parts.append(_resistor(column, "10k", "3V3", f"COL{column}", (KEYS[name][0], 10.5)))
    return parts


def _connector(number: int, name: str, at: Point, nets: dict[str, str]) -> Part:
    return Part(f"X{number}", name, "xh", at, nets, upright=True)


PARTS: tuple[Part, ...] = (
    _heltec(),
    *_keypad(),
    # The Heltec has no reverse protection: with reversed cells D1 conducts and trips the fuses.
    _connector(1, "CELLS", (7.5, 96), {"+": "VBAT", "-": "GND"}),
    Part("X2", "LEAD", "lead", (7.5, 110), {"+": "VBAT", "-": "GND"}, upright=True),
    Part("D1", "1N5822", "do201", (36, 108), {"K": "VBAT", "A": "GND"}),
    Part("C1", "220u", "radial", (16, 92.3), {"+": "3V3", "-": "GND"}),
    # The reader is switched on the high side: with its ground cut it would live off the UART.
    _transistor(1, "BC327", "READER_VCC Q1_BASE 3V3", (19, 79)),
    _transistor(2, "BC337", "Q2_COLLECTOR Q2_BASE GND", (32, 79)),
    _resistor(7, "10k", "Q2_BASE", "READER_POWER", (45, 86)),
    _resistor(8, "100k", "GND", "READER_POWER", (45, 91)),
    _resistor(9, "680", "Q1_BASE", "Q2_COLLECTOR", (32, 86)),
    _resistor(10, "10k", "3V3", "Q1_BASE", (19, 85.5)),
    _resistor(11, "10k", "READER_VCC", "GND", (45, 80)),
    # They limit back-powering. 1k would lift a low level too far against the module's pull-ups.
    _resistor(12, "470", "READER_TX", "READER_RXD", (58, 80)),
    _resistor(13, "470", "READER_RX", "READER_TXD", (58, 86)),
    _connector(
        3,
        "READER",
        (81.8, 70),
        {"GND": "GND", "VCC": "READER_VCC", "TXD": "READER_TXD", "RXD": "READER_RXD"},
    ),
    # A piezo is a capacitor: without R16 it would charge once and fall silent.
    _transistor(3, "BC337", "PIEZO Q3_BASE GND", (71, 79)),
    _resistor(14, "10k", "BUZZER", "Q3_BASE", (71, 86)),
    _resistor(15, "100k", "BUZZER", "GND", (71, 91)),
    _resistor(16, "1k", "3V3", "PIEZO", (71.5, 119)),
    Part("BZ1", "piezo", "piezo", (71.5, 109), {"1": "3V3", "2": "PIEZO"}),
    _resistor(17, "10k", "SDA", "3V3", (55, 111)),
    _resistor(18, "10k", "SCL", "3V3", (55, 105)),
    _connector(4, "CLOCK", (81.8, 97.5), {"GND": "GND", "VCC": "3V3", "SDA": "SDA", "SCL": "SCL"}),
)
BY_REF = {part.ref: part for part in PARTS}
