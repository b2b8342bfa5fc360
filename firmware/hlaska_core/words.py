"""The box's one way to say something in two languages."""


def say(language: str, words: str, *values: object) -> str:
    """Fills in one half of "English|Czech". One string for both costs the heap less than two."""
    return words.split("|")[-1 if language == "cs" else 0].format(*values)
