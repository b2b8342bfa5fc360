"""Texts for the staff's own radios. They get only the air that bulletins leave over."""

from collections import deque

from hlaska_core.envelope import Downlink
from hlaska_core.lora import Modem
from hlaska_server.link.gateway_air import GatewayAir

_KEPT = 20
_LASTS_MS = 300_000
_SHARE = 0.7  # of the duty cycle; the rest is kept for bulletins
_GAP_MS = 2_500  # a stock radio drops texts that come faster
_BYTES = 200


class StaffChannel:
    def __init__(self) -> None:
        self._texts: deque[tuple[int, bytes, set[str]]] = deque(maxlen=_KEPT)
        self._next_ms = 0

    def say(self, now_ms: int, text: str) -> None:
        payload = text.encode()[:_BYTES].decode(errors="ignore").encode()
        self._texts.append((now_ms, payload, set()))

    def hold(self, until_ms: int) -> None:
        self._next_ms = max(self._next_ms, until_ms)

    def wake_ms(self) -> int | None:
        return self._next_ms if self._texts else None

    def poll(
        self,
        now_ms: int,
        bulletin_ms: int | None,
        online: dict[str, GatewayAir],
        modem: Modem,
        hop_limit: int,
    ) -> list[tuple[str, Downlink]]:
        """Each text goes through every gateway in turn, when no bulletin is near."""
        if not self._texts or now_ms < self._next_ms:
            return []
        since_ms, payload, sent = self._texts[0]
        costs_ms = {name: air.airtime_ms(modem, len(payload)) for name, air in online.items()}
        self._next_ms = now_ms + _GAP_MS + max(costs_ms.values(), default=0)
        gateways = sorted(online.keys() - sent)
        if now_ms - since_ms > _LASTS_MS or (sent and not gateways):
            self._texts.popleft()
            return []
        if bulletin_ms is not None and bulletin_ms < self._next_ms:
            return []
        for gateway in gateways:
            duty, airtime_ms = online[gateway].duty, costs_ms[gateway]
            if duty.used_ms(now_ms) + airtime_ms <= duty.allowance_ms * _SHARE:
                duty.spend(now_ms, airtime_ms)
                sent.add(gateway)
                return [(gateway, Downlink(payload, hop_limit, text=True))]
        return []
