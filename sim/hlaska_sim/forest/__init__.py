"""A game's virtual boxes, radios and camp, put together."""
