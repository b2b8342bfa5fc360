"""What a virtual stock radio has on its flash, how it tells a client, and how admins change it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from meshtastic.protobuf.admin_pb2 import AdminMessage
from meshtastic.protobuf.channel_pb2 import Channel
from meshtastic.protobuf.config_pb2 import Config
from meshtastic.protobuf.localonly_pb2 import LocalConfig
from meshtastic.protobuf.mesh_pb2 import FromRadio, HardwareModel

from hlaska_core.lora import REGIONS
from hlaska_sim.radio.stock import StockRadio

FIRMWARE = "2.7.26.54e0d8d"
SIGNING_FIRMWARE = "2.8.0.7754068"
_CHANNELS = 8
_CODING_RATES = range(5, 9)
_SECTIONS = ("device", "position", "power", "network", "display", "lora", "bluetooth", "security")
_Device = Config.DeviceConfig
_LoRa = Config.LoRaConfig


@dataclass
class StreamSettings:
    config: LocalConfig = field(default_factory=LocalConfig)
    channels: list[Channel] = field(
        default_factory=lambda: [Channel(index=index) for index in range(_CHANNELS)]
    )
    firmware: str = FIRMWARE

    @classmethod
    def factory(cls) -> "StreamSettings":
        """As it leaves the shop: no region, the public channel, and Bluetooth open to all."""
        settings = cls()
        settings.config.lora.MergeFrom(_LoRa(use_preset=True, tx_enabled=True, hop_limit=3))
        settings.config.bluetooth.MergeFrom(
            Config.BluetoothConfig(enabled=True, mode="FIXED_PIN", fixed_pin=123456)
        )
        settings.channels[0].role = Channel.PRIMARY
        settings.channels[0].settings.psk = b"\x01"
        return settings

    @classmethod
    def of(cls, stock: StockRadio) -> "StreamSettings":
        settings = cls.factory()
        lora, device = settings.config.lora, settings.config.device
        lora.region = _LoRa.RegionCode.Value(stock.air.modem.region)
        lora.modem_preset = _LoRa.ModemPreset.Value(stock.air.modem.preset)
        lora.hop_limit = stock.hop_limit
        settings.firmware = SIGNING_FIRMWARE if stock.signs else FIRMWARE
        device.role = _Device.Role.Value(stock.role)
        device.rebroadcast_mode = _Device.RebroadcastMode.Value(stock.mode)
        for channel, (name, psk) in zip(settings.channels, stock.channels, strict=False):
            channel.role = Channel.SECONDARY if channel.index else Channel.PRIMARY
            channel.settings.name, channel.settings.psk = name, psk
        return settings

    @property
    def may_send(self) -> bool:
        return bool(self.config.lora.tx_enabled and self.config.lora.region)

    def apply(self, stock: StockRadio) -> None:
        lora, device, modem = self.config.lora, self.config.device, stock.air.modem
        stock.role = _Device.Role.Name(device.role)
        stock.mode = _Device.RebroadcastMode.Name(device.rebroadcast_mode)
        stock.hop_limit = lora.hop_limit
        stock.signs = self.firmware == SIGNING_FIRMWARE
        stock.channels = [
            (channel.settings.name, channel.settings.psk)
            for channel in self.channels
            if channel.role != Channel.DISABLED
        ]
        tuned_to = _LoRa.RegionCode.Name(lora.region), _LoRa.ModemPreset.Name(lora.modem_preset)
        if region := REGIONS.get(tuned_to[0]):  # no power, or too much, becomes the region's most
            lora.tx_power = min(lora.tx_power or region[2], region[2])
        stock.antenna.deaf = tuned_to != (modem.region, modem.preset)

    def change(self, admin: AdminMessage) -> bool:
        """Says whether `admin` was a change of settings."""
        if admin.HasField("set_channel") and 0 <= admin.set_channel.index < _CHANNELS:
            self.channels[admin.set_channel.index].CopyFrom(admin.set_channel)
            return True
        section = admin.set_config.WhichOneof("payload_variant")
        if section not in _SECTIONS:
            return False
        device, old_role = self.config.device, self.config.device.role
        getattr(self.config, section).CopyFrom(getattr(admin.set_config, section))
        if section == "lora" and self.config.lora.coding_rate not in _CODING_RATES:
            self.config.lora.coding_rate = _CODING_RATES[0]  # whatever the preset's own rate is
        if device.role == _Device.ROUTER != old_role:
            device.rebroadcast_mode = _Device.CORE_PORTNUMS_ONLY
        return True

    def dump(self, node: int, config_id: int) -> Iterator[FromRadio]:
        """The reply to `want_config_id`, in the firmware's order."""
        own = FromRadio()
        own.node_info.num = node
        own.node_info.user.id = f"!{node:08x}"
        own.node_info.user.long_name = "Virtual radio"
        yield FromRadio(my_info={"my_node_num": node})
        yield own
        yield FromRadio(
            metadata={"firmware_version": self.firmware, "hw_model": HardwareModel.PRIVATE_HW}
        )
        for channel in self.channels:
            yield FromRadio(channel=channel)
        for section in _SECTIONS:
            yield FromRadio(config=Config(**{section: getattr(self.config, section)}))
        yield FromRadio(config_complete_id=config_id)
