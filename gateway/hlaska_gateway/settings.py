"""How a stock radio is set up, how the game needs it, and what is wrong in between."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet
from meshtastic.protobuf.channel_pb2 import Channel
from meshtastic.protobuf.config_pb2 import Config
from meshtastic.protobuf.localonly_pb2 import LocalConfig

from hlaska_core.lora import PRESETS, REGIONS, Modem
from hlaska_gateway.bridge import GAME_CHANNEL, STAFF_CHANNEL

MODELLED_FIRMWARE = "2.7.26"

# Our role -> the radio's role and rebroadcast mode. The gateway spends its airtime on bulletins
# alone, and mode ALL lets it count strangers' packets. A relay carries no stranger's traffic,
# and unlike a CLIENT it still sends a frame that it has heard a CP's or a hiker's radio repeat.
ROLES = {"gateway": ("CLIENT_MUTE", "ALL"), "relay": ("ROUTER_LATE", "LOCAL_ONLY")}

# Firmware 2.8's `security.packet_signature_policy`, which the package's classes do not have.
SIGNATURE_POLICY_FIELD = 9
_STRICT = 2
_CHIP_DBM = 22  # the most that an SX1262 gives

_DEAF_MODES = ("CORE_PORTNUMS_ONLY", "KNOWN_ONLY")


@dataclass(frozen=True)
class Mesh:
    """What every radio of one game shares."""

    region: str
    preset: str
    hop_limit: int
    channel: str
    key: bytes
    staff_channel: str
    staff_key: bytes


@dataclass(frozen=True)
class Finding:
    """`fatal`: the game's packets will not get through. Otherwise it is a warning."""

    about: str
    fatal: bool
    text: str


def fingerprint(key: bytes) -> str:
    """Tells keys apart without giving one away."""
    return hashlib.sha256(b"hlaska channel key" + key).hexdigest()[:8]


def _name(names: Any, value: int) -> str:
    return str(names.Name(value) if value in names.values() else value)


def describe(config: LocalConfig, channels: Iterable[Channel], firmware: str) -> dict[str, str]:
    """A radio's settings as they travel in a gateway's status: all text, and no key."""
    lora, device = config.lora, config.device
    used = {each.index: each.settings for each in channels if each.role != Channel.DISABLED}
    custom = not lora.use_preset or lora.coding_rate not in (0, coding_rate(lora))
    retuned = lora.channel_num or lora.override_frequency or lora.frequency_offset
    settings = {
        "firmware": firmware,
        "region": _name(Config.LoRaConfig.RegionCode, lora.region),
        "preset": "custom" if custom else _name(Config.LoRaConfig.ModemPreset, lora.modem_preset),
        "frequency": "custom" if retuned else "default",
        "hop_limit": str(lora.hop_limit),
        "sending": "on" if lora.tx_enabled else "off",
        "transmit_power": _transmit_power(lora),
        "duty_cycle": "ignored" if lora.override_duty_cycle else "kept",
        "role": _name(Config.DeviceConfig.Role, device.role),
        "rebroadcast": _name(Config.DeviceConfig.RebroadcastMode, device.rebroadcast_mode),
        "power_saving": "on" if config.power.is_power_saving else "off",
        "bluetooth": "on" if config.bluetooth.enabled else "off",
        "unsigned_packets": "refused" if _signature_policy(config) == _STRICT else "accepted",
    }
    for prefix, index in (("", GAME_CHANNEL), ("staff_", STAFF_CHANNEL)):
        channel = used.get(index)
        settings[prefix + "channel"] = channel.name if channel else ""
        settings[prefix + "key"] = fingerprint(channel.psk) if channel else ""
    return settings


def _transmit_power(lora: Config.LoRaConfig) -> str:
    region = REGIONS.get(_name(Config.LoRaConfig.RegionCode, lora.region))
    most_dbm = min(region[2], _CHIP_DBM) if region else _CHIP_DBM
    return "full" if not lora.tx_power or lora.tx_power >= most_dbm else f"{lora.tx_power} dBm"


def _signature_policy(config: LocalConfig) -> int:
    fields: Any = UnknownFieldSet(Empty.FromString(config.security.SerializeToString()))
    values = [each.data for each in fields if each.field_number == SIGNATURE_POLICY_FIELD]
    return int(values[-1]) if values else 0


def coding_rate(lora: Config.LoRaConfig) -> int:
    """That of the preset."""
    preset = _name(Config.LoRaConfig.ModemPreset, lora.modem_preset)
    return Modem("US", preset, "").coding_rate if preset in PRESETS else 0


def expected(mesh: Mesh, role: str) -> dict[str, str]:
    """What `describe` gives, firmware aside, for a radio that is set up for `role`.

    A gateway's Bluetooth is left as it is, since an organiser's phone may need it.
    """
    return ({"bluetooth": "off"} if role == "relay" else {}) | {
        "region": mesh.region,
        "preset": mesh.preset,
        "frequency": "default",
        "hop_limit": str(mesh.hop_limit),
        "sending": "on",
        "transmit_power": "full",
        "unsigned_packets": "accepted",
        "duty_cycle": "kept",
        "role": ROLES[role][0],
        "rebroadcast": ROLES[role][1],
        "power_saving": "off",
        "channel": mesh.channel,
        "key": fingerprint(mesh.key),
        "staff_channel": mesh.staff_channel,
        "staff_key": fingerprint(mesh.staff_key),
    }


def role_of(settings: dict[str, str]) -> str:
    """What the radio was set up as. Only a relay is given its rebroadcast mode."""
    return "relay" if settings.get("rebroadcast") == ROLES["relay"][1] else "gateway"


def check(settings: dict[str, str], mesh: Mesh, role: str = "gateway") -> list[Finding]:
    """All that is wrong with a radio, worst first. `hlaska radio` cures all but the firmware."""
    wanted = expected(mesh, role)
    has = {"firmware": ""} | wanted | settings  # an older gateway describes fewer settings
    findings = []

    def differs(name: str) -> bool:
        return has[name] != wanted[name]

    def find(about: str, fatal: bool, text: str) -> None:
        findings.append(Finding(about, fatal, f"{text}; run `hlaska radio DIR --role {role}`"))

    for name in ("region", "preset", "channel"):
        if differs(name):
            find(name, True, f"wrong {name}: {has[name]!r}, but the game has {wanted[name]!r}")
    if differs("key") and not differs("channel"):
        find("key", True, "wrong channel key: the radio was set up for another game or older keys")
    if differs("sending"):
        find("sending", True, "sending is switched off")
    if has["role"] == "ROUTER":
        find("role", True, "role ROUTER discards the game's packets")
    elif has["rebroadcast"] in _DEAF_MODES:
        find("rebroadcast", True, f"mode {has['rebroadcast']} discards the game's packets")
    elif role == "relay" and (has["role"] == "CLIENT_MUTE" or has["rebroadcast"] == "NONE"):
        find("role", True, "this radio is set never to relay")
    elif role == "relay" and differs("role"):
        find("role", False, f"in role {has['role']} a CP's radio nearby can silence this relay")
    if differs("unsigned_packets"):
        find("unsigned_packets", True, "signature policy STRICT discards the boxes' packets")
    if differs("transmit_power"):
        find("transmit_power", False, f"the transmit power is only {has['transmit_power']}")
    if role == "relay" and differs("bluetooth"):
        find("bluetooth", False, "Bluetooth is on, so anyone near the relay may read its keys")
    if differs("frequency"):
        find("frequency", False, "the frequency is set by hand, and may not be the boxes'")
    if differs("staff_channel") or differs("staff_key"):
        find("staff_channel", False, "the staff channel is missing or has another key")
    if differs("duty_cycle"):
        find("duty_cycle", False, "the radio is set to ignore the legal limit on airtime")
    if differs("power_saving"):
        find("power_saving", False, "power saving is on, so the radio may sleep through reports")
    if not (has["firmware"] + ".").startswith(MODELLED_FIRMWARE + "."):
        text = (
            f"untested firmware {has['firmware'] or '(unknown)'}; install {MODELLED_FIRMWARE}, "
            "the release that Hláska is written for"
        )
        findings.append(Finding("firmware", False, text))
    return sorted(findings, key=lambda finding: not finding.fatal)
