"""A forest's stock radios, each set up as it would be for a real game."""

from hlaska_gateway.settings import ROLES
from hlaska_sim.forest.layout import Layout, Radios
from hlaska_sim.radio.air import Air
from hlaska_sim.radio.stock import StockRadio, acquaint

# A box's node number ends in its site's number, so stock radios take low bytes from the top.
_FIRST_NODE = 0x5AFE00FF
_FACTORY_ROLE = ("CLIENT", "ALL")  # a QR code sets channels and the modem, but no role


def stock_radios(
    air: Air,
    names: Radios,
    layout: Layout,
    hop_limit: int,
    game: tuple[str, bytes],
    staff: tuple[str, bytes],
) -> dict[str, StockRadio]:
    """`game` and `staff` are the channels' names and keys."""
    relay_role, relay_mode = ROLES["relay"]
    kinds = (
        (names.gateways, [game, staff], ROLES["gateway"]),
        (names.relays, [game, staff], (layout.relay_role or relay_role, relay_mode)),
        (names.cps, [staff], _FACTORY_ROLE),
    )
    radios: dict[str, StockRadio] = {}
    for group, channels, (role, mode) in kinds:
        for name in group:
            radio = StockRadio(air, name, _FIRST_NODE - len(radios), channels, role, mode)
            radio.hop_limit, radio.signs = hop_limit, layout.signatures
            radios[name] = radio
    acquaint(radios.values())
    return radios
