"""One module per benchmark. Each has `register(app)`, and `hlaska bench` finds it by itself."""
