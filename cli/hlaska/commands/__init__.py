"""One module per command. Each has `register(app)` and imports its machinery only when run."""
