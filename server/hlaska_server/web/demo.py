"""What the pages need from virtual boxes. The application provides it; the server runs none."""

from collections.abc import Callable
from typing import Protocol


class Demo(Protocol):
    """Virtual boxes that are running."""

    @property
    def speed(self) -> float:
        """Game seconds per real second."""

    def listen(self, callback: Callable[[str], None]) -> object:
        """Calls back with a site whenever its box's screen changes or it beeps."""


class Switch(Protocol):
    """Starts and stops a rehearsal's virtual boxes."""

    @property
    def running(self) -> bool: ...

    async def start(self) -> None: ...

    async def stop(self) -> None:
        """Does nothing if they are not running."""
