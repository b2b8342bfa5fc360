"""Reads the files that organisers bring. Bytes go in; nothing is fetched, written or guessed."""
