"""The `hlaska` command: wiring only."""
