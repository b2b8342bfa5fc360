"""What a box in a town can record. HQ judges these records; the box only knows their shape."""

from hlaska_core.wire import numbered

BUILD = 16  # the player is its owner, or 0 for the king
SELL = 17  # the town buys what was brought
TEARS = 18
FEED = 19
CONSECRATE = 20
NEST = 21
HATCH = 22
# As records.KINDS. Whoever reads these records adds them to records.MORE_KINDS.
KINDS: "dict[int, tuple[str, ...]]" = {
    BUILD: ("build", "building"),
    SELL: ("sell", "ware", "count"),
    TEARS: ("tears", "count"),
    FEED: ("feed", "count"),
    CONSECRATE: ("consecrate",),
    NEST: ("nest",),
    HATCH: ("hatch",),
}

WARES = numbered(
    {
        0: "wood",
        1: "stone",
        2: "wine",
        3: "food",
        4: "furs",
        5: "jewellery",
        6: "toys",
        7: "clothes",
        8: "spice",
    }
)
FIRST_GOOD = 5
BUILDINGS = numbered(
    {
        0: "sawmill",
        1: "mine",
        2: "vineyard",
        3: "farm",
        4: "manufactory",
        5: "kennel",
        6: "small-forge",
        7: "great-forge",
        8: "small-spring",
        9: "great-spring",
        10: "school",
        11: "shrine",
    }
)
