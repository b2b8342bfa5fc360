"""What a running HQ does by the clock. Each module has `start(runtime)`; see `Runtime.every`."""
