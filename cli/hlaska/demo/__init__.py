"""The virtual forest against the wall clock: the demo, and rehearsals with virtual boxes."""
