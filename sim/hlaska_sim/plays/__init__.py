"""Scripted games: reading a play, and acting it out."""
