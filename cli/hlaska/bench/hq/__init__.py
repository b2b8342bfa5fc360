"""`hlaska bench hq`: HQ with a log far longer than any real game's."""
