"""A made-up game with faults of every kind, then healing, then separate checkers."""
