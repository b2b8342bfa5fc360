"""Why an action is refused."""


class Refusal:
    """`until` is when to come back, or 0. Rules with words of their own pass `words`."""

    def __init__(
        self, reason: str, until: int = 0, words: "tuple[str, str, str] | None" = None
    ) -> None:
        self.reason = reason
        self.until = until
        self._words = words

    def __getattr__(self, name: str) -> str:
        """`rule`, `czech` and `english`. A box has their table in its heap only for a moment."""
        if name not in ("rule", "czech", "english"):
            raise AttributeError(name)
        if not self._words:
            from hlaska_core.reasons import REASONS

            self._words = REASONS[self.reason]
        return self._words[("rule", "czech", "english").index(name)]

    def __repr__(self) -> str:
        return "Refusal(" + self.reason + ")"
