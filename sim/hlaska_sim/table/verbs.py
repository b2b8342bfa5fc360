def keys_for(number: int) -> list[str]:
    """The keys that add up to a number, and OK."""
    sixes, rest = divmod(number, 6)
    return ["6"] * sixes + [str(rest)] * bool(rest) + ["ok"]
