"""The fight referee, the threat clock's cards and the rewards: sections C, N and A, M9 and K4.

Nothing here does I/O. `referee.replay` turns a line-up and a list of moves into a `Fight`.
"""
