"""The box: screens, journal, link, board and drivers. Runs on MicroPython."""
