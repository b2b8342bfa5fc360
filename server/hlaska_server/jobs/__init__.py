"""What a running HQ does by the clock. Each module has `start(hq, every)`."""

from collections.abc import Callable

Every = Callable[[float, Callable[[], object]], None]  # see `Service.every`
