"""The air, and the stock Meshtastic radios on it."""
