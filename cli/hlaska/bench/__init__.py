"""What `hlaska bench` measures."""
