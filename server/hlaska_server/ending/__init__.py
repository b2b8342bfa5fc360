"""The end of a game: the last reports, the replay, the ceremony, export and erasing."""
