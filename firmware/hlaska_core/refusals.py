"""Why an action is refused."""


class Refusal:
    """`until` is when to come back, or 0. The reason's words are in reasons.py, or for a rule that
    only HQ has, in HQ's catalogue, where `figures` fill them in.
    """

    def __init__(self, reason: str, until: int = 0, **figures: int) -> None:
        self.reason = reason
        self.until = until
        self.figures = figures

    def __repr__(self) -> str:
        return "Refusal(" + self.reason + ")"
