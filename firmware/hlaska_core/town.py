"""What a box in a town can record. HQ judges these records; the box only knows their shape.

A name's place in its tuple is its number on the wire: add at the end, never reorder.
"""

BUILD = 16  # (building,); the player is its owner, or 0 for the king
SELL = 17  # (ware, count): the town buys what was brought
TEARS = 18  # (count,)
FEED = 19  # (meals,)
CONSECRATE = 20
NEST = 21
HATCH = 22

WARES = ("wood", "stone", "wine", "food", "furs", "jewellery", "toys", "clothes", "spice")
FIRST_GOOD = 5
BUILDINGS = (
    "sawmill",
    "mine",
    "vineyard",
    "farm",
    "manufactory",
    "kennel",
    "small-forge",
    "great-forge",
    "small-spring",
    "great-spring",
    "school",
    "shrine",
)
