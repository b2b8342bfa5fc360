"""The box's chips at the level of bus bytes. They share no constant with the drivers."""


class ChipError(AssertionError):
    """The firmware did something that the real part would not take."""
