"""Table mode: the box keeps the secrets, the order and the count of a board game.

The heap has no room for a game beside a village, so the box restarts into table mode and out of
it. Meanwhile neither the journal nor the radio is loaded, so a game can touch neither.
"""

TABLE_FILE = "table"  # while it exists, the box starts in table mode
