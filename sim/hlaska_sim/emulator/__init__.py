"""A whole box in virtual time: the shipped firmware on real MicroPython, with emulated chips."""
