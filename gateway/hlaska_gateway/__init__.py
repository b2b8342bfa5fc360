"""A stock Meshtastic radio <-> MQTT. Holds no game key and no state."""
