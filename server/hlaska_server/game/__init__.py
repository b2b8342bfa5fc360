"""The game as a fold of the log. No I/O here: rows go in, state comes out."""
