"""What the pages need from virtual boxes. The simulator provides it; the server runs none."""

from collections.abc import Callable
from typing import Any, Protocol


class Demo(Protocol):
    """Called on the loop's thread. Bad input raises `Problem`."""

    @property
    def speed(self) -> float:
        """Game seconds per real second."""

    def sites(self) -> list[str]: ...

    def cards(self) -> list[str]: ...

    def display(self, site: str) -> tuple[bytes, list[str]]:
        """The box's 1,024 bytes of pixels, and the same screen as words."""

    def beeps(self, site: str) -> tuple[int, str]:
        """How many beeps there have been, and the kind of the last."""

    def tap(self, site: str, card: str) -> None: ...

    def key(self, site: str, key: str) -> None: ...

    async def step(self, text: str) -> dict[str, Any]:
        """Acts out one step of a play now."""

    def listen(self, callback: Callable[[str], None]) -> object:
        """Calls back with a site whenever its box's screen changes or it beeps."""
