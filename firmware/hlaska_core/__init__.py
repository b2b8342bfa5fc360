"""Rules and wire formats, shared by the box and HQ. No I/O; runs on MicroPython."""
