"""What a running HQ does by the clock. Each module has `start(service)`; see `Service.every`."""
