"""The box's end of the radio link."""
