"""Links from coordinates, by published measurements of 868 MHz in woods.

The measurements disagree by 30 dB over a 500 m hop, so there are three models, and none knows of
hills. They say what is probable; only a walk with a box says what is true.
"""

import itertools
import math
import random
from collections.abc import Callable, Mapping
from statistics import NormalDist

from hlaska_core.lora import Modem
from hlaska_sim.radio.air import Air, least_snr_db, noise_dbm

Position = tuple[float, float]  # latitude and longitude in degrees

SHADOWING_DB = 7.0  # standard deviation between links of one length; fixed for each link
CHIP_DBM = 22  # the most that an SX1262 gives; antennas are taken to gain what cables lose
METRES_PER_DEGREE = 111_195
_ANTENNA_M = 2.0
_WAVELENGTH_M = 0.345


def _dense(metres: float) -> float:
    """Callebaut and Van der Perre's fit, for antennas 1.5 m up in a Belgian forest."""
    return 95.5 + 20 * math.log10(metres)


def _open(metres: float) -> float:
    """Flat ground, plus the woodland term of ITU-R P.833."""
    free_space = 20 * math.log10(4 * math.pi * metres / _WAVELENGTH_M)
    flat_earth = 40 * math.log10(metres / _ANTENNA_M)
    return max(free_space, flat_earth) + 26.5 * (1 - math.exp(-metres * 0.17 / 26.5))


def _typical(metres: float) -> float:
    """Midway, in dB. The dense fit may be up to 18 dB too gloomy: its sender's power is unsure."""
    return (_dense(metres) + _open(metres)) / 2


# Path loss in dB over a distance in metres.
FORESTS: dict[str, Callable[[float], float]] = {"dense": _dense, "typical": _typical, "open": _open}


def distance_m(a: Position, b: Position) -> float:
    """On a flat map, which is exact enough over a few kilometres."""
    east = ((a[1] - b[1] + 180) % 360 - 180) * math.cos(math.radians((a[0] + b[0]) / 2))
    return math.hypot(a[0] - b[0], east) * METRES_PER_DEGREE


def mean_snr_db(modem: Modem, metres: float, forest: str = "typical") -> float:
    return min(CHIP_DBM, modem.max_dbm) - FORESTS[forest](max(metres, 1)) - noise_dbm(modem)


def link_chance(modem: Modem, metres: float, forest: str, margin_db: float) -> float:
    """The chance that a link of this length has `margin_db` to spare."""
    spare_db = mean_snr_db(modem, metres, forest) - least_snr_db(modem) - margin_db
    return NormalDist().cdf(spare_db / SHADOWING_DB)


def links(
    modem: Modem, positions: Mapping[str, Position], rng: random.Random, forest: str = "typical"
) -> list[tuple[str, str, float]]:
    """One possible forest: the pairs of radios that hear or disturb each other, with their SNR."""
    found = []
    for a, b in itertools.combinations(sorted(positions), 2):
        mean_db = mean_snr_db(modem, distance_m(positions[a], positions[b]), forest)
        snr_db = rng.gauss(mean_db, SHADOWING_DB)
        if snr_db > least_snr_db(modem) - 10:
            found.append((a, b, snr_db))
    return found


def link_terrain(air: Air, positions: Mapping[str, Position], forest: str = "typical") -> None:
    for a, b, snr_db in links(air.modem, positions, air.rng, forest):
        air.link(a, b, snr_db)
