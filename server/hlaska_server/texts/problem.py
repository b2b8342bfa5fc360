"""The one exception that is shown to people as it is, without a traceback."""


class Problem(Exception):
    """Bad input or a bad situation. The message is one line: the cause and, if known, the cure."""
