"""The public mesh. In Europe it shares our frequency, and our relays may carry its packets."""

from collections.abc import Iterable

from meshtastic.protobuf.mesh_pb2 import Data, MeshPacket
from meshtastic.protobuf.portnums_pb2 import PortNum

from hlaska_sim.radio.air import HOUR_MS, Air
from hlaska_sim.radio.stock import StockRadio
from hlaska_sim.radio.stock_frame import BROADCAST, PUBLIC_CHANNEL

# Usual payload sizes in bytes.
_CHATTER = (
    (PortNum.TEXT_MESSAGE_APP, 5, 120),
    (PortNum.POSITION_APP, 20, 40),
    (PortNum.NODEINFO_APP, 60, 90),
    (PortNum.TELEMETRY_APP, 25, 35),
)


class PublicMesh:
    """A hiker's radio in reach of `neighbours`. It chatters at random and relays what it hears."""

    def __init__(self, air: Air, name: str, neighbours: Iterable[str], per_hour: float) -> None:
        self.radio = StockRadio(air, name, air.rng.randrange(4, BROADCAST), [PUBLIC_CHANNEL])
        self._air = air
        self._per_hour = per_hour
        for neighbour in neighbours:
            air.link(name, neighbour)
        if per_hour:
            self._wait()

    def _wait(self) -> None:
        wait_ms = round(self._air.rng.expovariate(self._per_hour / HOUR_MS))
        self._air.scheduler.after(wait_ms, self._chatter)

    def _chatter(self) -> None:
        rng = self._air.rng
        port, least, most = rng.choice(_CHATTER)
        data = Data(portnum=port, payload=rng.randbytes(rng.randint(least, most)))
        self.radio.send(MeshPacket(to=BROADCAST, hop_limit=3, decoded=data))
        self._wait()
