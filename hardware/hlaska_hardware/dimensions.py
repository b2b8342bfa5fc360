"""The dimensions that the board, the case and the paper templates share, in millimetres.

Seen from the front: x runs right and y up from the lower left corner of the case's inside.
z points at the player, and is 0 on the lid's inner face.
"""

from hlaska_node.pins import KEY_LAYOUT

Point = tuple[float, float]

# The case.
WIDTH, HEIGHT, DEPTH = 148.0, 132.0, 55.0  # inside
CORNER = 8.0
WALL = 4.0
FLOOR = 3.0
LID = 6.0
CORD = 3.0  # the gasket's diameter
GROOVE_WIDTH, GROOVE_DEPTH = CORD + 0.2, CORD * 2 / 3
STRAP = 25.0
# The lid's screws stand outside the gasket, so their holes cannot leak.
CASE_SCREWS: tuple[Point, ...] = (
    *((x, y) for x in (-4.5, WIDTH + 4.5) for y in (-4.5, HEIGHT + 4.5)),
    *((WIDTH / 2, y) for y in (-8.5, HEIGHT + 8.5)),
    *((x, HEIGHT / 2) for x in (-8.5, WIDTH + 8.5)),
)

# A key, from outside in: cap, silicone sheet, the stem of a tactile switch.
KEY_PITCH = 22.86
KEYPAD: Point = (45.0, 46.0)
KEYS: dict[str, Point] = {
    name: (KEYPAD[0] + (column - 1) * KEY_PITCH, KEYPAD[1] + (1 - row) * KEY_PITCH)
    for row, names in enumerate(KEY_LAYOUT)
    for column, name in enumerate(names)
}
CAP = 16.0
CAP_FLANGE = 1.2
CAP_PLAY = 0.5  # outwards, so that a switch that is a little tall is not held down
KEY_STOP = 1.0  # inwards; beyond it the clamp takes the blow in place of the switch
SHEET = 0.5
SHEET_SIZE, SHEET_CORNER = 2 * KEY_PITCH + CAP + 12.3, 10.0
SWITCH_HEIGHT = 17.0
STEM_GAP = 0.2
PAD_Z = -2.0  # the raised part of the lid behind the keys
CLAMP_Z = PAD_Z - 0.6
CLAMP = 4.0

# The carrier board.
CARRIER = (2.0, 2.5, 88.0, 129.5)  # left, bottom, right, top
CARRIER_CORNER = 6.5
CARRIER_Z = CLAMP_Z - STEM_GAP - SWITCH_HEIGHT  # its front
BOARD = 1.6
POSTS: tuple[Point, ...] = tuple((x, y) for x in (7.0, 83.0) for y in (8.0, 84.0, 124.0))

# The Heltec lies with its USB socket to the left, which puts J3 on top.
WINDOW: Point = (KEYPAD[0], 109.0)
WINDOW_SIZE = (36.0, 22.0)
PANE = (48.0, 36.0, 2.0)
PANE_Z = 2.0  # its inner face
HELTEC: Point = (WINDOW[0] - 31.25, WINDOW[1])  # the middle of its USB end
HELTEC_SIZE = (50.2, 25.5)
HELTEC_PIN_1 = 2.7
HELTEC_ROWS = 22.95  # not in the datasheet: halfway between two published footprints
SOCKET = 8.5 + 2.54  # the socket and the pin strip's plastic

CLAMP_SCREWS: tuple[Point, ...] = (
    *((KEYPAD[0] + a, KEYPAD[1] + b) for a in (-40.3, 40.3) for b in (-22, 22)),
    *((KEYPAD[0] + a, KEYPAD[1] + b) for a in (-22, 22) for b in (-40.3, 40.3)),
    *((WINDOW[0] + a, WINDOW[1] + 18) for a in (-29, 29)),
)

# The other parts in the lid.
READER: Point = (123.4, 35.0)
READER_SIZE = (40.4, 42.7)
READER_SKIN = 2.0  # plastic between the reader and the card
CLOCK: Point = (118.0, 93.0)
CLOCK_SIZE = (38.0, 22.0, 14.0)
ANTENNA: Point = (130.0, 120.0)

# In the base.
HOLDERS: tuple[Point, ...] = ((46.0, 21.0), (46.0, 47.0))
HOLDER_SIZE = (80.0, 22.0, 22.0)  # with a protected cell in it
POWER_SWITCH: Point = (40.0, 85.0)
POWER_SWITCH_HOLE = (13.6, 8.8)
PLINTH, TOWER = 4.0, 20.0  # under the holders, and under the power switch
VENT_X = 100.0
